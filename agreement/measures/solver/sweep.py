"""Solves narrow components exactly, by dynamic programming from left to right.

The state is the set of spans ahead that earlier groups have taken. A span holds one of the state's bits only
from the first group that could take it until the sweep passes it, so a component may be of any length.
"""

import numpy as np

from .compiling import compiled
from .problems import Candidates

_BITS = 62
_MOST_STATES = 1 << 16  # at one span
_NODES_PER_SPAN = 64
_SPARE_NODES = 1 << 24  # 8 bytes each, and only those in use take memory


@compiled
def sweep(components: np.ndarray, groups: Candidates, steps: np.ndarray, leader: np.ndarray) -> None:
    """Write each component's best alignment into `leader`, or leave its `steps` negative."""
    first, members, cost = groups
    longest = 0
    for component in range(len(steps)):
        longest = max(longest, components[component + 1] - components[component])
    room = _SPARE_NODES + _NODES_PER_SPAN * longest + _MOST_STATES + 1
    # A node is a state at one span, with the node and the group that led to it at the greatest saving.
    parent, taken = np.empty(room, np.int32), np.empty(room, np.int32)
    state, saving = np.empty((2, _MOST_STATES), np.int64), np.empty((2, _MOST_STATES))
    table = np.empty(4 * _MOST_STATES, np.int32)
    bit = np.zeros(len(leader), np.int64)
    group = 0
    for component in range(len(steps)):
        low, high, left = components[component], components[component + 1], steps[component]
        while group < len(cost) and members[first[group]] < low:
            group += 1
        if left < 0 or high - low == 1:
            continue
        most_nodes = _SPARE_NODES + _NODES_PER_SPAN * (high - low)
        free, base, states, now = (1 << _BITS) - 1, 0, 1, 0
        state[0, 0], saving[0, 0] = 0, 0.0
        for span in range(low, high):
            stop = group
            while stop < len(cost) and members[first[stop]] == span:
                stop += 1
            size = 4
            while size < min(2 * states * (stop - group + 1), len(table)):
                size *= 2
            left -= states * (stop - group + 1)
            if left < 0 or base + states > most_nodes:
                left = -1
                break
            for slot in range(size):
                table[slot] = -1
            own, count, then = bit[span], 0, 1 - now
            for option in range(group - 1, stop):  # the first option is to start no group here
                takes, saves, needs = 0, 0.0, 0
                if option >= group:
                    for at in range(first[option] + 1, first[option + 1]):
                        if not bit[members[at]]:
                            if not free:
                                left = -1
                            bit[members[at]] = free & -free
                            free &= free - 1
                        takes |= bit[members[at]]
                    saves, needs = first[option + 1] - first[option] - cost[option], takes | own
                for old in range(states):
                    if state[now, old] & needs:
                        continue
                    new, total = (state[now, old] | takes) & ~own, saving[now, old] + saves
                    slot = ((new ^ (new >> 29)) * 0x2545F4914F6CDD1D >> 40) & (size - 1)
                    while table[slot] >= 0 and state[then, table[slot]] != new:
                        slot = (slot + 1) & (size - 1)
                    if table[slot] < 0:
                        if count == _MOST_STATES:
                            left = -1
                            break
                        table[slot], state[then, count], count = count, new, count + 1
                    elif total <= saving[then, table[slot]] + 1e-12:
                        continue
                    saving[then, table[slot]] = total
                    node = base + states + table[slot]
                    parent[node], taken[node] = base + old, option if option >= group else -1
                if left < 0:
                    break
            if left < 0:
                break
            free, base, states, now, group = free | own, base + states, count, then, stop
        steps[component] = left
        while left >= 0 and base:  # past the last span, the empty state is the only one
            if taken[base] >= 0:
                for at in range(first[taken[base]], first[taken[base] + 1]):
                    leader[members[at]] = members[first[taken[base]]]
            base = parent[base]
