"""Annotators who choose a label of a set more readily than the others do, or who give higher numbers.

Unlike the rule for an odd annotator, these work in a team of two.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from agreement.findings.advice import (
    MOST_OF_A_KIND,
    Advice,
    about,
    is_beyond_chance,
    listed,
    of_question,
)
from agreement.measures.pooling.adding import Additive
from common.filters import percent
from guidelines.scheme import Question

TIMES_AS_OFTEN = 1.5
LEAST_PART = 0.25  # of the differences from the others that must be left over when the rest cancel out


@dataclass(slots=True)
class Lean(Additive):
    """One annotator's sums over their documents, beside the mean of the others there."""

    SUMS = ("documents", "own", "others", "distance", "squares", "by_chance")

    documents: int = 0
    own: float = 0.0
    others: float = 0.0
    distance: float = 0.0
    squares: float = 0.0
    by_chance: float = 0.0  # the variance of `gap` if the answers had been handed out at random

    @property
    def gap(self) -> float:
        return self.own - self.others

    def is_clear(self, tests: int) -> bool:
        # Either variance alone is too small in a crowd, or after few disagreements.
        variance = max(self.squares, self.by_chance)
        is_large = abs(self.gap) >= LEAST_PART * self.distance
        return is_large and is_beyond_chance(abs(self.gap), variance, 2 * tests)


Leans = dict[str, Lean]  # by annotator


def add_leans(leans: Leans, item: Mapping[str, float], times: int) -> None:
    size, total = len(item), sum(item.values())
    spread = sum((value - total / size) ** 2 for value in item.values()) * size / (size - 1) ** 2
    for name, value in item.items():
        lean, others = leans[name], (total - value) / (size - 1)
        lean.documents += times
        lean.own += times * value
        lean.others += times * others
        lean.distance += times * abs(value - others)
        lean.squares += times * (value - others) ** 2
        lean.by_chance += times * spread


def _strongest(leans: Leans, tests: int) -> tuple[str, Lean] | None:
    """One annotator's lean makes the others seem to lean the opposite way, so only one is named."""
    clear = [(name, lean) for name, lean in sorted(leans.items()) if lean.is_clear(tests * len(leans))]
    return max(clear, key=lambda own: (round(abs(own[1].gap), 6), own[1].gap), default=None)


def label_leanings(
    by_label: Mapping[str, Leans], documents: Mapping[str, int], question: Question
) -> Iterator[Advice]:
    """An item of advice for each annotator and direction, with all the labels that it holds for.

    A label's leans cover only the documents on which someone chose it. `documents` counts all of each one's.
    """
    found: dict[tuple[str, bool], Leans] = defaultdict(dict)
    distance = 0.0
    for label in filter(by_label.__contains__, question.labels):
        leans = {
            name: replace(by_label[label].get(name) or Lean(), documents=count)
            for name, count in documents.items()
        }
        distance += sum(lean.distance for lean in leans.values())
        if strongest := _strongest(leans, len(by_label)):
            name, lean = strongest
            if max(lean.own, lean.others) >= TIMES_AS_OFTEN * min(lean.own, lean.others):
                found[name, lean.gap > 0][label] = lean
    gaps = {key: sum(abs(lean.gap) for lean in own.values()) for key, own in found.items()}
    for name, is_more in sorted(gaps, key=lambda key: -gaps[key])[:MOST_OF_A_KIND]:
        leans = found[name, is_more]
        labels = sorted(leans, key=lambda label: -abs(leans[label].gap))
        first = leans[labels[0]]
        facts = {
            "does": f"chooses {listed(labels, 3)} {'more' if is_more else 'less'} often than the others",
            "detail": f"chose “{labels[0]}” on {percent(first.own / first.documents)} of their documents, "
            f"and the others on {percent(first.others / first.documents)} of the same ones",
        }
        links = [
            (f"See “{label}”", about(question, category=str(question.labels.index(label))))
            for label in labels[:MOST_OF_A_KIND]
        ]
        action = "Say in the guideline how much it takes for a label to apply, with an example on each side."
        yield _advice(name, question, facts, action, 2 * gaps[name, is_more] / distance, links)


def number_leanings(leans: Leans, question: Question) -> Iterator[Advice]:
    if strongest := _strongest(leans, 1):
        name, lean = strongest
        # The means are given closely enough to show two digits of the gap between them.
        digits = max(0, 1 - math.floor(math.log10(abs(lean.gap) / lean.documents)))
        own, others = (f"{total / lean.documents:,.{digits}f}" for total in (lean.own, lean.others))
        facts = {
            "does": f"gives {'higher' if lean.gap > 0 else 'lower'} numbers than the others",
            "detail": f"answered {own} on average, and the others {others} on the same documents",
        }
        stake = 2 * abs(lean.gap) / sum(each.distance for each in leans.values())
        action = "Say in the guideline exactly what counts, and work one example through."
        yield _advice(name, question, facts, action, stake, [("See the cases", about(question))])


def _advice(
    name: str, question: Question, facts: dict[str, Any], action: str, stake: float, links: list[Any]
) -> Advice:
    facts |= {"question": question.id, "names": [name]}
    facts["does"] += of_question(question)
    words = leaning_words(name, facts)
    return Advice(kind="leaning", **words, action=action, stake=min(1.0, stake), facts=facts, links=links)


def leaning_words(name: str, facts: Mapping[str, Any]) -> dict[str, Any]:
    """The parts of the advice that name the annotator, which a report with pseudonyms writes anew."""
    return {"title": f"{name} {facts['does']}", "text": f"{name} {facts['detail']}."}
