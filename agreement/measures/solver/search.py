"""Bipartite matching, and a local search built on it for components too wide to sweep."""

from collections.abc import Callable

import numpy as np

from .compiling import compiled
from .problems import Graph

_MATCHING_STEPS = 500_000_000
_COMPLETING_STEPS = 20_000_000
_RESTARTS = 60


@compiled
def match(
    first: np.ndarray, column: np.ndarray, gain: np.ndarray, columns: int
) -> tuple[np.ndarray, float, int]:
    """A matching of greatest gain, by shortest augmenting paths; row r has the entries from first[r] on.

    Returns each row's entry or -1, a proven ceiling on the gain, and the steps taken. Past its limit on steps
    it moves no earlier row, and the ceiling may then exceed the matching's gain.
    """
    rows = len(first) - 1
    held, holder = np.full(rows, -1), np.full(columns, -1)
    price, distance = np.zeros(columns), np.full(columns, np.inf)
    via_row, via_entry = np.empty(columns, np.int64), np.empty(columns, np.int64)
    seen, settled = np.empty(columns, np.int64), np.zeros(columns, np.bool_)
    steps = 0
    for root in range(rows):
        # A path ends at a free column or with a row giving up its own, whichever loses less.
        row, offset, length, quitter, end = root, 0.0, 0.0, root, -1
        done = count = 0
        while True:
            for entry in range(first[row], first[row + 1]):
                c = column[entry]
                reached = offset + price[c] - gain[entry]
                if reached < min(length, distance[c]) and not settled[c]:
                    if holder[c] < 0:
                        length, end, via_row[c], via_entry[c] = reached, c, row, entry
                        continue
                    if distance[c] == np.inf:
                        seen[count], count = c, count + 1
                    distance[c], via_row[c], via_entry[c] = reached, row, entry
            steps += first[row + 1] - first[row] + count - done
            nearest = done
            for at in range(done, count):
                if distance[seen[at]] < distance[seen[nearest]]:
                    nearest = at
            if done == count or distance[seen[nearest]] >= length or steps > _MATCHING_STEPS:
                break
            c = seen[nearest]
            seen[nearest], seen[done], settled[c], done = seen[done], c, True, done + 1
            row = holder[c]
            offset = distance[c] + gain[held[row]] - price[c]
            if offset < length:
                length, quitter, end = offset, row, -1
        for at in range(count):
            if at < done:
                price[seen[at]] += max(0.0, length - distance[seen[at]])
            distance[seen[at]], settled[seen[at]] = np.inf, False
        if end < 0 and quitter != root:
            end, held[quitter] = column[held[quitter]], -1
        while end >= 0:
            row = via_row[end]
            freed = -1 if row == root else column[held[row]]
            held[row], holder[end], end = via_entry[end], row, freed
    ceiling = 0.0
    for c in range(columns):
        ceiling += price[c]
    for row in range(rows):
        profit = 0.0
        for entry in range(first[row], first[row + 1]):
            profit = max(profit, gain[entry] - price[column[entry]])
        ceiling += profit
    return held, ceiling, steps


def search(graph: Graph, budget: int, target: float) -> tuple[np.ndarray, int]:
    """A good alignment as each span's leader, and the steps taken. It stops early at a cost of `target`."""
    by_owner, begins, busiest_first = _owners(graph)
    random = np.random.RandomState(0)  # the one NumPy generator whose stream never changes
    best, least, steps = np.full(len(by_owner), -1), np.inf, 0
    for restart in range(_RESTARTS):
        order = random.permutation(busiest_first) if restart else busiest_first
        group = _disturb(best, graph.owner, restart, random)
        cost, spent = _descend(graph, by_owner, begins, order, group, budget - steps)
        steps += spent
        if cost < least - 1e-9:
            best, least = _leaders(group), cost
        if least <= target or steps >= budget:
            break
    return best, steps


def completer(graph: Graph) -> Callable[[np.ndarray], tuple[float, int]]:
    """What descends in place from numbered groups, placing the spans marked -1. It returns cost and steps."""
    owners = _owners(graph)
    return lambda group: _descend(graph, *owners, group, _COMPLETING_STEPS)


def _owners(graph: Graph) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The spans by owner, where each owner's begin, and the owners from the busiest down."""
    counts = np.bincount(graph.owner)
    begins = np.concatenate([[0], counts.cumsum()])
    return graph.owner.argsort(kind="stable"), begins, (-counts).argsort(kind="stable")


def _leaders(group: np.ndarray) -> np.ndarray:
    _, leaders, inverse = np.unique(group, return_index=True, return_inverse=True)
    return leaders[inverse]


def _disturb(
    leader: np.ndarray, owner: np.ndarray, restart: int, random: np.random.RandomState
) -> np.ndarray:
    """An alignment to descend from, in which -1 marks the spans that are still to be placed."""
    group = leader.copy()
    if restart < 3:
        group[:] = -1
    elif restart % 3 == 0:
        group[random.rand(owner.max() + 1)[owner] < 0.6] = -1
    else:
        members = np.flatnonzero(leader == random.choice(np.unique(leader)))
        half = members[len(members) // 2 :]
        if restart % 3 == 1:
            group[half] = half[0]
        else:
            group[members] = -1
    return group


@compiled
def _descend(
    graph: Graph, by_owner: np.ndarray, begins: np.ndarray, order: np.ndarray, group: np.ndarray, budget: int
) -> tuple[float, int]:
    """Give each annotator in turn the best places among the others' groups, until nothing improves."""
    first, neighbour, weight, _ = graph
    spans = len(group)
    size, links, pull = np.zeros(spans, np.int64), np.zeros(spans, np.int64), np.zeros(spans)
    for span in range(spans):
        if group[span] >= 0:
            size[group[span]] += 1
    row_first, touched = np.zeros(spans + 1, np.int64), np.empty(spans, np.int64)
    column, gain = np.empty(len(neighbour), np.int64), np.empty(len(neighbour))
    previous, steps = np.inf, 0
    while True:
        for annotator in order:
            own = by_owner[begins[annotator] : begins[annotator + 1]]
            for span in own:
                if group[span] >= 0:
                    size[group[span]] -= 1
            entries = 0
            for row, span in enumerate(own):
                count = 0
                for entry in range(first[span], first[span + 1]):
                    g = group[neighbour[entry]]
                    if g >= 0:
                        if not links[g]:
                            touched[count], count = g, count + 1
                        links[g] += 1
                        pull[g] += weight[entry]
                for g in touched[:count]:
                    if links[g] == size[g] and pull[g] < 1:
                        column[entries], gain[entries], entries = g, 1 - pull[g], entries + 1
                    links[g], pull[g] = 0, 0.0
                row_first[row + 1] = entries
            held, _, spent = match(row_first[: len(own) + 1], column, gain, spans)
            steps += spent + spans
            empty = 0
            for row, span in enumerate(own):
                while held[row] < 0 and size[empty]:
                    empty += 1
                group[span] = empty if held[row] < 0 else column[held[row]]
                size[group[span]] += 1
        cost = 0.0
        for span in range(spans):
            cost += size[span] > 0
            for entry in range(first[span], first[span + 1]):
                if group[neighbour[entry]] == group[span]:
                    cost += weight[entry] / 2
        steps += len(neighbour)
        if cost > previous - 1e-9 or steps > budget or len(order) == 2:
            return cost, steps
        previous = cost
