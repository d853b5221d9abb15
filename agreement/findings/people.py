"""Annotators who disagree with the others far more than the others do among themselves."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import scipy  # It loads `special` on first use, which most pages never come to.

from agreement.findings.advice import FALSE_ALARMS
from agreement.measures.pooling.adding import Additive
from common.counting import counts_of

TIMES_OTHERS = 1.5
LEAST_GAP = 0.05
BETS = (0.5, 1.5, 4.0)  # how sharply the evidence reacts to one passage; the test averages over them

Choices = dict[str, str]  # in one case, by annotator


@dataclass(slots=True)
class Record(Additive):
    """One annotator's sums over their cases."""

    SUMS = ("cases", "own", "others", "excess", "evidence")

    cases: float = 0
    own: float = 0  # the share of the others who chose otherwise
    others: float = 0  # the share of the pairs of others who differ
    excess: float = 0  # the part of the round's disagreement that is theirs beyond the others'
    evidence: list[float] = field(default_factory=lambda: [0.0] * len(BETS))

    @property
    def is_far(self) -> bool:
        return self.own >= max(TIMES_OTHERS * self.others, self.others + LEAST_GAP * self.cases)


class People(Additive):
    """On spans, or on one question. A span's boundaries do not count here."""

    SUMS = ("disagreement", "in_groups", "in_pairs", "leanings")

    def __init__(self) -> None:
        self.disagreement = 0.0
        self.in_groups: dict[str, Record] = defaultdict(Record)
        self.in_pairs: dict[str, Record] = defaultdict(Record)
        # How much more often than those beside them each annotator made each choice.
        self.leanings: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def add(self, cases: list[Choices], times: int = 1) -> None:
        """The cases of a short document or of one stretch of a long one, which are not independent."""
        members, size = list(cases[0]), len(cases[0])
        against = dict.fromkeys(members, 0)
        for choices in cases:
            if len(set(choices.values())) > 1:
                self._add_disputed(choices, against, times)
        differing = sum(against.values()) / 2
        self.disagreement += times * differing / (size * (size - 1) / 2)
        if size == 2:
            for member in members:
                self.in_pairs[member].cases += times
                self.in_pairs[member].own += times * differing / len(cases)
            return
        for member in members:
            record, own = self.in_groups[member], against[member] / (size - 1)
            others = (differing - against[member]) / ((size - 1) * (size - 2) / 2)
            record.cases += times * len(cases)
            record.own += times * own
            record.others += times * others
            record.excess += times * (own - others) * 2 / size
        if differing:
            self._weigh(against, (size - 1) * math.sqrt(len(cases)), times)

    def outliers(self) -> list[tuple[str, Record]]:
        """The one who accounts for most disagreement first."""
        needed = math.log(max(1, len(self.in_groups) + len(self.in_pairs)) / FALSE_ALARMS)
        found = self._odd_in_pairs(needed) | {
            member: record
            for member, record in self.in_groups.items()
            if record.is_far and max(record.evidence) - math.log(len(BETS)) > needed
        }
        return sorted(found.items(), key=lambda entry: (-entry[1].excess, entry[0]))

    def _add_disputed(self, choices: Choices, against: dict[str, int], times: int) -> None:
        camps, others = counts_of(choices.values()), len(choices) - 1
        for member, own in choices.items():
            against[member] += len(choices) - camps[own]
            leaning = self.leanings[member]
            for choice, count in camps.items():
                leaning[choice] += times * (1 - (count - 1) / others if choice == own else -count / others)

    def _weigh(self, against: dict[str, int], unit: float, times: int) -> None:
        """If annotators are alike, any of them could have had any of these scores.

        Each factor then has a mean of 1, so their product exceeds x with a chance of at most 1/x. That holds
        for a worker with five documents as for one with thousands, however hard their documents are.
        """
        most = max(against.values())
        for member, gains in zip(
            against, _evidence(tuple([n - most for n in against.values()]), unit), strict=True
        ):
            evidence = self.in_groups[member].evidence
            for index, gain in enumerate(gains):
                evidence[index] += times * gain

    def _odd_in_pairs(self, needed: float) -> dict[str, Record]:
        """Two cannot outvote each other, so each is set against the pairs that they were not part of."""
        cases = sum(record.cases for record in self.in_pairs.values()) / 2
        total = sum(record.own for record in self.in_pairs.values()) / 2
        found = {}
        for member, record in self.in_pairs.items():
            if record.cases < cases:
                record.others = max(0.0, total - record.own) / (cases - record.cases) * record.cases
                record.excess = record.own - record.others
                own, usual = record.own / record.cases, total / cases
                # Hoeffding's bound on the mean of so many documents drawn at random.
                surprise = record.cases * (
                    scipy.special.rel_entr(own, usual) + scipy.special.rel_entr(1 - own, 1 - usual)
                )
                if record.is_far and surprise > needed:
                    found[member] = record
        return found


@lru_cache(1024)
def _evidence(behind: tuple[int, ...], unit: float) -> list[tuple[float, ...]]:
    """For each annotator, the logarithm of each bet's factor."""
    by_bet = []
    for bet in BETS:
        scores = [bet * count / unit for count in behind]
        mean = math.log(sum(map(math.exp, scores)) / len(scores))
        by_bet.append([score - mean for score in scores])
    return list(zip(*by_bet, strict=True))
