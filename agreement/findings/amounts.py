"""Advice on annotators who mark far less, or far more, than the others do on the same documents."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from statistics import median
from typing import Any

from agreement.findings.advice import Advice, listed
from agreement.findings.outliers import MOST_LINKS
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.summary import Summary
from common.filters import counted

TIMES = 4
FEWEST_SPANS = 12  # in the larger of the two amounts


class Amounts(Additive):
    """Each annotator's number of spans, and the median of the others' on the same documents."""

    SUMS = ("own", "usual")

    def __init__(self) -> None:
        self.own, self.usual = Counter[str](), Counter[str]()

    def add(self, summary: Summary) -> None:
        marked = summary["marked"]
        for index, name in enumerate(summary["annotators"] if len(marked) > 2 else []):
            self.own[name] += marked[index]
            self.usual[name] += round(median(marked[:index] + marked[index + 1 :]))


def amount_advice(amounts: Amounts, named: Collection[str]) -> Iterator[Advice]:
    """One text is enough to show this. Those whom other advice has `named` are left out."""
    own, usual = amounts.own, amounts.usual
    gaps = {
        name: abs(own[name] - usual[name])
        for name in sorted(own.keys() - set(named))
        if max(own[name], usual[name]) >= max(FEWEST_SPANS, TIMES * min(own[name], usual[name]))
    }
    if not (names := sorted(gaps, key=lambda name: -gaps[name])):
        return
    facts = {"question": None, "names": names, "own": own[names[0]], "usual": usual[names[0]]}
    yield Advice(
        kind="annotator",
        **amount_words(names, facts),
        stake=min(1.0, 2 * sum(gaps.values()) / sum(own.values())),
        facts=facts,
        links=[(f"Cases of {name}", {"dissenter": name}) for name in names[:MOST_LINKS]],
    )


def amount_words(names: list[str], facts: Mapping[str, Any]) -> dict[str, Any]:
    """Apart from the rule, so that they can be said again with pseudonyms."""
    (first, *others), own, usual = names, facts["own"], facts["usual"]
    return {
        "title": f"{first} marks far {'less' if own < usual else 'more'} than the rest",
        "text": f"{first} marked {counted(own, 'span')} where the others typically marked {usual:,}."
        + (f" The amounts of {listed(others)} stand out too." if others else ""),
        "action": "Ask whether they finished, and how they read the guideline.",
    }
