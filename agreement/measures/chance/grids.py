"""The words, sentences and lines of texts, and which of them each submission keeps to.

People mark whole words, and some tasks ask for whole sentences. Meeting on such edges is no agreement, so a
chance span must land on them too. These units are found by a quick scan, and are used for nothing else.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agreement.measures.solver.compiling import compiled
from agreement.measures.tokens import tokenize

POSITIONS, WORDS, SENTENCES, LINES = GRIDS = 0, 1, 2, 3
# A submission keeps to a grid if this share of its spans does.
FITTING = 0.9
_UNKNOWN, _LETTER, _NEW_LINE, _FULL_STOP, _OTHER = range(5)
_FULL_STOPS = ".!?…。！？؟।"
_KINDS = np.zeros(0x110000, np.uint8)  # by code point, filled in as characters are met


class Grids(NamedTuple):
    """The units of some texts. Those of text t on grid g are from `first[t, g]`, and `size[t, g]` many."""

    first: np.ndarray
    size: np.ndarray
    start: np.ndarray
    end: np.ndarray


def grids_of(texts: Sequence[str], position: str) -> Grids:
    """The units' edges count in what `Settings.position` names, as those of the spans do."""
    kinds = _kinds("".join(texts))
    first_character = np.append(0, np.cumsum([len(text) for text in texts]))
    grids = Grids(*_units(kinds, first_character))
    if position == "tokens":
        for text, firsts, sizes in zip(texts, grids.first.tolist(), grids.size.tolist(), strict=True):
            starts, ends = np.array(tokenize(text), np.int32).reshape(-1, 2).T
            for grid in WORDS, SENTENCES, LINES:
                own = slice(firsts[grid], firsts[grid] + sizes[grid])
                grids.start[own] = ends.searchsorted(grids.start[own], "right")
                grids.end[own] = starts.searchsorted(grids.end[own])
    return grids


def _kinds(text: str) -> np.ndarray:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    for code in np.unique(codes[_KINDS.take(codes) == _UNKNOWN]).tolist():
        _KINDS[code] = _kind(chr(code))
    return _KINDS.take(codes)


def _kind(character: str) -> int:
    if character == "\n":
        return _NEW_LINE
    if character in _FULL_STOPS:
        return _FULL_STOP
    return _LETTER if character == "_" or unicodedata.category(character)[0] in "LNM" else _OTHER


@compiled
def _units(kinds: np.ndarray, first_character: np.ndarray) -> tuple[np.ndarray, ...]:
    """A sentence ends at a full stop or an empty line. Sentences and lines reach from a word to a word."""
    texts, most = len(first_character) - 1, len(kinds) // 2 + len(first_character)
    first, count = np.zeros((texts, len(GRIDS)), np.int64), np.zeros((texts, len(GRIDS)), np.int64)
    start, end = np.empty(3 * most, np.int32), np.empty(3 * most, np.int32)
    words, sentences, lines = 0, most, 2 * most
    for text in range(texts):
        first[text, WORDS], first[text, SENTENCES], first[text, LINES] = words, sentences, lines
        own, at, stops, new_lines = kinds[first_character[text] : first_character[text + 1]], 0, 1, 1
        while at < len(own):
            if own[at] != _LETTER:
                stops += own[at] == _FULL_STOP
                new_lines += own[at] == _NEW_LINE
                at += 1
                continue
            start[words], words = at, words + 1
            if stops or new_lines > 1:
                start[sentences], sentences = at, sentences + 1
            if new_lines:
                start[lines], lines = at, lines + 1
            while at < len(own) and own[at] == _LETTER:
                at += 1
            end[words - 1] = end[sentences - 1] = end[lines - 1] = at
            stops = new_lines = 0
        for grid, done in (WORDS, words), (SENTENCES, sentences), (LINES, lines):
            count[text, grid] = done - first[text, grid]
    return first, count, start, end


@compiled
def fitted(
    grids: Grids,
    document: np.ndarray,
    first_span: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coarsest grid that each submission keeps to, and each span's start and end in that grid's units.

    `document` has the number of each submission's text.
    """
    chosen, unit_start, unit_end = np.zeros(len(document), np.int64), start.copy(), end.copy()
    lows, highs = np.empty(len(start)), np.empty(len(start))
    for submission, text in enumerate(document):
        spans = range(first_span[submission], first_span[submission + 1])
        for grid in WORDS, SENTENCES, LINES:
            first, count, fitting = grids.first[text, grid], grids.size[text, grid], 0
            if not count or (chosen[submission] and count >= grids.size[text, chosen[submission]]):
                continue
            starts, ends = grids.start[first : first + count], grids.end[first : first + count]
            for span in spans:
                low, high = np.searchsorted(ends, start[span], "right"), np.searchsorted(starts, end[span])
                fitting += low < high and start[span] <= starts[low] and ends[high - 1] <= end[span]
                lows[span] = min(low, count - 1)
                highs[span] = max(high, lows[span] + 1)
            if fitting and fitting >= FITTING * len(spans):
                chosen[submission] = grid
                for span in spans:
                    unit_start[span], unit_end[span] = lows[span], highs[span]
            elif grid == WORDS:
                break
    return chosen, unit_start, unit_end
