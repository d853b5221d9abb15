"""Disagreement on a question that decides whether later ones are asked costs those their answers too."""

from collections import Counter
from collections.abc import Iterator, Sequence

from agreement.findings.advice import FEWEST_CASES, Advice, Item, about, listed
from agreement.measures.pooling.adding import Additive
from common.filters import counted
from guidelines.conditions import holds
from guidelines.scheme import Question

LEAST_SHARE = 1 / 3  # of the documents on which anyone was asked


class Gates(Additive):
    """By later question, the documents on which anyone was asked it, and those on which only some were."""

    SUMS = ("asked", "split")

    def __init__(self, question: Question, questions: Sequence[Question]) -> None:
        self.rules = {
            later.name: rule
            for later in questions
            if (rule := later.shown_if) and rule.question == question.id
        }
        self.asked, self.split = Counter[str](), Counter[str]()

    def add(self, item: Item, times: int) -> None:
        for name, rule in self.rules.items():
            seen = {holds(rule, answer) for answer in item.values()}
            self.asked[name] += times * (True in seen)
            self.split[name] += times * (len(seen) > 1)


def gate_advice(gates: Gates, question: Question) -> Iterator[Advice]:
    costs = {
        name: (gates.split[name], gates.asked[name])
        for name in gates.rules
        if gates.split[name] >= max(FEWEST_CASES, LEAST_SHARE * gates.asked[name])
    }
    if costs:
        first = max(costs, key=costs.__getitem__)
        split, asked = costs[first]
        yield Advice(
            kind="condition",
            title=f"Settle “{question.name}” before {listed(costs, 3)}",
            text=f"On {split:,} of the {counted(asked, 'document')} where anyone was asked “{first}”, others "
            f"were not, because they answered “{question.name}” differently. The figures for “{first}” "
            "leave those annotators out, so they describe the clear cases.",
            action=f"Say in the guideline where the line falls for “{question.name}”, with examples.",
            stake=split / asked,
            facts={"question": question.id, "names": list(costs), "cases": split},
            links=[("See the cases", about(question))],
        )
