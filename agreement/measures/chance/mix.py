"""The `mix` chance model: submissions to texts of like length are dealt anew, and each is cut and swapped.

docs/measures.md describes the steps and gives their reasons.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agreement.measures.chance.cutting import by_parent, cut_and_swap
from agreement.measures.chance.grids import GRIDS, LINES, POSITIONS, SENTENCES, Grids, fitted
from agreement.measures.chance.shuffle import split_mix, uniform
from agreement.measures.solver.compiling import compiled
from agreement.measures.solver.problems import Problems
from agreement.measures.spans.units import counting

# A span that covers this much of its text amounts to a label.
NEARLY_WHOLE = 0.75
# By how much two texts' numbers of sentences may differ, where people mark whole sentences.
LIKE_COUNT = 1.03


class Source(NamedTuple):
    """The submissions that can be dealt, end to end."""

    first_submission: np.ndarray  # for each document, and one more
    length: np.ndarray  # for each document, on each grid
    grain: np.ndarray  # for each document, 1 if its positions are whole numbers and otherwise 0
    first_span: np.ndarray  # for each submission, and one more
    document: np.ndarray  # for each submission, as are the next two
    grid: np.ndarray
    is_label: np.ndarray
    start: np.ndarray  # for each span, as given
    end: np.ndarray
    unit_start: np.ndarray  # for each span, on its submission's grid
    unit_end: np.ndarray
    category: np.ndarray
    parent: np.ndarray  # its number within the submission, or negative


class Pools(NamedTuple):
    """The submissions that the samples of each of some documents are dealt from."""

    first: np.ndarray  # pool p has the submissions from first[p] to first[p + 1]
    submissions: np.ndarray
    target: np.ndarray  # for each pool, its own document
    keeps_labels: np.ndarray  # for each pool, whether a span that amounts to a label is dealt uncut

    def of_teams(self, annotator: np.ndarray, teams: Sequence[np.ndarray]) -> "Pools":
        """Pool p once for each row of `teams[p]`, with only the submissions of that row's annotators."""
        sizes, kept = [np.zeros(1, np.int64)], [self.submissions[:0]]
        for pool, rows in enumerate(teams):
            if len(rows):
                own = self.submissions[self.first[pool] : self.first[pool + 1]]
                is_member = (rows[:, :, None] == annotator[own]).any(axis=1)
                sizes.append(is_member.sum(axis=1))
                kept.append(own[is_member.nonzero()[1]])
        pools = np.repeat(np.arange(len(teams)), [len(rows) for rows in teams])
        first = np.concatenate(sizes).cumsum()
        return Pools(first, np.concatenate(kept), self.target[pools], self.keeps_labels[pools])


class Mixer:
    """Draws samples from the submissions of some documents."""

    def __init__(self, problems: Problems, first_span: np.ndarray, lengths: np.ndarray, grids: Grids) -> None:
        self.grids = grids
        documents, submissions = np.arange(len(lengths)), np.arange(len(first_span) - 1)
        document = np.repeat(documents, problems.annotators)
        submission = np.repeat(submissions, np.diff(first_span))
        of_span = document[submission]
        grid, unit_start, unit_end = fitted(grids, document, first_span, problems.start, problems.end)
        order, parent = by_parent(first_span, unit_start, unit_end)
        fractions = np.bincount(of_span, problems.start % 1 + problems.end % 1, len(lengths)) + lengths % 1
        cover = (problems.end - problems.start) / lengths[of_span]
        self.source = Source(
            np.searchsorted(document, np.arange(len(lengths) + 1)),
            np.column_stack([lengths, self.grids.size[:, 1:]]),
            (fractions == 0).astype(float),
            first_span,
            document,
            grid,
            np.bincount(submission, cover < NEARLY_WHOLE, len(submissions)) == 0,
            problems.start[order],
            problems.end[order],
            unit_start[order],
            unit_end[order],
            problems.category[order],
            parent - first_span[submission],
        )
        # The last row stays empty, for the -1 that fills up a pool.
        self._spans_by_grid = np.zeros((len(lengths) + 1, len(GRIDS)))
        np.add.at(self._spans_by_grid, (of_span, grid[submission]), 1)
        self._labels = np.bincount(of_span, cover >= NEARLY_WHOLE, len(lengths) + 1)

    def pools(self, pools: np.ndarray, targets: np.ndarray) -> Pools:
        """From a row of donors for each target, filled up with -1.

        Where people mark whole sentences or lines, a pool keeps only the texts that have as many.
        """
        spans = self._spans_by_grid[pools].sum(axis=1)
        grid = spans.argmax(axis=1)
        is_coarse = np.isin(grid, [SENTENCES, LINES])
        is_coarse &= self._labels[pools].sum(axis=1) < NEARLY_WHOLE * spans.sum(axis=1)
        theirs, own = self.source.length[pools, grid[:, None]], self.source.length[targets, grid][:, None]
        is_unlike = (theirs > own * LIKE_COUNT) | (own > theirs * LIKE_COUNT)
        pools = np.where(is_coarse[:, None] & is_unlike, -1, pools)
        documents, first = pools[pools >= 0], self.source.first_submission
        sizes, counts = np.diff(first)[documents], (pools >= 0).sum(axis=1)
        return Pools(
            np.append(0, np.cumsum(sizes)[np.cumsum(counts) - 1]),
            np.repeat(first[documents], sizes) + counting(sizes),
            targets,
            ~is_coarse & (counts > 1),
        )

    def draw(
        self, pools: Pools, which: np.ndarray, keys: np.ndarray, samples: np.ndarray, places: np.ndarray
    ) -> Problems:
        """Problem i is sample number `samples[i]` from the pool `which[i]`."""
        dealt = _deal(pools, which, keys, samples, places)
        offsets = np.append(0, np.cumsum(np.diff(self.source.first_span)[dealt])[np.cumsum(places) - 1])
        spans = _lay_out(self.source, self.grids, dealt, pools, which, keys, samples, places, offsets[-1])
        return Problems(offsets, places, *spans)


