"""Turns submissions into the solver's arrays, in an order that owes nothing to the order of the input."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from agreement.measures.inputs import PastLimitError, Settings, Span, fixed_of, unfixed
from agreement.measures.labels.answers import plain
from agreement.measures.solver.problems import Dissimilarity, Problems

ATTRIBUTE_WEIGHT = 0.5  # the distance between spans of one category that differ in every attribute
MOST_KINDS = 4000

Kind = tuple[str, tuple[tuple[str, str], ...]]  # a category, with attributes where those count
Unit = tuple[int, int]  # the rank of a start and an end, and the kind's number


class Packed(NamedTuple):
    problems: Problems
    dissimilarity: Dissimilarity
    origins: np.ndarray  # for each packed span, its submission's index and its own index there
    categories: list[str]  # of each kind
    submissions: list[int]  # for each owner of each problem, its submission's index


def pack(documents: Iterable[Sequence[Sequence[Span]]], settings: Settings) -> Packed:
    """One problem for each document, given as its annotators' spans.

    Identical spans count once, and given ones not at all.
    """
    documents = list(documents)
    submissions = [spans for document in documents for spans in document]
    spans = [span for own in submissions for span in own]
    annotators = np.array([len(document) for document in documents], np.int64)
    sizes = np.array([len(own) for own in submissions], np.int64)
    submission, index = np.repeat(np.arange(len(sizes)), sizes), counting(sizes)
    if len(marked := unfixed(spans)) < len(spans):
        is_marked = np.array([not fixed_of(span) for span in spans])
        submission, index = submission[is_marked], index[is_marked]
    kind, table, categories = _numbered_kinds(marked, settings)
    start, end = (np.fromiter(map(itemgetter(edge), marked), float, len(marked)) for edge in (0, 1))
    place = np.unique(start + 1j * end, return_inverse=True)[1]  # ranked by start, and then by end
    by_place = submission * len(place) + place
    kept = np.unique(np.unique(by_place, return_inverse=True)[1] * len(categories) + kind, return_index=True)[
        1
    ]
    order, within = _canonical_order(annotators, submission[kept], place[kept], kind[kept], table)
    kept, own = kept[within], counting(annotators)
    counts = np.bincount(submission[kept], minlength=len(sizes))[order]
    offsets = np.append(0, np.cumsum(counts))[np.append(0, np.cumsum(annotators))]
    return Packed(
        Problems(offsets, annotators, start[kept], end[kept], kind[kept], np.repeat(own, counts)),
        Dissimilarity(float(settings.alpha), float(settings.beta), table),
        np.column_stack([own[submission[kept]], index[kept]]),
        categories,
        own[order].tolist(),
    )


def first_spans(problems: Problems) -> np.ndarray:
    """Where each submission's spans begin, counting the submissions of all the problems, and one more."""
    first_submission = np.cumsum(problems.annotators) - problems.annotators
    submission = np.repeat(first_submission, np.diff(problems.offsets)) + problems.owner
    return np.searchsorted(submission, np.arange(problems.annotators.sum() + 1))


def counting(sizes: np.ndarray) -> np.ndarray:
    """0 to size - 1 for each size, end to end."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def _numbered_kinds(spans: Sequence[Span], settings: Settings) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Each span's kind as a number, the table of distances between kinds, and each kind's category."""
    own: list[Any] = list(map(_kind if settings.attributes else itemgetter(2), spans))
    kinds = sorted(set(own))  # in an order that is the same in any batch
    if settings.attributes:
        table, categories = _attribute_table(kinds, settings), [kind[0] for kind in kinds]
    else:
        table, tabled = _distance_table(settings)
        kinds = categories = list(dict.fromkeys(tabled + kinds))
    numbers = {kind: number for number, kind in enumerate(kinds)}
    return np.fromiter(map(numbers.__getitem__, own), np.int64, len(own)), table, categories


def _kind(span: Span) -> Kind:
    given = ((name, plain(value)) for name, value in (dict(span[3]).items() if len(span) > 3 else ()))
    return span[2], tuple(sorted((name, _as_text(value)) for name, value in given if value is not None))


