"""A document's donors: the documents whose submissions its chance samples may borrow."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agreement.measures.inputs import Document
from agreement.measures.pooling.intervals import unit_key

NEIGHBOURS = 20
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
    lengths = [end - start for s in document.submissions for start, end in {span[:2] for span in s.marked}]
    return len(lengths), math.fsum(lengths) / (document.extent or 1)


def donor_order(document_id: str, length: float) -> tuple[float, int, str]:
    """A sort key under which a document's donors are its neighbours."""
    # Hashing keeps texts of equal length from being neighbours because they were imported together.
    return length, unit_key(document_id), document_id


def donor_ids(outlines: Iterable[Outline], model: str) -> dict[str, list[str]]:
    """The donors of each document that borrows under this chance model."""
    compared = [outline for outline in outlines if outline.submissions > 1]
    if not any(outline.spans for outline in compared):
        return {}
    compared.sort(key=lambda outline: donor_order(outline.id, outline.length))
    ranges = neighbourhoods([own.length for own in compared], [own.submissions for own in compared], model)
    return {
        own.id: donors
        for own, (low, high) in zip(compared, ranges, strict=False)
        if (donors := donors_among(own, compared[low:high], model))
    }


def neighbourhoods(lengths: list[float], submissions: list[int], model: str) -> Iterable[tuple[int, int]]:
    """For compared documents in `donor_order`, the range in which each finds its donors, if any borrows.

    It takes no look at what was marked, so work can be divided before any submission is read.
    """
    if model == "mix":
        return _nearest(lengths, [NEIGHBOURS] * len(lengths))
    if model == "corpus" and has_enough_donors(len(lengths), max(submissions, default=0)):
        return _nearest(lengths, [max(NEIGHBOURS, count) for count in submissions])
    return ()


def donors_among(own: Outline, near: Sequence[Outline], model: str) -> list[str]:
    """`near` is the document's neighbourhood, in order and with the document itself."""
    if model == "mix":
        return _pool(own, near)
    return [other.id for other in near if other.id != own.id] if own.spans else []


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


def _pool(own: Outline, near: Sequence[Outline]) -> list[str]:
    """The documents whose submissions, stretched to a document's length, could have been made on it.

    A span over a whole text fits a text of any length. A thousand marked words fit only a text that is
    nearly as long as their own. So the lengths may differ more, the more of its text the average span covers.
    """
    ids, lengths, _, spans, breadths = zip(*near, strict=True)
    cover = sum(breadths) / (sum(spans) or 1)
    ratio = math.exp(LEAST_TOLERANCE + min(50.0, (cover / max(1e-9, 1 - cover)) ** 2))
    pool = slice(bisect_left(lengths, own.length / ratio), bisect_right(lengths, own.length * ratio))
    return list(ids[pool]) if any(spans[pool]) else []
