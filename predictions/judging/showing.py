"""A stored judgement as one reader may see it. The pages, the report and the API all read this."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agreement.inputs import questions_of
from agreement.measures.judging.alttest import AltTest, verdict
from agreement.measures.judging.beside import measures_for
from agreement.measures.results import Result
from annotation.models import Round
from annotation.pooled import FEWEST_POOLED, blind_rounds
from common.filters import counted
from predictions.judging.against_gold import ERROR, MEASURES
from predictions.judging.models import Judgement
from predictions.judging.queries import is_stale, judged_runs, judgement_of, subjects_of
from predictions.judging.shapes import ByVersion, OnRun, OnSubject
from predictions.judging.wording import basis_of, closeness_of, grounds_of, said_once, verdict_of
from predictions.models import Run
from projects.models import Member

TITLES = {
    "krippendorff_alpha_nominal": "Krippendorff’s alpha",
    "krippendorff_alpha_ordinal": "Krippendorff’s ordinal alpha",
    "krippendorff_alpha_interval": "Krippendorff’s interval alpha",
    "krippendorff_alpha_ratio": "Krippendorff’s ratio alpha",
    "krippendorff_alpha_masi": "Krippendorff’s alpha with MASI",
    "percent_agreement": "the share of equal answers",
    "span_f1_overlap": "the F1 of overlapping spans",
    "span_f1_exact": "the F1 of identical spans",
    "overlap_f1": "the F1 of overlapping spans",
    "f1": "the F1 of exact matches",
    "recall": "the share of right answers",
    ERROR: "the mean absolute error",
}
WHY_LEFT_OUT = {
    "not_given": "that the model has not coded",
    "assisted": "that people coded under suggestions",
    "saw_gold": "whose gold the model had seen",
    "quoted": "that the guideline quotes",
    "not_carried": "whose prediction has no single meaning under this round’s version",
}


@dataclass
class Subject:
    id: str
    title: str
    kind: str  # of the question, or "" for spans
    measures: list[str]
    gold_measures: list[str]
    is_conditional: bool = False


@dataclass
class Row:
    """One run on one subject. People are named here, and the test is under the round's epsilon."""

    run: Run
    subject: Subject
    figures: OnSubject
    test: AltTest
    versions: ByVersion | None
    has_namesake: bool  # Another run in the table is of the same model.

    @property
    def against_gold(self) -> Result:
        return self.figures["gold"]["measures"][self.subject.gold_measures[0]]

    @property
    def beaten(self) -> int:
        return sum(own["significant"] for own in self.test["people"])

    @property
    def basis(self) -> str:
        return basis_of(self.test)

    @property
    def closeness(self) -> str:
        return closeness_of(self.test)

    @property
    def verdict(self) -> str:
        return verdict_of(self.test)

    @property
    def grounds(self) -> str:
        return grounds_of(self.test)


@dataclass
class JudgedRun:
    run: Run
    found: OnRun
    rows: list[Row]

    @property
    def left_out(self) -> str:
        counts: dict[str, Any] = dict(self.found["left_out"])
        parts = (
            f"{counted(counts[key], 'document')} {why}" for key, why in WHY_LEFT_OUT.items() if counts[key]
        )
        return "; ".join(parts)


@dataclass
class Shown:
    judgement: Judgement
    is_stale: bool
    is_partly_blind: bool  # The reader has yet to annotate one of the round's documents.
    subjects: list[Subject]
    runs: list[JudgedRun]
    waiting: list[Run]  # not judged yet
    withheld: list[Run]  # whose figures could give the reader an answer away

    def of(self, run: Run) -> JudgedRun | None:
        return next((own for own in self.runs if own.run == run), None)

    @property
    def left_out(self) -> list[tuple[str, list[str]]]:
        return said_once([(own.run.model, own.left_out) for own in self.runs])

    @cached_property
    def tables(self) -> list[tuple[Subject, list[Row]]]:
        """The subjects on which some run could be judged."""
        rows = [row for own in self.runs for row in own.rows]
        tables = ((subject, [row for row in rows if row.subject is subject]) for subject in self.subjects)
        return [(subject, own) for subject, own in tables if not all(row.figures["reason"] for row in own)]


def shown_judgement(round_: Round, reader: Member | None, runs: list[Run] | None = None) -> Shown:
    """The command line has no reader. `runs` narrows it to some of the round's."""
    judgement = judgement_of(round_)
    stored = judgement.result or {"runs": {}, "versions": {}}
    # Without figures there is nothing to withhold, and a run's page asks this of every round.
    is_partly_blind = bool(reader and stored["runs"] and blind_rounds(reader, [round_.pk]))
    shown = Shown(judgement, is_stale(judgement), is_partly_blind, _subjects(round_), [], [], [])
    # As in a report, a lead who has yet to annotate sees only figures that rest on enough documents.
    fewest = FEWEST_POOLED if is_partly_blind else 0
    names = {str(pk): name for pk, name in round_.project.members.values_list("pk", "name")}
    runs = list(judged_runs(round_)) if runs is None else runs
    namesakes = Counter(run.model for run in runs)
    for run in runs:
        if (found := stored["runs"].get(str(run.pk))) is None:
            shown.waiting.append(run)
        elif any(0 < size < fewest for own in found["subjects"].values() for size in _sizes(own)):
            shown.withheld.append(run)
        else:
            rows = []
            for subject in shown.subjects:
                if figures := found["subjects"].get(subject.id):
                    figures, test = (
                        _named(figures, names, fewest),
                        verdict(figures["contests"], judgement.epsilon),
                    )
                    for person in test["people"]:
                        person["annotator"] = names.get(person["annotator"], "")
                    versions = stored["versions"].get(run.model, {}).get(subject.id)
                    versions = versions if versions and versions["documents"] >= fewest else None
                    rows.append(Row(run, subject, figures, test, versions, namesakes[run.model] > 1))
            shown.runs.append(JudgedRun(run, found, rows))
    return shown


def _subjects(round_: Round) -> list[Subject]:
    asked = {question.name: question for question in questions_of(round_.version.scheme)}
    return [
        Subject(
            id_, own.name, own.kind, measures_for(asked[own.name]), MEASURES[own.kind], bool(own.shown_if)
        )
        if own
        else Subject(id_, "Spans", "", measures_for(None), MEASURES[""])
        for id_, own in subjects_of(round_).items()
    ]


def _sizes(figures: OnSubject) -> list[int]:
    return [
        figures["together"]["documents"],
        figures["together"]["all_documents"],
        figures["gold"]["documents"],
    ]


def _named(figures: OnSubject, names: dict[str, str], fewest: int) -> OnSubject:
    people = [
        (names[id_], own)
        for id_, own in figures["people"]
        if id_ in names and not any(0 < size < fewest for size in (own["documents"], own["all_documents"]))
    ]
    return figures | {"people": people}