def _as_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _attribute_table(kinds: list[Kind], settings: Settings) -> np.ndarray:
    """Tabulates every combination of a category and attributes that occurs."""
    if len(kinds) > MOST_KINDS:
        raise PastLimitError(
            f"The spans have over {MOST_KINDS:,} different combinations of attributes, which are too many "
            "to compare. Measure without attributes."
        )
    members = defaultdict(list)
    for number, kind in enumerate(kinds):
        members[kind[0]].append(number)
    table = np.ones((len(kinds), len(kinds)))
    for (one, other), distance in settings.distances.items():
        if one in members and other in members:
            table[np.ix_(members[one], members[other])] = distance
            table[np.ix_(members[other], members[one])] = distance
    attributes = [dict(kind[1]) for kind in kinds]
    for own in members.values():
        given, differing = np.zeros((2, len(own), len(own)), np.int32)
        for name in {name for number in own for name in attributes[number]}:
            codes: dict[str | None, int] = {None: 0}
            values = np.array([codes.setdefault(attributes[n].get(name), len(codes)) for n in own])
            given += (values[:, None] > 0) | (values > 0)
            differing += values[:, None] != values
        table[np.ix_(own, own)] = ATTRIBUTE_WEIGHT * differing / np.maximum(given, 1)
    return table


def _distance_table(settings: Settings) -> tuple[np.ndarray, list[str]]:
    """A table of the categories that have a distance of their own, and those categories."""
    pairs = {pair: value for pair, value in settings.distances.items() if value != 1 and pair[0] != pair[1]}
    numbers = {name: number for number, name in enumerate(sorted({name for pair in pairs for name in pair}))}
    table = 1 - np.eye(len(numbers))
    for (one, other), distance in pairs.items():
        table[numbers[one], numbers[other]] = table[numbers[other], numbers[one]] = distance
    return table, list(numbers)


def _canonical_order(
    annotators: np.ndarray, submission: np.ndarray, place: np.ndarray, kind: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """An order of the submissions and one of the spans: by position, and then by how the categories are used.

    The spans come sorted by submission, place and kind.
    """
    first = np.searchsorted(submission, np.arange(annotators.sum() + 1))
    bounds, every_place, every_kind = list(pairwise(first.tolist())), place.tolist(), kind.tolist()
    places, kinds = ([every[low:high] for low, high in bounds] for every in (every_place, every_kind))
    stacked = set(submission[1:][(place[1:] == place[:-1]) & (submission[1:] == submission[:-1])].tolist())
    order, spans = list[int](), np.arange(len(place))
    for team in starmap(range, pairwise([0, *np.cumsum(annotators).tolist()])):
        own = sorted(team, key=places.__getitem__)
        alike = [a for a, b in pairwise(own) if places[a] == places[b] and kinds[a] != kinds[b]]
        if alike or not stacked.isdisjoint(team):
            rank = _rank_categories([list(zip(places[a], kinds[a], strict=True)) for a in team], table)
            for a in team:
                kinds[a] = [rank[number] for number in kinds[a]]
                if a in stacked:
                    spans[first[a] : first[a + 1]] = first[a] + (by_rank := np.lexsort((kinds[a], places[a])))
                    kinds[a] = np.take(kinds[a], by_rank).tolist()
            own.sort(key=lambda a: (places[a], kinds[a]))
        order += own
    sizes = np.diff(first)[order]
    return np.array(order, np.int64), spans[np.repeat(first[order], sizes) + counting(sizes)]


def _rank_categories(submissions: list[list[Unit]], table: np.ndarray) -> dict[int, int]:
    """Tells categories apart by where they are used, by whom, and how far they are from the others."""
    rank = dict.fromkeys(sorted({unit[1] for units in submissions for unit in units}), 0)
    tabled = [category for category in rank if category < len(table)]
    # Rounds are capped so that thousands of interchangeable categories cannot take quadratic time.
    for _ in range(32):
        who = _ranks(
            {a: sorted((place, rank[c]) for place, c in units) for a, units in enumerate(submissions)}
        )
        uses, near = defaultdict(list), defaultdict(list)
        for annotator, units in enumerate(submissions):
            for place, category in units:
                uses[category].append((place, who[annotator]))
        for one in tabled:
            near[one] = sorted((table[one, c], rank[c]) for c in tabled if c != one and table[one, c] < 1)
        before = max(rank.values())
        rank = _ranks({c: (rank[c], sorted(uses[c]), near[c]) for c in rank})
        if max(rank.values()) == len(rank) - 1:
            return rank
        if max(rank.values()) == before:
            # What is still tied is interchangeable within this document, so only names can decide.
            by_rank = sorted(rank, key=rank.__getitem__)
            chosen = next(c for place, c in enumerate(by_rank) if rank[c] != place)
            rank = _ranks({c: (rank[c], c != chosen) for c in rank})
    return {category: place for place, category in enumerate(sorted(rank, key=rank.__getitem__))}


def _ranks(keys: dict[int, Any]) -> dict[int, int]:
    """Ranks from 0 without gaps; equal keys share one."""
    ranks, rank, previous = {}, -1, None
    for item in sorted(keys, key=keys.__getitem__):
        rank += keys[item] != previous
        ranks[item], previous = rank, keys[item]
    return ranks
