"""Lower bounds on the cost of an alignment that hold however many annotators there are."""

import numpy as np

from .problems import Graph
from .search import match


def counting_bound(owner: np.ndarray, annotators: int) -> float:
    """The cost if spans were all alike, so that only their numbers differed."""
    counts = np.sort(np.bincount(owner))
    shared = (counts * np.arange(len(counts))[::-1]).sum()  # the smaller count, summed over pairs
    return float(counts[-1] - shared / (annotators * (annotators - 1) / 2))


def pairwise_bound(graph: Graph) -> float:
    """The cost if every pair of annotators could match its spans regardless of the others.

    With G groups, two annotators of a and b spans share at least a + b - G of them. Spreading the cost of a
    group over the pairs as Lagrange multipliers of that fact gives a bound; three spreads are tried.
    For two annotators the bound is the optimum.
    """
    counts = np.bincount(graph.owner)
    owners, busiest = len(counts), counts.argmax()
    source = graph.sources()
    once = graph.owner[source] < graph.owner[graph.neighbour]
    u, v, weight = source[once], graph.neighbour[once].astype(np.int64), graph.weight[once]
    # All pairs' matchings as one: a span has a copy of itself for each other annotator.
    row_key = u * owners + graph.owner[v]
    order = np.argsort(row_key, kind="stable")
    u, v, weight = u[order], v[order], weight[order]
    first = np.append(np.flatnonzero(np.diff(row_key[order], prepend=-1)), len(u))
    columns, column = np.unique(v * owners + graph.owner[u], return_inverse=True)
    with_busiest = (graph.owner[u] == busiest) | (graph.owner[v] == busiest)
    others = (counts.sum() - counts[busiest]) / (owners - 1)
    spreads = [(2 / (owners * (owners - 1)), 2 * counts.mean())]
    if owners > 2:
        spreads += [(0.0, counts[busiest]), (with_busiest / (owners - 1), counts[busiest] + others)]
    return max(float(base - match(first, column, share - weight, len(columns))[1]) for share, base in spreads)
