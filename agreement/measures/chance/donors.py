"""A document's donors: the documents whose submissions its chance samples may borrow."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from agreement.measures.inputs import Document
from agreement.measures.pooling.intervals import unit_key

NEIGHBOURS = 20
_EDGES = itemgetter(0, 1)
LEAST_TOLERANCE = 0.03  # Texts whose lengths are within 3% are always alike.


class Outline(NamedTuple):
    """All that choosing donors needs to know about one document."""

    id: str
    length: float
    submissions: int
    spans: int
    breadth: float  # the sum over its spans of the share of the text that each covers


def breadth_of(document: Document) -> tuple[int, float]:
    """An outline's `spans` and `breadth`. Spans of one annotator with the same edges count once."""
    lengths = [end - start for s in document.submissions for start, end in set(map(_EDGES, s.marked))]
    return len(lengths), math.fsum(lengths) / (document.extent or 1)


def donor_order(document_id: str, length: float) -> tuple[float, int, str]:
    """A sort key under which a document's donors are its neighbours."""
    # Hashing keeps texts of equal length from being neighbours because they were imported together.
    return length, unit_key(document_id), document_id


def donor_ids(outlines: Iterable[Outline], model: str) -> dict[str, list[str]]:
    """The donors of each document that borrows under this chance model."""
    ordered = in_donor_order(outlines)
    ids = [outline.id for outline in ordered]
    return {
        ids[own]: [ids[donor] for donor in donors] for own, donors in donor_places(ordered, model).items()
    }


def in_donor_order(outlines: Iterable[Outline]) -> list[Outline]:
    """Only documents with two or more submissions lend or borrow."""
    compared = (outline for outline in outlines if outline.submissions > 1)
    return sorted(compared, key=lambda outline: donor_order(outline.id, outline.length))


def donor_places(ordered: list[Outline], model: str) -> dict[int, Sequence[int]]:
    """What `donor_ids` gives, with each document known by its place `in_donor_order`."""
    if not any(outline.spans for outline in ordered):
        return {}
    lengths, teams = [outline.length for outline in ordered], [outline.submissions for outline in ordered]
    if model == "mix":
        return {own: range(pool.start, pool.stop) for own, pool in _pools(ordered, lengths)}
    if model != "corpus" or not has_enough_donors(len(ordered), max(teams)):
        return {}
    return {
        own: [*range(low, own), *range(own + 1, high)]
        for own, (low, high) in enumerate(_nearest(lengths, [max(NEIGHBOURS, team) for team in teams]))
        if ordered[own].spans
    }


def has_enough_donors(compared: int, most_submissions: int) -> bool:
    """The `corpus` model fills each place from a different document, so it needs that many."""
    return compared > most_submissions


def _nearest(lengths: list[float], counts: list[int]) -> Iterator[tuple[int, int]]:
    """For each of the sorted lengths, the range that holds it and so many others, the nearest."""
    low = 0
    for own, (length, count) in enumerate(zip(lengths, counts, strict=True)):
        size = min(count + 1, len(lengths))
        low = max(0, own - size + 1, low if own and count == counts[own - 1] else 0)
        while low < own and (high := low + size) < len(lengths):
            if (length - lengths[low], own - low) < (lengths[high] - length, high - own):
                break
            low += 1
        yield low, low + size


def _pools(ordered: list[Outline], lengths: list[float]) -> Iterator[tuple[int, slice]]:
    """The documents whose submissions, stretched to a document's length, could have been made on it.

    A span over a whole text fits a text of any length. A thousand marked words fit only a text that is
    nearly as long as their own. So the lengths may differ more, the more of its text the average span covers.
    """
    spans, breadths = [outline.spans for outline in ordered], [outline.breadth for outline in ordered]
    for own, (low, high) in enumerate(_nearest(lengths, [NEIGHBOURS] * len(lengths))):
        cover = sum(breadths[low:high]) / (sum(spans[low:high]) or 1)
        ratio = math.exp(LEAST_TOLERANCE + min(50.0, (cover / max(1e-9, 1 - cover)) ** 2))
        shortest, longest = lengths[own] / ratio, lengths[own] * ratio
        pool = slice(bisect_left(lengths, shortest, low, high), bisect_right(lengths, longest, low, high))
        if any(spans[pool]):
            yield own, pool
