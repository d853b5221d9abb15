"""Did agreement change from one round to the next? The verdicts, and what they rest on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from agreement.comparing import Pair, ReportsCompared, comparisons, pairs_of
from agreement.continuity import Continuity, continuity
from agreement.headlines import LEADING, headlines
from agreement.measures.comparing.basis import MOST_DOCUMENTS
from agreement.measures.shapes import (
    BasisCounts,
    Change,
)
from agreement.models import Report
from agreement.queries import Stage
from agreement.reliability.changes import VariableChanges, variable_changes
from agreement.reliability.rows import WITHHELD
from agreement.reliability.variables import is_codebook
from agreement.structure.changes import StructureChanges, no_change, structure_changes
from agreement.structure.families import FAMILIES
from agreement.verdicts import Verdict, allowance, headline_of, verdict
from annotation.doubted import Doubted, caution_about, doubted_in
from annotation.models import Round
from annotation.queries import rounds_with_work_left
from annotation.training.checks import has_key
from common.filters import counted
from common.text import quoted_list
from guidelines.diffs import Diff, diff

BY_PAIRS = "Gamma between pairs"


@dataclass(frozen=True)
class Step:
    before: Report
    after: Report
    verdicts: dict[str, Verdict]  # by headline key; a codebook's variables by the keys of their rows
    categories: list[Verdict]  # those that moved
    restructured: list[str]
    basis: BasisCounts  # as `measures.compare` gives it
    rests_on: str
    cautions: list[str]
    paired: bool
    settings_differ: bool
    variables: VariableChanges | None  # of a codebook
    structure: StructureChanges

    @property
    def headline(self) -> list[Verdict]:
        """A codebook's variables are too many for it, and have the `tally` instead."""
        minor = self.structure.verdicts.keys() - LEADING
        leading = {
            k: own for k, own in self.verdicts.items() if k in LEADING or not (self.variables or k in minor)
        }
        shown = headline_of(leading.values())
        # Each kind of structure is a task of its own, and a lesser figure's fall is not hidden either.
        return shown + [
            own
            for key, own in self.structure.verdicts.items()
            if own not in (*shown, *self.structure.folded)
            and (own.has_moved if key in LEADING else own.direction == "fell")
        ]

    @property
    def tally(self) -> str:
        return self.variables.tally if self.variables else ""

    @property
    def labels(self) -> dict[str, Verdict]:
        return self.variables.labels if self.variables else {}

    @property
    def folded(self) -> list[Verdict]:
        """The variables that did not clearly move, and the lesser figures of structure."""
        variables = self.variables.variables.values() if self.variables else ()
        return [own for own in variables if not own.has_moved] + self.structure.folded

    @property
    def in_view(self) -> list[Verdict]:
        folded = self.folded
        shown = [own for own in self.verdicts.values() if own not in folded]
        # A label that moved with its set says nothing new, and is in the grid.
        return shown + [
            own
            for key, own in self.labels.items()
            if own.has_moved and own.direction != self.verdicts[key.partition(":")[0]].direction
        ]

    @property
    def is_related(self) -> bool:
        """Whether the rounds share their documents or their annotators, and not only a guideline."""
        return self.paired or self.basis["same_annotators"]

    @property
    def fallen_categories(self) -> list[str]:
        return [own.subject for own in self.categories if own.direction == "fell"]

    @cached_property
    def diff(self) -> Diff | None:
        old, new = self.before.round.version, self.after.round.version
        return diff(old, new) if old != new else None


def steps(stages: list[Stage]) -> list[Step]:
    """Each round against the one before and, if it is a rerun of an earlier one, against that too."""
    return steps_between(pairs_of(stages))


def likest(found: list[Step]) -> Step | None:
    """Of the steps to one round, the one that says most about the guideline."""
    return max(
        found,
        key=lambda step: (step.before.start == step.after.start, step.paired, step.is_related),
        default=None,
    )


def steps_between(pairs: list[Pair]) -> list[Step]:
    if not pairs:
        return []
    round_ids = {report.round_id for pair in pairs for report in pair}
    waiting = rounds_with_work_left(Round.objects.filter(pk__in=round_ids), ~has_key())
    unfinished = set(waiting.values_list("pk", flat=True))
    doubted = doubted_in({report.round for pair in pairs for report in pair})
    compared = zip(pairs, comparisons(pairs), strict=True)
    return [_step(*pair, found, unfinished, doubted) for pair, found in compared]


