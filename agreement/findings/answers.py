"""Tallies the answers to one question, and applies the rules that suit its kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from agreement.findings import coverage
from agreement.findings.advice import Advice, Item
from agreement.findings.confusion import Confusion
from agreement.findings.far_off import far_off_advice
from agreement.findings.gates import Gates, gate_advice
from agreement.findings.leanings import Lean, Leans, add_leans, label_leanings, number_leanings
from agreement.findings.matrix import label_names
from agreement.findings.merging import confusion_advice, merged_kappa
from agreement.findings.outliers import outlier_advice
from agreement.findings.people import People
from agreement.findings.swaps import Swaps, swap_advice
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.summary import Summary
from guidelines.kinds import frozen
from guidelines.scheme import Question


def items_of(summaries: Iterable[Summary], question: Question) -> Iterator[Item]:
    for summary in summaries:
        if answers := summary["answers"].get(question.name):
            said = zip(summary["annotators"], answers, strict=True)
            yield {name: frozen(answer) for name, answer in said if answer is not None}


def _patterns(items: Iterable[Item]) -> list[tuple[Item, int]]:
    """Most documents have one of a few patterns of answers. Each is given once, with its count."""
    return [(dict(own), times) for own, times in Counter(tuple(item.items()) for item in items).items()]


class _OnLabels(Additive):
    SUMS: ClassVar[tuple[str, ...]] = ("gates", "people", "used", "answers")

    def __init__(self, question: Question, questions: Sequence[Question]) -> None:
        self.question, self.gates, self.people = question, Gates(question, questions), People()
        self.used, self.answers = Counter[str](), 0

    def _unused(self) -> Iterator[Advice]:
        return coverage.unused(self.used, self.answers, self.question, self.question.labels)


class OnChoices(_OnLabels):
    SUMS = (*_OnLabels.SUMS, "confusion")

    def __init__(self, question: Question, questions: Sequence[Question]) -> None:
        super().__init__(question, questions)
        self.confusion, self.names = Confusion(), label_names(question)

    def add(self, items: Iterable[Item]) -> None:
        keys = {label: key for key, label in self.names.items()}
        for item, times in _patterns(items):
            self.answers += times * len(item)
            for label in item.values():
                self.used[label] += times
            if len(item) > 1:
                choices = {name: keys[label] for name, label in item.items()}
                self.gates.add(item, times)
                self.confusion.add(Counter(choices.values()), len(choices), times)
                self.people.add([choices], times)

    def advice(self) -> Iterator[Advice]:
        question, confusion = self.question, self.confusion
        yield from gate_advice(self.gates, question)
        yield from coverage.one_choice(confusion, question, self.names)
        for pair in confusion.confused(ordered=question.ordered):
            both = [name for key, name in self.names.items() if key in pair]
            stake, merged = (
                confusion.differing[pair] / self.people.disagreement,
                merged_kappa(confusion, pair),
            )
            yield confusion_advice(question, pair, both, confusion.cells[pair], merged, stake)
        yield from outlier_advice(self.people, question, self.names)
        yield from self._unused()


class OnSets(_OnLabels):
    SUMS = (*_OnLabels.SUMS, "swaps", "documents", "leans")

    def __init__(self, question: Question, questions: Sequence[Question]) -> None:
        super().__init__(question, questions)
        self.swaps, self.documents = Swaps(), Counter[str]()
        self.leans: dict[str, Leans] = defaultdict(lambda: defaultdict(Lean))  # by label

    def add(self, items: Iterable[Item]) -> None:
        camps, chosen = list[Item](), Counter[tuple[str, tuple[str, ...], frozenset[str]]]()
        for item in items:
            self.answers += len(item)
            choosers = defaultdict(set)
            for name, labels in item.items():
                for label in labels:
                    self.used[label] += 1
                    choosers[label].add(name)
            if len(team := tuple(item)) > 1:
                self.gates.add(item, 1)
                self.swaps.add(choosers, len(team))
                chosen.update((label, team, frozenset(names)) for label, names in choosers.items())
                # Only who agrees with whom matters for an odd annotator.
                sets = list(item.values())
                camps.append({name: str(sets.index(labels)) for name, labels in item.items()})
        for (label, team, names), times in chosen.items():
            add_leans(self.leans[label], {name: name in names for name in team}, times)
        for choices, times in _patterns(camps):
            self.people.add([choices], times)
            self.documents.update(dict.fromkeys(choices, times))

    def advice(self) -> Iterator[Advice]:
        yield from gate_advice(self.gates, self.question)
        leanings = list(label_leanings(self.leans, self.documents, self.question))
        yield from leanings
        yield from swap_advice(self.swaps, self.question)
        named = {name for advice in leanings for name in advice.facts["names"]}
        outliers = outlier_advice(self.people, self.question, {})
        yield from (own for own in outliers if not named >= set(own.facts["names"]))
        yield from self._unused()


class OnNumbers(Additive):
    SUMS = ("leans", "disputes")

    def __init__(self, question: Question, questions: Sequence[Question]) -> None:
        self.question, self.disputes = question, Counter[tuple[float, float]]()
        self.leans: Leans = defaultdict(Lean)

    def add(self, items: Iterable[Item]) -> None:
        for item, times in _patterns(item for item in items if len(item) > 1):
            add_leans(self.leans, item, times)
            if (low := min(item.values())) < (high := max(item.values())):
                self.disputes[low, high] += times

    def advice(self) -> Iterator[Advice]:
        yield from number_leanings(self.leans, self.question)
        yield from far_off_advice(self.disputes, self.question)


OnAnswers = OnChoices | OnSets | OnNumbers
BY_KIND: dict[str, type[OnAnswers]] = {"choice": OnChoices, "set": OnSets, "number": OnNumbers}