@compiled
def _deal(
    pools: Pools, which: np.ndarray, keys: np.ndarray, samples: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """The submission in each place of each problem. No problem gets the same one twice."""
    dealt, deck, done = np.empty(places.sum(), np.int64), np.empty(len(pools.submissions), np.int64), 0
    for problem, pool in enumerate(which):
        size, state = pools.first[pool + 1] - pools.first[pool], split_mix(keys[problem], samples[problem])
        for card in range(size):
            deck[card] = pools.submissions[np.uint64(pools.first[pool] + card)]
        for place in range(places[problem]):
            drawn = place + int(uniform(state, place) * (size - place))
            dealt[done], deck[drawn] = deck[drawn], deck[place]
            done += 1
    return dealt


@compiled
def _lay_out(
    source: Source,
    grids: Grids,
    dealt: np.ndarray,
    pools: Pools,
    which: np.ndarray,
    keys: np.ndarray,
    samples: np.ndarray,
    places: np.ndarray,
    total: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The start, end, category and place of every span of the dealt submissions."""
    starts, ends = np.empty(total), np.empty(total)
    category, owner = np.empty(total, np.int64), np.empty(total, np.int64)
    # Each submission is moved in these. Slices of the results would cost more than the moving.
    start, end, parent, scratch = (
        np.empty(total),
        np.empty(total),
        np.empty(total, np.int64),
        np.empty(2 * total),
    )
    slot = done = 0
    for problem, pool in enumerate(which):
        target = pools.target[pool]
        for place in range(places[problem]):
            submission, slot = dealt[slot], slot + 1
            low, high = source.first_span[submission], source.first_span[submission + 1]
            if low == high:
                continue
            document, grid = source.document[submission], source.grid[submission]
            stays = source.is_label[submission] and pools.keeps_labels[pool]
            if stays or not source.length[target, grid]:
                grid = POSITIONS
            for span in range(low, high):
                start[span - low] = source.unit_start[span] if grid else source.start[span]
                end[span - low] = source.unit_end[span] if grid else source.end[span]
                parent[span - low] = source.parent[span]
            length, grain = source.length[document, grid], 1.0 if grid else source.grain[document]
            if not stays and grid == source.grid[submission]:
                # Dealing used the random numbers below `places`.
                state = split_mix(split_mix(keys[problem], samples[problem]), places[problem] + place)
                cut_and_swap(start, end, parent, high - low, scratch, length, grain, state)
            room, first = source.length[target, grid], grids.first[target, grid]
            is_whole = grid > 0 or source.grain[target] > 0
            for span in range(high - low):
                left, right = _stretched(start[span], end[span], room / length, room, is_whole)
                starts[done] = grids.start[first + int(left)] if grid else left
                ends[done] = grids.end[first + int(right) - 1] if grid else right
                category[done], owner[done] = source.category[low + span], place
                done += 1
    return starts, ends, category, owner


@compiled
def _stretched(start: float, end: float, scale: float, room: float, is_whole: bool) -> tuple[float, float]:
    """A span on a text that is `scale` times as long. Whole positions stay whole, as an annotator's are."""
    if not is_whole:
        return start * scale, end * scale
    if start == end:
        return np.rint(start * scale), np.rint(start * scale)
    length = max(1.0, np.rint((end - start) * scale))
    left = min(max(0.0, np.floor((start + end) / 2 * scale - length / 2 + 0.5)), room - length)
    return left, left + length
