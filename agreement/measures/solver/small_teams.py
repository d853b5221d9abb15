"""Aligns two or three annotators, whose groups are few enough to list straight from the sorted spans.

Nearly all problems are of this kind, since every pair of a larger team is one too. They need no graph.
"""

import numpy as np

from .compiling import compiled
from .graph import sort_within
from .problems import POINT, USELESS, Budget, Candidates, Dissimilarity, Problems, Solution
from .sweep import sweep

MOST_ANNOTATORS = 3
_GROUPS_PER_SPAN = 12
_SHARE_OF_STEPS = 40  # A problem that needs more is better taken apart into components.


def solve_small_teams(
    problems: Problems, dissimilarity: Dissimilarity, budget: Budget
) -> tuple[Solution, np.ndarray]:
    """The best alignments, and the numbers of the problems that they lack: those too large or too dense."""
    sizes = problems.offsets[1:] - problems.offsets[:-1]
    allowed = sizes * (budget.sweep_steps_per_span // _SHARE_OF_STEPS)
    left = np.where(problems.annotators > MOST_ANNOTATORS, -1, allowed)
    order = sort_within(problems.offsets, problems.start + problems.end)
    groups = Candidates(*_list(problems, order, dissimilarity, left))
    leader, disorder = np.arange(len(order)), np.ones(len(order))
    sweep(problems.offsets, groups, left, leader, disorder)
    leader, disorder, cost = _unsorted(problems.offsets, order, leader, disorder)
    effort = 1.0 + sizes + (allowed - left) // 200
    return Solution(leader, disorder, cost, cost.copy(), effort), np.flatnonzero(left < 0)


@compiled
def _list(
    problems: Problems, order: np.ndarray, dissimilarity: Dissimilarity, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs and triples from which no span would be better off alone, by their places in `order`."""
    offsets, annotators = problems.offsets, problems.annotators
    alpha, beta, table = dissimilarity
    longest = 0
    for problem in range(len(steps)):
        longest = max(longest, offsets[problem + 1] - offsets[problem])
    room = _GROUPS_PER_SPAN * len(order) + longest + 2
    first, members, costs = np.empty(room, np.int64), np.empty(3 * room, np.int32), np.empty(room)
    start, end, earliest = np.empty(longest), np.empty(longest), np.empty(longest + 1)
    category, owner = np.empty(longest, np.int64), np.empty(longest, np.int64)
    near, pull = np.empty(longest, np.uint32), np.empty(longest)

    def dissimilar(u: np.uint64, v: np.uint64) -> float:
        apart = abs(start[u] - start[v]) + abs(end[u] - end[v])
        position = apart / max((end[u] - start[u]) + (end[v] - start[v]), POINT)
        unlike = 1.0 * (category[u] != category[v])
        if max(category[u], category[v]) < len(table):
            unlike *= table[category[u], category[v]]
        return alpha * (position * position) + beta * unlike

    first[0] = count = at = 0
    for problem in range(len(steps)):
        low, size, left = offsets[problem], offsets[problem + 1] - offsets[problem], steps[problem]
        if left < 0:
            continue
        pairs, ceiling = (1.0, 2.0) if annotators[problem] < 3 else (3.0, 5.0)
        # Two spans can share a group only if they meet when each is widened to `reach` times its length.
        reach, earliest[size] = np.sqrt(ceiling / alpha) if alpha > 0 else np.inf, np.inf
        for u in range(size - 1, -1, -1):
            span = np.uint64(order[low + u])
            start[u], end[u] = problems.start[span], problems.end[span]
            category[u], owner[u] = problems.category[span], problems.owner[span]
            earliest[u] = min(earliest[u + 1], start[u] + end[u] - reach * max(end[u] - start[u], POINT))
        before, most = count, count + _GROUPS_PER_SPAN * size
        for u in range(size):
            latest, neighbours = start[u] + end[u] + reach * max(end[u] - start[u], POINT), 0
            for other in range(u + 1, size):
                v = np.uint64(other)
                if earliest[v] > latest:
                    break
                d = dissimilar(np.uint64(u), v)
                near[np.uint64(neighbours)], pull[np.uint64(neighbours)] = v, (d - 1) / pairs
                neighbours += (d < ceiling) & (owner[u] != owner[v])
                left -= 4
            left -= neighbours * neighbours
            for i in range(neighbours):
                if left < 0 or count > most:
                    left = -1
                    break
                if pull[i] < USELESS:
                    members[at], members[at + 1], costs[count] = low + u, low + near[i], 1 + pull[i]
                    first[count + 1], count, at = at + 2, count + 1, at + 2
                for j in range(i + 1, neighbours if pairs > 1 else 0):
                    # Each triple is written and only a useful one kept, which spares unpredictable branches.
                    across = (dissimilar(np.uint64(near[i]), np.uint64(near[j])) - 1) / pairs
                    members[at], members[at + 1], members[at + 2] = low + u, low + near[i], low + near[j]
                    costs[count], first[count + 1] = 1 + pull[i] + (pull[j] + across), at + 3
                    worst = max(pull[i] + pull[j], max(pull[i], pull[j]) + across)
                    is_useful = (worst < USELESS) & (owner[near[i]] != owner[near[j]])
                    count, at = count + is_useful, at + 3 * is_useful
            if left < 0 or count > most:
                left, count, at = -1, before, first[before]
                break
        steps[problem] = left
    return first[: count + 1], members[:at], costs[:count]


@compiled
def _unsorted(
    offsets: np.ndarray, order: np.ndarray, leader: np.ndarray, disorder: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leaders and disorders in the problems' own order of spans, and each problem's cost."""
    leaders, disorders, cost = (
        np.empty(len(order), np.int64),
        np.empty(len(order)),
        np.empty(len(offsets) - 1),
    )
    for problem in range(len(cost)):
        total = 0.0
        for span in range(offsets[problem], offsets[problem + 1]):
            leaders[order[span]], disorders[order[span]] = order[leader[span]], disorder[span]
            total += disorder[span]
        cost[problem] = total
    return leaders, disorders, cost
