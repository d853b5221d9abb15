"""The pairs of spans that an alignment puts together, and their sums for gamma-cat (Mathet 2017)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .sampling import summable
from .solver.problems import Problems

ALL = "*"
# For ALL and for each `category_key`: the sum of the pairs' weights, and of weight times category distance.
Categorial = dict[str, list[float]]


class AlignedPairs(NamedTuple):
    one: np.ndarray
    other: np.ndarray
    position: np.ndarray
    category: np.ndarray


def category_key(name: str) -> str:
    return f":{name}"


def aligned_pairs(problems: Problems, leader: np.ndarray, table: np.ndarray) -> AlignedPairs:
    order = np.argsort(leader, kind="stable")
    groups = np.append(leader[order], -1)
    ones, others, first, step = [order[:0]], [order[:0]], np.arange(len(order)), 1
    while len(first := first[groups[first] == groups[first + step]]):
        ones.append(order[first])
        others.append(order[first + step])
        step += 1
    u, v = np.concatenate(ones), np.concatenate(others)
    start, end, a, b = problems.start, problems.end, problems.category[u], problems.category[v]
    apart = abs(start[u] - start[v]) + abs(end[u] - end[v])
    position = (apart / np.maximum((end[u] - start[u]) + (end[v] - start[v]), 1e-100)) ** 2
    category, tabled = (a != b).astype(float), np.maximum(a, b) < len(table)
    category[tabled] = table[a[tabled], b[tabled]]
    return AlignedPairs(u, v, position, category)


def add_categorial(
    sums: Sequence[Categorial],
    target: np.ndarray,
    problems: Problems,
    leader: np.ndarray,
    table: np.ndarray,
    categories: list[str],
) -> None:
    """Add each aligned pair to the sums that `target` gives for its spans, or to none where that is -1."""
    u, v, position, distance = aligned_pairs(problems, leader, table)
    weight = np.maximum(0, 1 - position) / (np.bincount(leader)[leader[u]] - 1)
    kept = (weight > 0) & (target[u] >= 0)
    u, v, weight, distance = u[kept], v[kept], weight[kept], distance[kept]
    columns = {ALL: 0}
    column = np.array([columns.setdefault(category_key(name), len(columns)) for name in categories], np.int64)
    a, b, row = column[problems.category[u]], column[problems.category[v]], target[u] * len(columns)
    cells, cell = np.unique(np.concatenate([row, row + a, (row + b)[a != b]]), return_inverse=True)
    totals = [
        np.bincount(cell, np.concatenate([term, term, term[a != b]])).tolist()
        for term in (summable(weight), summable(weight * distance))
    ]
    keys = list(columns)
    for number, weights, distances in zip(cells.tolist(), *totals, strict=True):
        own = sums[number // len(keys)].setdefault(keys[number % len(keys)], [0.0, 0.0])
        own[0] += weights
        own[1] += distances


def shortened(sums: Categorial, samples: int = 1) -> Categorial:
    return {key: [round(term / samples, 6) for term in terms] for key, terms in sums.items()}
