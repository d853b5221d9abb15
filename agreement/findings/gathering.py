"""Tallies a report's cases, a document at a time, and then applies the rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from agreement.computing.whole import Measured
from agreement.findings import coverage
from agreement.findings.advice import Advice
from agreement.findings.boundaries import Edge
from agreement.findings.confusion import Confusion
from agreement.findings.matrix import NOT_MARKED, names_of
from agreement.findings.merging import MergedGamma, confusion_advice, merged_kappa
from agreement.findings.missing import Missing
from agreement.findings.outliers import outlier_advice
from agreement.findings.people import Choices, People
from agreement.findings.rare import rare_categories
from agreement.findings.sources import Sources
from agreement.models import Case
from guidelines.quotes import Quotes
from guidelines.scheme import Question

SPANS = ""  # in place of a question's id
STRETCH = 2000  # characters
MOST_ITEMS = 20


class Gathering:
    def __init__(self, measured: Measured) -> None:
        self.measured, self.scheme = measured, measured.report.round.version.scheme
        self.sources = Sources(measured.settings)
        self.missing = Missing()
        self.quotes, self.quoted_documents = Quotes(self.scheme), 0
        self.edges = [Edge("leading"), Edge("trailing")]
        self.confusions: dict[str, Confusion] = defaultdict(Confusion)
        self.people: dict[str, People] = defaultdict(People)
        self.label_keys = {
            question.id: {label: key for key, label in names_of(self.scheme, question).items()}
            for question in self.scheme.questions
        }

    def add(self, text: str, cases: list[Case]) -> None:
        self.quoted_documents += self.quotes.are_from(text)
        if spans := [case for case in cases if not case.question]:
            self._add_spans(text, spans)
        for case in cases:
            if case.question:
                choices = {member: self.label_keys[case.question][label] for member, label in case.votes}
                self.confusions[case.question].add(Counter(choices.values()), len(choices))
                self.people[case.question].add([choices])

    def findings(self, measures: dict[str, Any], pulse: Callable[[], None]) -> dict[str, Any]:
        """What `Report.findings` holds. The cases must be stored by now, for the examples come from them."""
        gamma = MergedGamma(self.measured, measures["gamma"]["value"], pulse)
        advice = list[Advice]()
        if self.scheme.categories:
            advice += coverage.little_marked(self.measured.summaries, self.confusions[SPANS].cases, measures)
            advice += self._advice_on(None, measures, gamma)
            advice += self.missing.advice(
                self.sources, self.confusions[SPANS].cells, self.scheme.category_names()
            )
            advice += rare_categories(self.measured.summaries, self.scheme.category_names())
            for edge in self.edges:
                advice += edge.advice(sum(self.sources.costs.values()))
        for question in self.scheme.questions:
            pulse()
            advice += self._advice_on(question, measures, gamma)
        advice.sort(key=lambda item: (item.kind != "warning", -item.stake))
        return {
            "quoted_documents": self.quoted_documents,
            "sources": self.sources.stored(),
            "confusion": {key: confusion.stored() for key, confusion in self.confusions.items()},
            "advice": [item.stored(self.measured.report) for item in advice[:MOST_ITEMS]],
        }

    def _add_spans(self, text: str, cases: list[Case]) -> None:
        nobody = dict.fromkeys(cases[0].annotator_ids, NOT_MARKED)
        stretches: dict[int, list[Choices]] = defaultdict(list)
        for case, boundary_cost in zip(cases, self.sources.add(text, cases, len(nobody)), strict=True):
            choices = {vote[0]: vote[3] for vote in case.votes}
            camps = Counter(choices.values())
            self.confusions[SPANS].add(camps, len(nobody))
            self.missing.add(camps, len(nobody))
            stretches[case.start // STRETCH].append(nobody | choices)
            for edge in self.edges if len(choices) > 1 else ():
                edge.add(text, case, boundary_cost)
        for stretch in stretches.values():
            self.people[SPANS].add(stretch)

    def _advice_on(
        self, question: Question | None, measures: dict[str, Any], gamma: MergedGamma
    ) -> Iterator[Advice]:
        key, names = question.id if question else SPANS, names_of(self.scheme, question)
        confusion, people = self.confusions[key], self.people[key]
        yield from coverage.one_choice(confusion, question, names, measures)
        for pair in confusion.confused(ordered=bool(question and question.ordered)):
            both = [name for choice, name in names.items() if choice in pair]
            merged = merged_kappa(confusion, pair) if question else gamma.of(*both)
            stake = confusion.differing[pair] / people.disagreement
            yield confusion_advice(question, pair, both, confusion.cells[pair], merged, stake)
        yield from outlier_advice(people, question, names)
        yield from coverage.unused(self.measured.summaries, question, list(names.values()))
