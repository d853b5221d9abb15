"""Warnings that agreement rests on little, and advice on what nobody uses."""

from collections import Counter
from collections.abc import Iterator

from agreement.findings.advice import Advice, about, listed, of_question
from agreement.findings.confusion import Confusion
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.summary import Summary
from agreement.measures.shapes import (
    Measures,
)
from agreement.measures.structures.evidently_given import SAME_SPANS
from common.filters import counted, figure
from guidelines.scheme import Question

HIGH = 0.6
FEW_PASSAGES = 20
FEW_DOCUMENTS = 0.05
FEW_TOKENS = 0.01
DOMINANT = 0.9
ENOUGH_CHOICES = 20  # before something counts as unused


class Coverage(Additive):
    """How much was marked in the documents that are compared."""

    SUMS = ("compared", "with_spans", "tokens", "marked")

    def __init__(self) -> None:
        self.compared = self.with_spans = self.tokens = self.marked = 0

    def add(self, summary: Summary) -> None:
        if len(summary["annotators"]) > 1:
            self.compared += 1
            self.with_spans += bool(summary["spans"])
            self.tokens += sum(tally["tokens"] for tally in summary["tokens"])
            self.marked += sum(tally["marked"]["items"] for tally in summary["tokens"])


def little_marked(coverage: Coverage, passages: int, measures: Measures) -> Iterator[Advice]:
    compared, documents = coverage.compared, coverage.with_spans
    tokens, marked = coverage.tokens, coverage.marked
    if not compared or (passages and not is_high(measures)):
        return
    action = "Add documents that have more to mark before you rely on these figures."
    if not passages:
        text = "Nobody marked anything, so the annotators agree only that there is nothing to mark."
    elif passages < FEW_PASSAGES or documents < FEW_DOCUMENTS * compared:
        text = (
            f"The figures for spans come from {counted(passages, 'passage')}, in {documents:,} of "
            f"{counted(compared, 'document')}."
        )
    elif marked < FEW_TOKENS * tokens and (measures["fleiss_kappa_tokens"]["value"] or 0) >= HIGH:
        text = (
            f"Only {marked:,} of {counted(tokens, 'word')} were marked by anyone, and kappa on tokens counts "
            f"all the others as agreement. It is {figure(measures['fleiss_kappa_tokens']['value'])}; on the "
            f"marked words alone it is {figure(measures['fleiss_kappa_marked_tokens']['value'])}."
        )
        action = "Go by gamma, which looks only at what was marked."
    else:
        return
    yield Advice(
        kind="warning",
        title="The agreement rests on almost nothing being marked",
        text=text,
        action=action,
        links=[("See what was marked", {"kind": "all"})] if passages else [],
    )


def same_spans() -> Advice:
    return Advice(
        kind="warning",
        title="The spans were evidently given",
        text=SAME_SPANS,
        action="To measure the marking of spans, open a round in which people mark them by themselves.",
    )


def one_choice(confusion: Confusion, question: Question | None, names: dict[str, str]) -> Iterator[Advice]:
    if len(names) < 2 or not confusion.cases:
        return
    key = max(confusion.shares, key=confusion.shares.__getitem__)
    if (share := confusion.shares[key] / sum(confusion.shares.values())) < DOMINANT:
        return
    if question:
        agreed = 1 - sum(confusion.differing.values()) / confusion.cases
        by_chance = sum((part / confusion.cases) ** 2 for part in confusion.shares.values())
        text = (
            f"{share:.0%} of the answers are “{names[key]}”. Two annotators agree {agreed:.0%} of the time, "
            f"but chance alone would give {by_chance:.0%}."
        )
    else:
        text = f"{share:.0%} of the spans are “{names[key]}”, so the figures say little about the others."
    one, many = ("label", "labels") if question else ("category", "categories")
    yield Advice(
        kind="warning",
        title=f"The agreement{of_question(question)} rests on one {one}",
        text=text,
        action=f"Add documents in which the other {many} are likely.",
        facts={"question": question and question.id, "names": [names[key]]},
        links=[("See the cases", about(question, kind="all", category=key))],
    )


def unused(used: Counter[str], total: int, question: Question | None, names: list[str]) -> Iterator[Advice]:
    """`total` counts the spans or answers of all submissions, also those that are compared with none."""
    if total < ENOUGH_CHOICES or not (idle := [name for name in names if not used[name]]):
        return
    it = "it" if len(idle) == 1 else "them"
    yield Advice(
        kind="unused",
        title=f"Nobody used {listed(idle)}{of_question(question)}",
        text=f"None of the {counted(total, 'answer' if question else 'span')} in this round has {it}, "
        f"so the report cannot tell whether annotators would agree on {it}.",
        action=f"Add documents that call for {it} and an example to the guideline, or retire {it}.",
        facts={"question": question and question.id, "names": idle},
    )


def is_high(measures: Measures) -> bool:
    return any((measures[name]["value"] or 0) >= HIGH for name in ("gamma", "fleiss_kappa_tokens"))