def _step(
    before: Report, after: Report, compared: ReportsCompared, unfinished: set[int], doubted: Doubted
) -> Step:
    scheme, basis = after.scheme, compared["basis"]
    lineage = continuity(before.round.version, after.round.version)
    changes, variables = dict(compared["measures"]), None
    if is_codebook(scheme):
        variables = variable_changes(before, after, compared["alphas"], lineage.variables, basis)
    elif (before.withheld | after.withheld).difference(FAMILIES):
        changes |= {question.id: no_change(WITHHELD) for question in scheme.questions}
    else:
        changes |= {question.id: compared["questions"][question.name] for question in scheme.questions}

    def judged(subject: str, change: Change, cases: Mapping[str, str]) -> Verdict:
        return verdict(subject, change, min(basis["documents"]), cases, lacks_work=any(basis["missing"]))

    verdicts = {
        key: judged(BY_PAIRS if key == "gamma" and basis["by_pairs"] else title, changes[key], cases)
        for key, title, _, _, leads, cases in headlines(after.figures, scheme)
        if leads and key in changes
    }
    structure = structure_changes(before, after, compared["measures"], compared.get("relations", {}), basis)
    categories = [
        judged(category.name, compared["categories"][category.name], {"category": category.id})
        for category in scheme.categories
        if category.name in compared["categories"]
    ]
    cautions = [f"{own.round} is not finished." for own in (before, after) if own.round_id in unfinished]
    cautions += filter(None, [caution_about(before.round, after.round, doubted=doubted)])
    return Step(
        before,
        after,
        verdicts | structure.verdicts | (variables.variables if variables else {}),
        categories=[found for found in categories if found.has_moved],
        restructured=lineage.sentences,
        basis=basis,
        rests_on=_rests_on(before, after, compared)
        + allowance(variables.tested if variables else 0)
        + structure.allowance,
        cautions=cautions + _cautions(before, after, compared, lineage),
        paired=compared["paired"],
        settings_differ=bool(compared["settings_differ"] and after.measures_spans),
        variables=variables,
        structure=structure,
    )


def _rests_on(before: Report, after: Report, compared: ReportsCompared) -> str:
    basis = compared["basis"]
    old, new = basis["documents"]
    if compared["paired"]:
        documents = f"the same {counted(new, 'document')} in both rounds"
    else:
        documents = f"{counted(old, 'document')} of {before.round} and {new:,} of {after.round}"
    people = f", by the same {counted(max(basis['annotators']), 'annotator')}" * basis["same_annotators"]
    sentences = [f"This rests on {documents}{people}."]
    if compared["paired"] and new < compared["shared_documents"] and new == MOST_DOCUMENTS:
        sentences.append(f"They are a random sample of the {compared['shared_documents']:,} in common.")
    elif left_out := _left_out(basis, compared["quoted"]):
        sentences.append(
            f"To compare like with like it leaves out {left_out}, so its figures are not the rounds' own."
        )
    sentences += [
        f"It leaves out {counted(count, 'document')} that {report.round.version.title} quotes as "
        "examples, since that gives the answers away."
        for count, report in zip(compared["quoted"], (before, after), strict=True)
        if count
    ]
    sentences += [
        f"It leaves out {counted(report.set_aside, 'document')} of {report.round} annotated with a model's "
        "suggestions turned on."
        for report in (before, after)
        if report.set_aside
    ]
    if basis["by_pairs"]:
        sentences.append(
            "Gamma grows with the size of a team, so it is compared between pairs of annotators."
        )
    sentences += [
        f"{counted(count, 'document')} of {report.round} had no second submission, and the range allows for "
        "the hardest having been skipped."
        for count, report in zip(basis["missing"], (before, after), strict=True)
        if count
    ]
    return " ".join(sentences)


def _left_out(basis: BasisCounts, quoted: list[int]) -> str:
    """A document that one round's guideline quotes is told apart, so its twin is not counted here."""
    parts = []
    if (documents := sum(basis["all_documents"]) - sum(basis["documents"]) - sum(quoted)) > 0:
        parts.append(counted(documents, "document"))
    if annotators := sum(basis["all_annotators"]) - sum(basis["annotators"]):
        parts.append(counted(annotators, "annotator"))
    elif submissions := not (parts or any(quoted)) and sum(basis["all_submissions"]) - sum(
        basis["submissions"]
    ):
        parts.append(counted(submissions, "submission"))
    return " and ".join(parts)


def _cautions(before: Report, after: Report, compared: ReportsCompared, lineage: Continuity) -> list[str]:
    cautions = []
    alike = {"documents": compared["paired"], "annotators": compared["basis"]["same_annotators"]}
    changed = " and the ".join(what for what, is_alike in alike.items() if not is_alike)
    if before.round.version == after.round.version:
        cautions.append(
            "Both rounds used the same version, so a difference does not come from the guideline."
        )
        cautions += [f"The {changed} changed."] if changed else []
    elif changed:
        cautions.append(f"The {changed} changed too, so a difference may not come from the guideline.")
    if lineage.changes_the_task:
        what = "The choice of categories or labels changed"
        reworked = [own.after.name for own in lineage.variables if any(own.changes())]
        if reworked and is_codebook(after.scheme):
            spans = "the spans and " * lineage.changes_categories
            what = f"The task changed for {spans}{quoted_list(reworked, 4)}"
        cautions.append(f"{what}, which can move agreement by itself.")
    if lineage.changes_relations:
        cautions.append("The choice of relation types changed, which can move agreement by itself.")
    if before.start != after.start:
        cautions.append("The rounds started from different spans, so agreement on spans is not compared.")
    elif after.start.is_editable:
        cautions.append(
            "Both rounds started from gold spans, and whatever was left alone counts as agreement."
        )
    cautions += [
        f"The report on {report.round} is out of date." for report in (before, after) if report.is_stale
    ]
    return cautions
