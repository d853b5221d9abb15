"""Reports as they read with pseudonyms. The rows that are changed here must not be saved."""

import re
from collections.abc import Callable
from typing import Any

from agreement.changes import Step
from agreement.findings.advice import listed
from agreement.findings.amounts import amount_words
from agreement.findings.habits import habit_words
from agreement.findings.leanings import leaning_words
from agreement.findings.outliers import outlier_words
from agreement.models import Report
from agreement.pooled.sets import SetFigures
from agreement.pooled.table import Table
from agreement.queries import Stage
from annotation.models import RoundSet
from guidelines.models import GuidelineVersion
from projects.models import Project
from projects.pseudonyms import pseudonyms

FORMER_MEMBER = "a former member"


def hide_names(project: Project, stages: list[Stage]) -> dict[int, str]:
    """Rename the annotators, and the rounds, which may be named after people. Returns each member's name."""
    by_member = pseudonyms(project)
    members = list(project.members.values_list("pk", "name", "former_names"))
    # A report has the names of its day.
    by_name = {name: by_member[pk] for pk, _, former in members for name in former}
    by_name |= {name: by_member[pk] for pk, name, _ in members}
    for number, (round_, report) in enumerate(sorted(stages, key=lambda stage: stage.round.pk), 1):
        round_.name = f"round-{number}"
        hide_guideline_name(round_.version)
        if report:
            _rename(report, lambda name: by_name.get(name, FORMER_MEMBER))
    return by_member


def hide_pooled_names(sets: list[tuple[RoundSet, SetFigures]], table: Table | None) -> None:
    names = {own.pk: f"{own.noun}-set-{number}" for number, (own, _) in enumerate(sets, 1)}
    for round_set, found in sets:
        round_set.name = names[round_set.pk]
        for part in found.parts:
            hide_guideline_name(part.round.version)
        for side in (side for outcome in found.outcomes for side in (outcome.before, outcome.after)):
            [first, *_] = side.rounds
            side.title = str(first.version) if round_set.is_trial else names[first.part_of_id or 0]
    for row in table.rows if table else ():
        hide_guideline_name(row.version)


def hide_names_in_steps(steps: list[Step]) -> None:
    """A step tells the change notes of the versions between its rounds, which may be a rival's."""
    for step in steps:
        for version in step.diff.notes if step.diff else ():
            hide_guideline_name(version)


def hide_guideline_name(version: GuidelineVersion) -> None:
    if version.guideline:
        version.guideline.name = version.guideline.pseudonym


def rename_in_stored_reports(project: Project, new_names: dict[str, str]) -> None:
    """Unlike the rest of this module, this saves."""
    for report in Report.objects.filter(round__project=project).exclude(by_annotator={}).iterator():
        _rename_people(report, lambda name: new_names.get(name, name))
        for item in report.findings.get("advice", []):
            if (
                item["kind"] in ("annotator", "leaning", "habit")
                and new_names.keys() & item["facts"]["names"]
            ):
                _rename_in_advice(item, new_names)
        report.save(update_fields=["by_annotator", "findings"])


def _rename_in_advice(item: dict[str, Any], new_names: dict[str, str]) -> None:
    """Only the names change, so the advice keeps its figures and its links still find the cases."""
    names = item["facts"]["names"]
    # The longest comes first, so that "Anna 2" is not taken for "Anna".
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    def renamed(text: str) -> str:
        return re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda found: new_names.get(found[0], found[0]), text)

    item |= {key: renamed(item[key]) for key in ("title", "text", "action")}
    item["facts"]["names"] = [new_names.get(name, name) for name in names]
    item["links"] = [
        (renamed(words), filters | {"dissenter": renamed(filters["dissenter"])})
        if "dissenter" in filters
        else (words, filters)
        for words, filters in item["links"]
    ]


def _rename_people(report: Report, hidden: Callable[[str], str]) -> None:
    people = report.people
    for pair in people["pairs"]:
        pair["annotators"] = sorted(map(hidden, pair["annotators"]))
    for annotator in people["annotators"]:
        annotator["name"] = hidden(annotator["name"])
    # In the order of the real names, rows with equal figures would give people away.
    people["pairs"].sort(key=lambda pair: pair["annotators"])
    people["annotators"].sort(key=lambda annotator: annotator["name"])


def _rename(report: Report, hidden: Callable[[str], str]) -> None:
    _rename_people(report, hidden)
    for item in report.findings.get("advice", []):
        if item["kind"] == "annotator":
            item |= _about_outliers(list(map(hidden, item["facts"]["names"])), item["facts"])
        elif item["kind"] == "leaning":
            item |= leaning_words(hidden(item["facts"]["names"][0]), item["facts"])
        elif item["kind"] == "habit":
            item |= habit_words(hidden(item["facts"]["names"][0]), item["facts"])


def _about_outliers(names: list[str], facts: dict[str, Any]) -> dict[str, Any]:
    """Written anew, since replacing a name in the stored words could also hit a label or a figure."""
    if "own_rate" in facts:
        return outlier_words(names, facts)
    if "usual" in facts:
        return amount_words(names, facts)
    # An earlier release kept the figures only in its sentences.
    who = f"{names[0]} differs" if len(names) == 1 else f"{len(names):,} annotators differ"
    return {
        "title": f"{who} from the rest on {'labels' if facts.get('question') else 'spans'}",
        "text": f"The work of {listed(names)} stands out from that of the others.",
        "action": "Read some of these cases, to see whether the guideline can be read in two ways.",
    }
