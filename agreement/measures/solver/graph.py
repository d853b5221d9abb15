"""Finds the pairs of spans that may share a group, and the connected components that they form."""

from typing import NamedTuple

import numpy as np

from .compiling import compiled
from .problems import POINT, ROUNDING, Budget, Dissimilarity, Graph, Problems


class Linked(NamedTuple):
    graph: Graph  # its spans are sorted by problem, then component, then midpoint
    origin: np.ndarray  # each span's index in the problems
    components: np.ndarray  # component c has the spans from components[c] to components[c + 1]
    incomplete: np.ndarray  # for each problem, whether the budget left pairs unexamined


def link(problems: Problems, dissimilarity: Dissimilarity, budget: Budget) -> Linked:
    middle, length = (problems.start + problems.end) / 2, problems.end - problems.start
    order = sort_within(problems.offsets, middle)
    spans = problems.start[order], problems.end[order], problems.category[order], problems.owner[order]
    ordered = Problems(problems.offsets, problems.annotators, *spans)
    low, high, incomplete = _windows(ordered, middle[order], length[order], dissimilarity.alpha, budget)
    left, right, weight = _pairs(ordered, dissimilarity, low, high, int((high - low).sum()))
    place, components = _components(len(order), left, right)
    origin = np.empty_like(order)
    origin[place] = order
    first, neighbour, weights = _adjacency(place, left, right, weight)
    graph = Graph(first, neighbour, weights, problems.owner[origin])
    return Linked(graph, origin, components, incomplete)


