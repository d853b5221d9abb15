"""Applies the rules to a round's tallies."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

from agreement.computing.same_spans import has_evidently_given_spans
from agreement.computing.whole import Measured
from agreement.findings import coverage
from agreement.findings.advice import Advice
from agreement.findings.amounts import amount_advice
from agreement.findings.answers import OnChoices
from agreement.findings.merged_gamma import MergedGamma
from agreement.findings.merging import confusion_advice, merged_kappa
from agreement.findings.outliers import outlier_advice
from agreement.findings.rare import rare_categories
from agreement.findings.tallies import Tallies
from agreement.measures.inputs import is_anonymous
from agreement.measures.scope import GIVEN
from agreement.measures.shapes import Measures

SPANS = ""  # in place of a question's id
MOST_ITEMS = 20


class Gathering:
    def __init__(self, measured: Measured, tallies: Tallies) -> None:
        self.measured, self.figures = measured, measured.report.figures
        self.tallies, self.scheme, self.start = tallies, tallies.scheme, tallies.start

    def findings(self, pulse: Callable[[], None]) -> dict[str, Any]:
        """What `Report.findings` holds."""
        tallies = self.tallies
        advice, confusions = list[Advice](), {SPANS: tallies.spans}
        if self.start.given == "edges":
            advice += self._on_given_spans()
        elif self.scheme.categories and not self.start.leaves_no_marking:
            advice += self._on_spans(self.figures["measures"], pulse)
        elif self.start.leaves_no_marking and has_evidently_given_spans(self.measured.report.round):
            advice.append(coverage.same_spans())
        advice += tallies.structure.advice(self.figures)
        for key, answers in tallies.answers.items():
            pulse()
            advice += answers.advice()
            if isinstance(answers, OnChoices):
                confusions[key] = answers.confusion
        advice = [item for item in advice if not any(map(is_anonymous, item.facts.get("names", ())))]
        advice.sort(key=lambda item: (item.kind != "warning", -item.stake))
        # Warnings on labels are shown as one item, so they do not use up the room.
        most = MOST_ITEMS + sum(
            item.kind == "warning" and bool(item.facts.get("question")) for item in advice
        )
        return {
            "quoted_documents": tallies.quoted_documents,
            "sources": tallies.sources.stored(),
            "confusion": {key: confusion.stored() for key, confusion in confusions.items()},
            "advice": [asdict(item) for item in advice[:most]],
        }

    def _on_given_spans(self) -> Iterator[Advice]:
        """Only the choice of categories is the annotators' own."""
        names, tallies = self.scheme.category_names(), self.tallies
        confusion, used = tallies.spans, tallies.given
        found = [*coverage.one_choice(confusion, None, names)]
        for pair in confusion.confused(ordered=False):
            both = [name for id_, name in names.items() if id_ in pair]
            stake = confusion.differing[pair] / tallies.people.disagreement
            found.append(
                confusion_advice(
                    None, pair, both, confusion.cells[pair], merged_kappa(confusion, pair), stake
                )
            )
        found += outlier_advice(tallies.people, None, names)
        found += coverage.unused(used, used.total(), None, list(names.values()))
        for item in found:
            yield replace(item, facts=item.facts | {"task": GIVEN})

    def _on_spans(self, measures: Measures, pulse: Callable[[], None]) -> Iterator[Advice]:
        names, tallies = self.scheme.category_names(), self.tallies
        confusion, used = tallies.spans, tallies.marked
        gamma = MergedGamma(self.measured, measures["gamma"]["value"], pulse)
        yield from coverage.little_marked(tallies.coverage, confusion.cases, measures)
        if coverage.is_high(measures):
            yield from coverage.one_choice(confusion, None, names)
        for pair in confusion.confused(ordered=False):
            both = [name for id_, name in names.items() if id_ in pair]
            stake = confusion.differing[pair] / tallies.people.disagreement
            yield confusion_advice(None, pair, both, confusion.cells[pair], gamma.of(*both), stake)
        gamma.memos.forget_others()
        outliers = list(outlier_advice(tallies.people, None, names))
        yield from outliers
        yield from coverage.unused(used, used.total(), None, list(names.values()))
        yield from amount_advice(tallies.amounts, {name for item in outliers for name in item.facts["names"]})
        yield from tallies.missing.advice(tallies.sources, confusion.cells, names)
        yield from rare_categories(used, names)
        for edge in tallies.edges.values():
            yield from edge.advice(sum(tallies.sources.costs.values()))
