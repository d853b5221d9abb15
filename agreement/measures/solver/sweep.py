"""Solves narrow components exactly, by dynamic programming from left to right.

The state is the set of spans ahead that earlier groups have taken. A span holds one of the state's bits only
from the first group that could take it until the sweep passes it, so a component may be of any length.
A state is dropped if another has saved as much with one span fewer.

The inner loops mask whole numbers, since a processor could not predict branches on them. An unsigned
index spares Numba's test for a negative one.
"""

import numpy as np

from .compiling import compiled
from .problems import ROUNDING, Candidates

_BITS = 62
_MOST_STATES = 1 << 16  # at one span
_FEW_STATES = 6  # are quicker to keep than to compare
_DIRECT = 2 * _MOST_STATES  # A state below this is its own slot. The others are hashed into as many again.
_ONE = 1 << 38  # Savings are whole numbers, in parts this small.
_TIE = 4  # of those parts
_NODES_PER_SPAN = 64
_SPARE_NODES = 1 << 24  # 8 bytes each, and only those in use take memory


@compiled
def sweep(
    components: np.ndarray, groups: Candidates, steps: np.ndarray, leader: np.ndarray, disorder: np.ndarray
) -> None:
    """Write each component's best groups into `leader` and `disorder`, or leave its `steps` negative."""
    first, members, cost = groups
    longest = 0
    for component in range(len(steps)):
        longest = max(longest, components[component + 1] - components[component])
    # A node is a state at one span. It holds the node and the group that led to it at the greatest saving.
    nodes = np.empty(_SPARE_NODES + _NODES_PER_SPAN * longest + 2 * _MOST_STATES, np.int64)
    # The states at this span. Savings count from 1, so that 0 can mark an empty slot.
    state, saving = np.empty(_MOST_STATES + 1, np.int64), np.empty(_MOST_STATES + 1, np.int64)
    untaken = np.empty(_MOST_STATES + 1, np.uint32)
    # Those at the next span, by slot, and the slots in use. A slot is first cleared when it comes in reach.
    key, best = np.empty(2 * _DIRECT, np.int64), np.empty(2 * _DIRECT, np.int64)
    way = np.empty(2 * _DIRECT, np.int64)
    used, cleared, best[0] = np.empty(_DIRECT + 1, np.uint32), 1, 0
    bit = np.zeros(len(leader), np.int64)
    group = 0
    for component in range(len(steps)):
        low, high, left = components[component], components[component + 1], steps[component]
        while group < len(cost) and members[first[group]] < low:
            group += 1
        most_nodes = _SPARE_NODES + _NODES_PER_SPAN * (high - low)
        free, base, states, state[0], saving[0] = (1 << _BITS) - 1, 0, 1, 0, _ONE
        for span in range(low, high if left >= 0 else low):
            own, count, open_states, option = bit[span], 0, states, -1
            if not own and (group == len(cost) or members[first[group]] != span):
                continue
            for old in range(states):
                untaken[old] = old
            takes = saves = 0
            while True:  # The first option is to start no group here.
                for at in range(open_states):
                    was = untaken[at]
                    new, fits = (state[was] | takes) & ~own, ((state[was] & takes) - 1) >> 63  # -1 or 0
                    slot = np.uint64(new)
                    if new >= _DIRECT:
                        if not fits:
                            continue
                        slot = _hashed(key, best, new)
                        key[slot] = new
                    total, held = (saving[was] + saves) & fits, best[slot]
                    used[np.uint64(count)], best[slot] = slot, max(total, held)
                    way[slot] ^= (held + _TIE - total) >> 63 & (way[slot] ^ (option << 32 | base + was))
                    count -= fits & (held - 1) >> 63
                left -= 2 + open_states
                if left < 0 or count >= _MOST_STATES or group == len(cost) or members[first[group]] != span:
                    break
                if option < 0:
                    open_states = 0
                    for old in range(states):
                        untaken[np.uint64(open_states)] = old
                        open_states += not state[old] & own
                option, group, takes = group, group + 1, 0
                for at in range(first[option] + 1, first[option + 1]):
                    member = np.uint64(members[np.uint64(at)])
                    fresh = free & -free & (bit[member] - 1) >> 63
                    bit[member], free = bit[member] | fresh, free ^ fresh
                    takes |= bit[member]
                saves = int((first[option + 1] - first[option] - cost[option]) * _ONE + 0.5)
                if not free:
                    left = -1
                while cleared <= takes and cleared < len(best):
                    for empty in range(cleared, 2 * cleared):
                        best[empty] = 0
                    cleared *= 2
            free, base, states = free | own, base + states, 0
            if left < 0 or count >= _MOST_STATES or base > most_nodes:
                left = -1
            for place in range(count if left >= 0 else 0):
                slot, rival = np.uint64(used[place]), 0
                reached = np.int64(slot) if slot < _DIRECT else key[slot]
                rest = reached * (count > _FEW_STATES)
                while rest:
                    fewer = reached ^ (rest & -rest)
                    rival = max(
                        rival, best[np.uint64(fewer) if fewer < _DIRECT else _hashed(key, best, fewer)]
                    )
                    rest &= rest - 1
                kept = np.uint64(states)
                state[kept], saving[kept], nodes[np.uint64(base + states)] = reached, best[slot], way[slot]
                states += best[slot] > rival + _TIE
            for place in range(count):
                best[used[place]] = 0
            left -= 3 * count
            if left < 0:
                break
        steps[component] = left
        while left >= 0 and base:  # past the last span, the empty state is the only one
            chosen, base = nodes[base] >> 32, nodes[base] & 0xFFFFFFFF
            if chosen >= 0:
                head = members[first[chosen]]
                for at in range(first[chosen] + 1, first[chosen + 1]):
                    leader[members[at]], disorder[members[at]] = head, 0
                disorder[head] = cost[chosen] if cost[chosen] >= ROUNDING else 0


@compiled
def _hashed(key: np.ndarray, best: np.ndarray, state: int) -> np.uint64:
    """The slot that holds this state, or the empty one that would."""
    slot = _DIRECT | ((state ^ (state >> 29)) * 0x2545F4914F6CDD1D >> 40) & (_DIRECT - 1)
    while best[slot] and key[slot] != state:
        slot = _DIRECT | (slot + 1) & (_DIRECT - 1)
    return np.uint64(slot)
