"""When some work is likely to be done, from the times at which the recent work was handed in."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

DAY = timedelta(days=1)
MOST_DAYS, FEWEST_DAYS = 14, 3
FEWEST_SUBMISSIONS = 10
# Before there are whole days to count, the time so far is cut into blocks. Nobody knows yet how long
# people rest, so such a forecast reaches only as far ahead as the work reaches back.
BLOCKS = 6
FURTHEST = timedelta(days=730)


class Finish(NamedTuple):
    earliest: datetime
    latest: datetime


def likely_finish(
    recent: Sequence[datetime] | Counter[datetime], began: datetime, left: int, now: datetime
) -> Finish | None:
    """An 80% prediction interval, or None if the work is too little or too uneven to give one.

    With a mean of m a block and a deviation of s over n blocks, the work of the next T blocks is
    mT ± t s √(T + T²/n). The ends of the range are the two T at which that equals what is left.
    """
    days = min(MOST_DAYS, (now - began) // DAY)
    blocks, step = (days, DAY) if days >= FEWEST_DAYS else (BLOCKS, (now - began) / BLOCKS)
    if step <= timedelta(0):
        return None
    by_block = Counter[int]()
    for time, count in Counter(recent).items():
        by_block[(now - time) // step] += count
    counts = [by_block[block] for block in range(blocks)]
    if sum(counts) < FEWEST_SUBMISSIONS:
        return None
    mean = fmean(counts)
    spread = _student(blocks - 1) ** 2 * max(variance(counts), mean)
    square, linear = mean**2 - spread / blocks, 2 * left * mean + spread
    if square <= 0:  # For all that is known, the pace could be nothing.
        return None
    root = sqrt(linear**2 - 4 * square * left**2)
    earliest, latest = (linear - root) / (2 * square), (linear + root) / (2 * square)
    if latest > (FURTHEST / DAY if days >= FEWEST_DAYS else BLOCKS):
        return None
    return Finish(now + earliest * step, now + latest * step)


def _student(freedom: int) -> float:
    """The 90th percentile of Student's t, to within 0.01. SciPy is too slow to load for a page."""
    return 1.2816 + 0.85 / freedom + 0.7 / freedom**2
