"""The pairs of spans that an alignment puts together, and their sums for gamma-cat (Mathet 2017)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agreement.measures.chance.sampling import summable
from agreement.measures.solver.problems import Problems

ALL = "*"
# For ALL and for each `category_key`: the sum of the pairs' weights, and of weight times category distance.
# Sums over chance samples go on with each sample's products of the two: first², first * second, second².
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
    """Add each aligned pair to the sums that `target` gives for its spans."""
    _add(sums, *_cells(target, problems, leader, table, categories))


def add_sampled(
    sums: Sequence[Categorial],
    target: np.ndarray,
    problems: Problems,
    leader: np.ndarray,
    table: np.ndarray,
    categories: list[str],
) -> None:
    """Add each chance sample to the sums that `target` gives for it, with what its variance takes."""
    sample = np.repeat(np.arange(len(target)), np.diff(problems.offsets))
    keys, cells, (weight, distance) = _cells(sample, problems, leader, table, categories)
    products = map(summable, (weight * weight, weight * distance, distance * distance))
    _add(
        sums, keys, target[cells // len(keys)] * len(keys) + cells % len(keys), [weight, distance, *products]
    )


def _cells(
    target: np.ndarray, problems: Problems, leader: np.ndarray, table: np.ndarray, categories: list[str]
) -> tuple[list[str], np.ndarray, list[np.ndarray]]:
    """The keys, the cells in use of a table of targets by keys, and those cells' two sums."""
    u, v, position, distance = aligned_pairs(problems, leader, table)
    weight = np.maximum(0, 1 - position) / (np.bincount(leader)[leader[u]] - 1)
    kept = weight > 0
    u, v, weight, distance = u[kept], v[kept], weight[kept], distance[kept]
    columns = {ALL: 0}
    column = np.array([columns.setdefault(category_key(name), len(columns)) for name in categories], np.int64)
    a, b, row = column[problems.category[u]], column[problems.category[v]], target[u] * len(columns)
    cells, cell = np.unique(np.concatenate([row, row + a, (row + b)[a != b]]), return_inverse=True)
    totals = [
        np.bincount(cell, np.concatenate([term, term, term[a != b]]))
        for term in (summable(weight), summable(weight * distance))
    ]
    return list(columns), cells, totals


def _add(sums: Sequence[Categorial], keys: list[str], cells: np.ndarray, terms: list[np.ndarray]) -> None:
    """Each term is added to its cell's sum in turn, so no digit depends on how the work was batched."""
    used, cell = np.unique(cells, return_inverse=True)
    places = [(sums[number // len(keys)], keys[number % len(keys)]) for number in used.tolist()]
    begun = [at for at, (own, key) in enumerate(places) if key in own]
    earlier = np.array([places[at][0][places[at][1]] for at in begun]).reshape(-1, len(terms))
    cell = np.concatenate([np.array(begun, np.int64), cell])
    totals = [np.bincount(cell, np.concatenate(both)) for both in zip(earlier.T, terms, strict=True)]
    for (own, key), row in zip(places, np.column_stack(totals).tolist(), strict=True):
        own[key] = row


def shortened(sums: Categorial) -> Categorial:
    return {key: [round(term * 1e6) / 1e6 for term in terms] for key, terms in sums.items()}
