"""Draws and aligns chance samples, a few at a time, under either chance model."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple, TypedDict

import numpy as np

from agreement.measures.cores import Pulse as Pulse
from agreement.measures.cores import in_threads, usable_cores
from agreement.measures.inputs import Document, Settings
from agreement.measures.solver.problems import (
    BUDGET,
    SAMPLE_BUDGET,
    Budget,
    Dissimilarity,
    Problems,
    Solution,
)
from agreement.measures.spans.units import Packed, counting, pack

_LOAD_AT_ONCE = 200_000
_LEAST_LOAD = 2000


class Sampler(NamedTuple):
    """Makes problems for some documents."""

    draw: Callable[[np.ndarray, np.ndarray], Problems]  # given the documents' indices and samples' numbers
    spans: np.ndarray  # about how many a sample of each document has
    places: np.ndarray
    dissimilarity: Dissimilarity
    categories: list[str]

    def position_only(self) -> "Sampler":
        return self._replace(dissimilarity=self.dissimilarity._replace(beta=0.0))


class Samples(TypedDict):
    """One document's chance samples."""

    costs: list[float]
    spans: list[int]
    gaps: list[float]  # the unproven parts of the costs; left empty while every sample is exact


class Solved(NamedTuple):
    documents: np.ndarray
    numbers: np.ndarray
    problems: Problems
    solution: Solution


def pack_documents(documents: Sequence[Document], settings: Settings) -> Packed:
    return pack(([submission.spans for submission in d.submissions] for d in documents), settings)


def keys_of(documents: Sequence[Document], settings: Settings) -> np.ndarray:
    from agreement.measures.chance.shuffle import document_key

    return np.array([document_key(settings.seed, document.id) for document in documents], np.uint64)


def lengths_of(documents: Sequence[Document]) -> np.ndarray:
    return np.array([document.extent or 1 for document in documents], float)


def shuffler(documents: Sequence[Document], packed: Packed, settings: Settings) -> Sampler:
    from agreement.measures.chance.shuffle import shuffle

    source, lengths, keys = packed.problems, lengths_of(documents), keys_of(documents, settings)
    return Sampler(
        lambda which, numbers: shuffle(source, lengths, keys, which, numbers),
        np.diff(source.offsets),
        source.annotators,
        packed.dissimilarity,
        packed.categories,
    )


def align(
    problems: Problems, dissimilarity: Dissimilarity, pulse: Pulse, budget: Budget = BUDGET
) -> Solution:
    """The solver's answer, with a pulse between its parts."""
    from agreement.measures.solver.solve import solve

    def solved(part: slice, pulse: Pulse) -> Solution:
        found = solve(problems.part(part), dissimilarity, budget, pulse)
        return found._replace(leader=found.leader + problems.offsets[part.start])

    parts = in_threads(solved, _shares(_load(np.diff(problems.offsets), problems.annotators)), pulse)
    return Solution(*(np.concatenate(field) for field in zip(*parts, strict=True)))


def solved_samples(sampler: Sampler, wanted: Sequence[range], pulse: Pulse) -> Iterator[Solved]:
    """The samples whose numbers are `wanted` of each document, in that order."""
    counts = np.fromiter(map(len, wanted), np.int64, len(wanted))
    which = np.repeat(np.arange(len(wanted)), counts)
    numbers = np.array([own.start for own in wanted], np.int64)[which] + counting(counts)

    def solved(part: slice, pulse: Pulse) -> Solved:
        problems = sampler.draw(which[part], numbers[part])
        solution = align(problems, sampler.dissimilarity, pulse, SAMPLE_BUDGET)
        return Solved(which[part], numbers[part], problems, solution)

    return in_threads(solved, _shares(_load(sampler.spans, sampler.places)[which]), pulse)


def aligned_samples(
    sampler: Sampler, wanted: Sequence[range], pulse: Pulse, inspect: Callable[[Solved], None] | None = None
) -> list[Samples]:
    """Each document's samples with the wanted numbers. Only `inspect` sees their alignments."""
    found = [np.empty((3, 0))]
    for solved in solved_samples(sampler, wanted, pulse):
        cost, bound = solved.solution.cost, solved.solution.bound
        found.append(np.array([cost.round(5), np.diff(solved.problems.offsets), cost - bound]))
        if inspect:
            inspect(solved)
    terms = np.concatenate(found, axis=1)
    costs, spans, gaps = terms[0].tolist(), terms[1].astype(int).tolist(), terms[2].tolist()
    samples, high = [], 0
    for own in wanted:
        part = slice(high, high := high + len(own))
        samples.append(
            Samples(costs=costs[part], spans=spans[part], gaps=gaps[part] if any(gaps[part]) else [])
        )
    return samples


def summable(values: np.ndarray) -> np.ndarray:
    """Rounded to a binary grid, on which sums below 2 ** 27 are exact, whatever the order of their terms."""
    return np.round(values * 2.0**26) / 2.0**26


def _shares(loads: np.ndarray) -> list[slice]:
    """Parts of like load, as many for each core, unless the whole is too little to be worth a thread."""
    total = loads.sum()
    cores = min(usable_cores(), total // _LEAST_LOAD) if total >= 2 * _LEAST_LOAD else 1
    count = max(1, cores * math.ceil(total / cores / _LOAD_AT_ONCE))
    share = (np.cumsum(loads) - loads / 2) * count // max(1, total)
    edges = [*np.flatnonzero(np.diff(share, prepend=-1)).tolist(), len(loads)]
    return list(starmap(slice, pairwise(edges)))


def _load(spans: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A guess at the time an alignment takes, which only decides how the work is divided."""
    listing, pricing = (spans + 2) * np.maximum(1, places / 3) ** 4.5, 1000 + spans * spans
    return np.minimum(_LOAD_AT_ONCE, np.minimum(listing, pricing)).round()
