"""Gamma (Mathet, Widlöcher and Métivier 2015): each document's disorders, and how they are pooled."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from . import results
from .alignment import Group, read_groups
from .inputs import Document, Settings
from .results import Result, result
from .units import Packed, pack

FIRST_SAMPLES = 30
MOST_SAMPLES = 3000
PRECISION = 0.02
# What all the samples of a round may cost, in units of roughly a microsecond, before precision gives way.
SAMPLING_EFFORT = 60_000_000
MOST_STORED_SAMPLES = 3_000_000  # of all documents together, at about 100 bytes each
_SPANS_AT_ONCE = 200_000


class Chance(TypedDict):
    """A document's chance samples, in the order of their numbers."""

    costs: list[float]
    spans: list[int]
    gaps: list[float]  # by how much each cost may exceed the optimum
    effort: int


class Disorders(TypedDict):
    """All that gamma needs to know about a document with spans and two or more submissions."""

    annotators: int
    spans: int
    cost: float
    gap: float
    whole_text: bool
    alignment: list[Group]
    chance: Chance


def align_documents(documents: Sequence[Document], settings: Settings, samples: range) -> list[Disorders]:
    if not documents:
        return []
    from .solver.solve import solve

    packed = _pack(documents, settings)
    solution = solve(packed.problems, packed.dissimilarity)
    alignments, chances = read_groups(packed, solution), _sample(documents, packed, settings, samples)
    sizes = np.diff(packed.problems.offsets)
    return [
        Disorders(
            annotators=len(document.submissions),
            spans=int(sizes[index]),
            cost=float(solution.cost[index]),
            gap=float(solution.cost[index] - solution.bound[index]),
            whole_text=_covers_whole_text(document),
            alignment=alignments[index],
            chance=chances[index],
        )
        for index, document in enumerate(documents)
    ]


def sample_documents(documents: Sequence[Document], settings: Settings, samples: range) -> list[Chance]:
    return _sample(documents, _pack(documents, settings), settings, samples) if documents else []


def _pack(documents: Sequence[Document], settings: Settings) -> Packed:
    return pack(([submission.spans for submission in d.submissions] for d in documents), settings)


def _covers_whole_text(document: Document) -> bool:
    """Whether every span leaves out nothing but white space around the text."""
    text = document.text
    first, last = (len(text) - len(text.lstrip()), len(text.rstrip())) if text else (0, document.extent)
    return all(span[0] <= first and span[1] >= last for s in document.submissions for span in s.spans)


def _sample(
    documents: Sequence[Document], packed: Packed, settings: Settings, samples: range
) -> list[Chance]:
    from .shuffle import document_key, shuffle
    from .solver.problems import batches
    from .solver.solve import solve

    lengths = np.array([document.extent or 1 for document in documents], float)
    keys = np.array([document_key(settings.seed, document.id) for document in documents], np.uint64)
    which = np.repeat(np.arange(len(documents)), len(samples))
    numbers = np.tile(np.array(samples, np.int64), len(documents))
    found = np.empty((4, len(which)))
    for part in batches(np.diff(packed.problems.offsets)[which], _SPANS_AT_ONCE):
        problems = shuffle(packed.problems, lengths, keys, which[part], numbers[part])
        solved = solve(problems, packed.dissimilarity)
        found[:, part] = solved.cost, np.diff(problems.offsets), solved.cost - solved.bound, solved.effort
    costs, spans, gaps, efforts = found.reshape(4, len(documents), len(samples))
    columns = costs.tolist(), spans.astype(int).tolist(), gaps.tolist(), efforts.sum(axis=1).tolist()
    return [Chance(costs=c, spans=s, gaps=g, effort=int(e)) for c, s, g, e in zip(*columns, strict=True)]


class _Expected(NamedTuple):
    mean: float
    gap: float
    error: float | None  # half the width of the mean's 95% interval


def _expected(documents: Sequence[Disorders]) -> _Expected | None:
    """The mean disorder of the pooled samples, leaving out any in which no span was drawn."""
    costs = _totals([d["chance"]["costs"] for d in documents])
    gaps = _totals([d["chance"]["gaps"] for d in documents])
    sizes = _totals([[spans / d["annotators"] for spans in d["chance"]["spans"]] for d in documents])
    disorders = [cost / size for cost, size in zip(costs, sizes, strict=True) if size]
    if not (count := len(disorders)):
        return None
    mean = math.fsum(disorders) / count
    gap = math.fsum(gap / size for gap, size in zip(gaps, sizes, strict=True) if gap) / count
    squares = math.fsum((disorder - mean) ** 2 for disorder in disorders)
    return _Expected(mean, gap, 1.96 * math.sqrt(squares / (count - 1) / count) if count > 1 else None)


def _totals(rows: list[list[float]]) -> list[float]:
    return rows[0] if len(rows) == 1 else [math.fsum(column) for column in zip(*rows, strict=True)]


def samples_needed(documents: Sequence[Disorders], settings: Settings) -> int:
    """How many samples each document should have in all, judging by those drawn so far."""
    if not documents:
        return 0
    drawn = len(documents[0]["chance"]["costs"])
    if settings.samples or all(document["whole_text"] for document in documents):
        return drawn
    expected = _expected(documents)
    if expected is None or expected.error is None:
        wanted = 2 * drawn
    elif expected.error <= PRECISION * expected.mean:
        return drawn
    else:
        wanted = max(drawn + 10, math.ceil(drawn * (expected.error / (PRECISION * expected.mean)) ** 2))
    affordable = SAMPLING_EFFORT * drawn // max(1, sum(d["chance"]["effort"] for d in documents))
    return max(drawn, min(wanted, affordable, MOST_SAMPLES, MOST_STORED_SAMPLES // len(documents)))


def undefined_gamma(reason: str) -> Result:
    return result(reason=reason) | {"expected_error": None, "bounds": None}


def pooled_gamma(documents: Sequence[Disorders]) -> Result:
    """Gamma of one or more documents together."""
    size = math.fsum(document["spans"] / document["annotators"] for document in documents)
    observed = math.fsum(document["cost"] for document in documents) / size
    gap = math.fsum(document["gap"] for document in documents) / size
    known = {"observed": observed, "exact": not gap}
    if all(document["whole_text"] for document in documents):
        return undefined_gamma(results.WHOLE_TEXT) | known
    expected = _expected(documents)
    if expected is None:
        return undefined_gamma(results.EMPTY_SAMPLES) | known
    if expected.mean < 1e-9:
        return undefined_gamma(results.NO_CHANCE_DISORDER) | known | {"expected": 0.0}
    exact = not gap and not expected.gap
    bounds = {
        "observed": [max(0.0, observed - gap), observed],
        "expected": [max(0.0, expected.mean - expected.gap), expected.mean],
    }
    measure = result(1 - observed / expected.mean, observed=observed, expected=expected.mean, exact=exact)
    return measure | {"expected_error": expected.error, "bounds": None if exact else bounds}
