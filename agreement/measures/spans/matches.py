"""Counts the spans that two annotators share, for span F1."""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush

from agreement.measures.inputs import Span, pieces_of

Extent = tuple[float, float, tuple[tuple[int, int], ...]]  # a start, an end and any pieces
Marks = dict[str, set[Extent]]  # by category


def marks_of(spans: Sequence[Span]) -> Marks:
    marks: Marks = defaultdict(set)
    for span in spans:
        start, end, category = span[:3]
        marks[category].add((start, end if end > start else math.nextafter(end, math.inf), pieces_of(span)))
    return marks


def count_matches(one: Marks, other: Marks) -> list[int]:
    """The spans of both together, the identical pairs, and the most overlapping pairs that share no span."""
    identical = overlapping = 0
    for name in one.keys() & other.keys():
        ours, theirs = one[name], other[name]
        identical += (same := len(ours & theirs))
        # Where all the spans of one side have a twin, no choice of partners can do better.
        overlapping += same if same in (len(ours), len(theirs)) else _overlapping(ours, theirs)
    return [sum(map(len, one.values())) + sum(map(len, other.values())), identical, overlapping]


def _overlapping(*sides: set[Extent]) -> int:
    """The span that ends first takes the open partner that ends first, which no other choice can beat."""
    edges = sorted(
        (at, opens, side, (end, start, pieces))
        for side, spans in enumerate(sides)
        for start, end, pieces in spans
        for at, opens in ((start, True), (end, False))
    )
    waiting: tuple[list[Extent], ...] = [], []
    matched = 0
    for _, opens, side, span in edges:
        if opens:
            heappush(waiting[side], span)
        elif waiting[side] and waiting[side][0] == span:
            heappop(waiting[side])
            if waiting[1 - side]:
                heappop(waiting[1 - side])
                matched += 1
    return matched
