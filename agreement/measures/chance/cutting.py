"""Moves one submission's spans at random within their text. A span inside another stays inside it."""

import numpy as np

from agreement.measures.chance.shuffle import uniform
from agreement.measures.solver.compiling import compiled


def by_parent(first_span: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An order for the spans of many submissions, and in that order each span's parent, or -1.

    The spans with one parent come together, by their starts, and after that parent.
    """
    submission = np.repeat(np.arange(len(first_span) - 1), np.diff(first_span))
    by_start = np.lexsort((-end, start, submission))
    parent = _parents(end[by_start], first_span)
    grouped = np.lexsort((parent, submission))
    return by_start[grouped], np.append(np.argsort(grouped), -1)[parent[grouped]]


@compiled
def cut_and_swap(
    start: np.ndarray,
    end: np.ndarray,
    parent: np.ndarray,
    count: int,
    scratch: np.ndarray,
    length: float,
    grain: float,
    state: np.uint64,
) -> None:
    """Move the first `count` spans, which are in the order of `by_parent`. `scratch` has room for twice that.

    `grain` is 1 if positions are whole numbers.
    """
    first = 0
    for span in range(count):
        scratch[count + span] = start[span]  # Its children must follow a span from here.
    while first < count:
        own, stop = parent[first], first + 1
        while stop < count and parent[stop] == own:
            stop += 1
        left, right, moved = (
            (0.0, length, 0.0) if own < 0 else (start[own], end[own], start[own] - scratch[count + own])
        )
        for span in range(first, stop):
            start[span] += moved
            end[span] += moved
        turn = _swap_between_spans(start, end, first, stop, uniform(state, 2 * first))
        draw = uniform(state, 2 * first + 1)
        _swap_in_a_gap(start, end, scratch, first, stop, turn, left, right, grain, draw)
        first = stop


@compiled
def _parents(end: np.ndarray, first_span: np.ndarray) -> np.ndarray:
    """The latest span that contains each span. They come in the order of their starts, longest first."""
    parent = np.empty(len(end), np.int64)
    for submission in range(len(first_span) - 1):
        enclosing = -1
        for span in range(first_span[submission], first_span[submission + 1]):
            while enclosing >= 0 and end[enclosing] < end[span]:
                enclosing = parent[enclosing]
            parent[span], enclosing = enclosing, span
    return parent


@compiled
def _swap_between_spans(start: np.ndarray, end: np.ndarray, first: int, stop: int, draw: float) -> int:
    """Exchange the spans before a random one with the rest. Returns how many moved to the back.

    The gap or overlap at the cut goes to where the parts now meet. This step moves spans that leave no gap.
    """
    cut = first + int(draw * (stop - first))
    if cut > first:
        to_back, to_front = end[stop - 1] - end[cut - 1], start[first] - start[cut]
        for span in range(first, stop):
            by = to_back if span < cut else to_front
            start[span] += by
            end[span] += by
    return cut - first


@compiled
def _swap_in_a_gap(
    start: np.ndarray,
    end: np.ndarray,
    gaps: np.ndarray,
    first: int,
    stop: int,
    turn: int,
    left: float,
    right: float,
    grain: float,
    draw: float,
) -> None:
    """Cut the room from `left` to `right` at a random point that is inside no span, and swap the parts."""
    count, earliest, latest = stop - first, right, left

    def turned(number: int) -> np.uint64:
        return np.uint64(first + turn + number - count * (turn + number >= count))

    for number in range(count - 1, -1, -1):
        span = turned(number)
        gaps[span] = earliest = min(earliest, start[span])
    free = 0.0
    for number in range(count):
        span = turned(number)
        gap, latest = gaps[span] - latest, max(latest, end[span])
        # From here on, `gaps` holds the number or the length of the points just before each span.
        gaps[span] = gap + grain if gap >= 0 else 0.0
        free += gaps[span]
    point = draw * (free + right - latest)
    point = np.floor(point) if grain else point
    # A point past all the gaps lies after the last span.
    cut, before, reached = latest + point - free, count, left
    for number in range(count):
        span = turned(number)
        if point < gaps[span]:
            cut, before = reached + point, number
            break
        point, reached = point - gaps[span], max(reached, end[span])
    for number in range(count):
        span = turned(number)
        by = right - cut if number < before else left - cut
        start[span] += by
        end[span] += by