@compiled
def sort_within(offsets: np.ndarray, key: np.ndarray) -> np.ndarray:
    """A stable sort of each problem. It merges the rising runs, of which each annotator has only a few."""
    order, spare = np.arange(len(key)), np.empty(len(key), np.int64)
    runs = np.empty(len(key) + 2, np.int64)
    for problem in range(len(offsets) - 1):
        low, high = offsets[problem], offsets[problem + 1]
        runs[0], count = low, 1
        for span in range(low + 1, high):
            runs[count] = span
            count += key[span] < key[span - 1]
        while count > 1:
            runs[count] = runs[count + 1] = high
            for run in range(0, count, 2):
                begin, middle, stop = runs[run], runs[run + 1], runs[run + 2]
                for at in range(begin, middle):
                    spare[np.uint64(at - begin)] = order[np.uint64(at)]
                i, j, waiting = 0, middle, middle - begin
                while i < waiting and j < stop:
                    one, other = spare[np.uint64(i)], order[np.uint64(j)]
                    is_first = key[np.uint64(one)] <= key[np.uint64(other)]
                    order[np.uint64(i + j - waiting)] = other + is_first * (one - other)
                    i, j = i + is_first, j + 1 - is_first
                for at in range(i, waiting):
                    order[np.uint64(at + j - waiting)] = spare[np.uint64(at)]
                runs[run // 2] = begin
            count = (count + 1) // 2
    return order


@compiled
def _ceiling(annotators: int) -> float:
    """A span this dissimilar to one member is better off alone, however well it fits the rest."""
    return annotators * (annotators - 1) / 2 + annotators - 1


@compiled
def _windows(
    problems: Problems, middle: np.ndarray, length: np.ndarray, alpha: float, budget: Budget
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each span, the range that holds every shorter span near enough to be linked to it."""
    low, high = np.empty(len(middle), np.int64), np.empty(len(middle), np.int64)
    incomplete = np.zeros(len(problems.annotators), np.bool_)
    for problem, annotators in enumerate(problems.annotators):
        begin, stop = problems.offsets[problem], problems.offsets[problem + 1]
        # d_pos is at least (distance between midpoints / the greater length)².
        reach = np.sqrt(_ceiling(annotators) / alpha) if alpha > 0 else np.inf
        # A pair is seen from both ends.
        allowed = 2 * min(budget.pairs + budget.pairs_per_span * (stop - begin), budget.most_pairs)
        for farthest in (stop - begin, allowed // max(1, 2 * (stop - begin))):
            seen = 0
            for u in range(begin, stop):
                i, j, radius = u, u + 1, reach * max(length[u], POINT)
                while i > max(begin, u - farthest) and middle[u] - middle[i - 1] <= radius:
                    i -= 1
                while j < min(stop, u + 1 + farthest) and middle[j] - middle[u] <= radius:
                    j += 1
                low[u], high[u] = i, j
                seen += j - i - 1
                if seen > allowed:
                    incomplete[problem] = True
                    break
            if not incomplete[problem]:
                break
    return low, high, incomplete


@compiled
def _pairs(
    problems: Problems, dissimilarity: Dissimilarity, low: np.ndarray, high: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    offsets, annotators, start, end, category, owner = problems
    alpha, beta, table = dissimilarity
    left, right, weight = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most)
    count = 0
    for problem, n in enumerate(annotators):
        ceiling, pairs = _ceiling(n), n * (n - 1) / 2
        for u in range(offsets[problem], offsets[problem + 1]):
            length = end[u] - start[u]
            for v in range(low[u], high[u]):
                other = end[v] - start[v]
                if owner[u] == owner[v] or other > length or (other == length and v > u):
                    continue
                apart = abs(start[u] - start[v]) + abs(end[u] - end[v])
                d = alpha * (apart / max(length + other, POINT)) ** 2
                if category[u] != category[v]:
                    tabled = max(category[u], category[v]) < len(table)
                    d += beta * table[category[u], category[v]] if tabled else beta
                if d < ceiling:
                    left[count], right[count], weight[count] = u, v, (d - 1) / pairs
                    count += 1
    return left[:count], right[:count], weight[:count]


@compiled
def _components(size: int, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span's place once every component is contiguous, and where the components begin."""
    root = np.arange(size)
    for pair in range(len(left)):
        u, v = np.int64(left[pair]), np.int64(right[pair])
        while root[u] != u:
            root[u] = root[root[u]]
            u = root[u]
        while root[v] != v:
            root[v] = root[root[v]]
            v = root[v]
        root[max(u, v)] = min(u, v)
    members = np.zeros(size, np.int64)
    for span in range(size):
        root[span] = root[root[span]]  # a parent comes before its child, so it already points at the root
        members[root[span]] += 1
    place, free = np.empty(size, np.int64), np.empty(size, np.int64)
    begins, count = np.zeros(size + 1, np.int64), 0
    for span in range(size):
        if root[span] == span:
            free[span] = begins[count]
            begins[count + 1] = begins[count] + members[span]
            count += 1
        place[span] = free[root[span]]
        free[root[span]] += 1
    return place, begins[: count + 1]


@compiled
def _adjacency(
    place: np.ndarray, left: np.ndarray, right: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first = np.zeros(len(place) + 1, np.int64)
    for pair in range(len(left)):
        first[place[left[pair]] + 1] += 1
        first[place[right[pair]] + 1] += 1
    for span in range(len(place)):
        first[span + 1] += first[span]
    unsorted, pair_of, free = (
        np.empty(2 * len(left), np.int32),
        np.empty(2 * len(left), np.int32),
        first.copy(),
    )
    for pair in range(len(left)):
        u, v = place[left[pair]], place[right[pair]]
        unsorted[free[u]], unsorted[free[v]] = v, u
        pair_of[free[u]] = pair_of[free[v]] = pair
        free[u] += 1
        free[v] += 1
    # The links are symmetric, so transposing them sorts each span's neighbours.
    neighbour, weights, free = np.empty(2 * len(left), np.int32), np.empty(2 * len(left)), first.copy()
    for span in range(len(place)):
        for entry in range(first[span], first[span + 1]):
            other = unsorted[entry]
            neighbour[free[other]], weights[free[other]] = span, weight[pair_of[entry]]
            free[other] += 1
    return first, neighbour, weights


@compiled
def group_costs(graph: Graph, leader: np.ndarray) -> np.ndarray:
    """At each leader, its group's disorder; 0 elsewhere."""
    costs = np.zeros(len(leader))
    for span in range(len(leader)):
        if leader[span] == span:
            costs[span] += 1
        for entry in range(graph.first[span], graph.first[span + 1]):
            if graph.neighbour[entry] > span and leader[graph.neighbour[entry]] == leader[span]:
                costs[leader[span]] += graph.weight[entry]
    for span in range(len(leader)):
        if costs[span] < ROUNDING:
            costs[span] = 0
    return costs
