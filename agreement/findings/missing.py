"""Advice for a round in which annotators often do not mark the same passages at all."""

from collections import Counter
from collections.abc import Iterator

from agreement.findings.advice import Advice
from agreement.findings.coverage import FEW_PASSAGES
from agreement.findings.matrix import NOT_MARKED
from agreement.findings.sources import Sources
from agreement.measures.pooling.adding import Additive
from common.filters import counted

OFTEN = 0.3
NAMED = 2


class Missing(Additive):
    """By category, over each span and each other annotator of its document."""

    SUMS = ("chances", "misses")

    def __init__(self) -> None:
        self.chances, self.misses = Counter[str](), Counter[str]()

    def add(self, camps: dict[str, int], annotators: int) -> None:
        absent = annotators - sum(camps.values())
        for key, count in camps.items():
            self.chances[key] += count * (annotators - 1)
            self.misses[key] += count * absent

    def advice(
        self, sources: Sources, cells: dict[tuple[str, str], int], names: dict[str, str]
    ) -> Iterator[Advice]:
        cases = sources.cases["missed"]
        if cases < FEW_PASSAGES or (rate := self.misses.total() / self.chances.total()) < OFTEN:
            return
        worst = [key for key, count in self.misses.most_common(NAMED) if count]
        stake = sources.costs["missed"] / (sum(sources.costs.values()) or 1)
        rates = ", then ".join(
            f"“{names[key]}” (missed {self.misses[key] / self.chances[key]:.0%} of the time)" for key in worst
        )
        yield Advice(
            kind="missed",
            title="Annotators do not agree on what to mark",
            text=f"Where one marks a passage, another leaves it unmarked {rate:.0%} of the time. That causes "
            f"{stake:.0%} of the disagreement. The largest part comes from {rates}.",
            action="Say in the guideline when a passage is to be marked, with examples that just qualify and "
            "examples that just fail to.",
            stake=stake,
            facts={"rate": rate, "names": [names[key] for key in worst]},
            links=[(f"See the {counted(cases, 'case')}", {"kind": "missed"})]
            + [
                (f"The {cells[NOT_MARKED, key]:,} of “{names[key]}”", {"kind": "missed", "category": key})
                for key in worst
            ],
        )
