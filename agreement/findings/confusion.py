"""Which categories, or which labels of one question, meet in the same case."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import scipy  # It loads `special` on first use, which most pages never come to.

from agreement.findings.advice import FALSE_ALARMS, FEWEST_CASES, MOST_OF_A_KIND
from agreement.findings.matrix import NOT_MARKED
from agreement.measures.pooling.adding import Additive

Pair = tuple[str, str]  # in sorted order

TIMES_EXPECTED = 1.5
TIMES_ON_A_SCALE = 2  # whose steps are never quite equal
LEAST_SHARE = 0.05  # of the cases with the rarer of the two


class Confusion(Additive):
    SUMS = ("cases", "cells", "uses", "shares", "differing", "met", "slips")

    def __init__(self) -> None:
        self.cases = 0
        self.cells = Counter[Pair]()  # cases, so that a cell's number is what its link opens
        self.uses = Counter[str]()  # cases in which anyone chose it
        self.shares: dict[str, float] = defaultdict(float)  # as in a tally for kappa
        self.differing: dict[Pair, float] = defaultdict(float)  # shares of all pairs of annotators
        self.met: dict[str, float] = defaultdict(float)  # choices that can be compared with another
        self.slips: dict[Pair, float] = defaultdict(float)  # one annotator against the rest counts 1

    def add(self, camps: dict[str, int], annotators: int, times: int = 1) -> None:
        """`camps` says how many chose what. The other annotators marked nothing."""
        voters = sum(camps.values())
        self.cases += times
        for key, count in camps.items():
            self.uses[key] += times
            self.shares[key] += times * count / annotators
            if voters > 1:
                self.met[key] += times * count
            if count > 1:
                self.cells[key, key] += times
            if voters < annotators:
                self.cells[NOT_MARKED, key] += times
        for pair in combinations(sorted(camps), 2):
            product = times * camps[pair[0]] * camps[pair[1]]
            self.cells[pair] += times
            self.differing[pair] += 2 * product / (annotators * (annotators - 1))
            self.slips[pair] += product / (voters - 1)

    def stored(self) -> list[tuple[str, str, int]]:
        return [(*pair, count) for pair, count in sorted(self.cells.items())]

    def confused(self, *, ordered: bool) -> Iterator[Pair]:
        """Pairs that meet more often than other pairs do, given how often each is chosen."""
        rest = set(combinations(sorted(self.met), 2))
        level = FALSE_ALARMS / max(1, len(rest))
        frequent = [
            pair
            for pair in self.slips
            if self.cells[pair] >= max(FEWEST_CASES, LEAST_SHARE * min(self.uses[key] for key in pair))
        ]
        frequent.sort(key=lambda pair: (-self.slips[pair], pair))
        sums = {}
        for _ in range(MOST_OF_A_KIND):
            for pair in frequent:
                # On a scale, near labels are confused more, so only pairs as near set the standard.
                reach = _steps(pair) if ordered else None
                if reach not in sums:
                    peers = [peer for peer in rest if reach is None or _steps(peer) <= reach]
                    sums[reach] = [sum(column) for column in zip(*map(self._terms, peers), strict=True)]
                if _stands_out(self._terms(pair), sums[reach], level, ordered):
                    break
            else:
                return
            yield pair
            frequent.remove(pair)
            rest.remove(pair)
            sums.clear()

    def _terms(self, pair: Pair) -> list[float]:
        """Its slips and cases; then its weight if slips favour frequent choices, and if they favour none."""
        one, other = (self.met[key] for key in pair)
        return [self.slips.get(pair, 0.0), self.cells[pair], one * other, one + other]


def _steps(pair: Pair) -> int:
    return abs(int(pair[0]) - int(pair[1]))


def _stands_out(own: list[float], everyone: list[float], level: float, ordered: bool) -> bool:
    # A slip on a scale goes to a neighbour, however rare that is.
    expected = max(0 if ordered else own[2] / everyone[2], own[3] / everyone[3])
    slips, others = own[0], max(0.0, everyone[0] - own[0])
    times = TIMES_ON_A_SCALE if ordered else TIMES_EXPECTED
    if expected >= 1 or slips / expected < times * others / (1 - expected):
        return False
    # A binomial test, in which the slips within one case count as one observation.
    scale = everyone[1] / everyone[0]
    return bool(scipy.special.betainc(min(slips * scale, own[1]), others * scale + 1, expected) < level)
