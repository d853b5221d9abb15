"""Advice on chains that some annotators merge and others split, and on their mentions."""

from collections.abc import Iterator, Mapping
from itertools import permutations

from agreement.findings.advice import FEWEST_CASES, Advice
from agreement.findings.coverage import FEW_PASSAGES
from agreement.findings.habits import Habits
from agreement.findings.listed import Listed
from agreement.measures.pooling.adding import Additive
from agreement.measures.shapes import ChainCounts, Figures
from agreement.structure.families import CHAINS
from common.filters import counted, percent
from curation.cases.case import ChainCase
from curation.cases.votes import Partition

NOTABLE = 0.2  # of the groups, or of the mentions
MOST_OPTIONS = 12  # that are set against each other
FACTS = {"task": CHAINS.key}


class Chains(Additive):
    SUMS = ("habits", "groups", "disputed", "merged")

    def __init__(self) -> None:
        self.habits = Habits(CHAINS)
        self.groups = self.disputed = self.merged = 0

    def add(self, row: Listed, case: ChainCase, people: Mapping[int, str]) -> None:
        if len(case.votes) < 2:
            return
        self.groups += 1
        self.disputed += row.differs_in_category
        self.merged += any(_merges(*pair) for pair in permutations(case.options[:MOST_OPTIONS], 2))
        common = set.intersection(*({own for chain in said for own in chain} for said in case.options))
        self.habits.add(
            {
                people[member]: len(common) - sum(not common.isdisjoint(chain) for chain in said)
                for member, said in case.votes
            }
        )

    def advice(self, figures: Figures) -> Iterator[Advice]:
        if (score := figures["measures"][CHAINS.key]["value"]) is None or score == 1:
            return
        counts = figures["structure"]["chains"]
        # Roughly, a mention without a match takes its share from each score.
        unmatched = min(1.0, (1 - counts["matched"] / counts["mentions"]) / (1 - score))
        yield from _from_mentions(counts, unmatched)
        for item in self.habits.advice():
            item.stake *= 1 - unmatched
            yield item
        if self.disputed >= max(FEWEST_CASES, NOTABLE * self.groups):
            yield self._on_merging(1 - unmatched)

    def _on_merging(self, stake: float) -> Advice:
        whole = f" In {self.merged:,} of them, one annotator's chain holds two whole chains of another's."
        is_mostly_whole = 2 * self.merged >= self.disputed
        return Advice(
            kind="merged_chains",
            title="Some merge chains that others split"
            if is_mostly_whole
            else "Some link mentions that others keep apart",
            text=f"In {self.disputed:,} of {counted(self.groups, 'group')} of linked mentions, some join "
            f"what others keep apart.{whole * bool(self.merged)}",
            action="Say in the next version when two mentions are the same thing: a group and its members, "
            "a role and who holds it, or things spoken of in general. Give examples.",
            stake=max(stake, 0.01),
            facts=FACTS | {"cases": self.disputed, "merged": self.merged},
            links=[(f"See the {counted(self.disputed, 'case')}", dict(CHAINS.cases))],
        )


def _merges(one: Partition, other: Partition) -> bool:
    """Whether a chain of the one holds two chains of the other, neither of them a lone mention."""
    place = {mention: number for number, chain in enumerate(one) for mention in chain}
    homes = [{place.get(mention) for mention in chain} for chain in other if len(chain) > 1]
    whole = [home.pop() for home in homes if len(home) == 1 and None not in home]
    return len(set(whole)) < len(whole)


def _from_mentions(counts: ChainCounts, stake: float) -> Iterator[Advice]:
    rate = 1 - counts["matched"] / counts["mentions"]
    if counts["mentions"] >= FEW_PASSAGES and rate >= NOTABLE:
        yield Advice(
            kind="spans_first",
            title="Chains differ because their mentions do",
            text=f"{percent(rate)} of the mentions have no match in the other annotator's work, and each of "
            "those lowers the scores however it is linked.",
            action="Say in the next version what is a mention, and whether a lone one is marked. Or settle "
            "the mentions first, and give them to a round that only links.",
            stake=stake,
            facts=FACTS | {"rate": rate},
            links=[("See the cases about spans", {"kind": "missed"})],
        )
