from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from agreement.headlines import LEADING, Headline, headlines
from agreement.measures.inputs import DEFAULTS
from agreement.models import DocumentResult, Origin, Report
from agreement.withholding import as_seen_by, withheld_from
from annotation.access import blind_to
from annotation.models import Round
from annotation.sets.queries import running_trials
from jobs.models import JobStatus
from projects.models import Member, Project


class Stage(NamedTuple):
    """A round in the project's history, with its latest report if it has one."""

    round: Round
    report: Report | None


def latest_report(round_: Round) -> Report | None:
    """Its job is read with it, because both are deleted when an automatic report is replaced."""
    return round_.reports.exclude(finished_at=None).select_related("job").last()


def visible_report(round_: Round, reader: Member | None) -> Report | None:
    """The latest report, without the variables that are withheld from the reader."""
    report = latest_report(round_)
    return as_seen_by(reader, [report])[0] if report else None


def pending_report(round_: Round) -> Report | None:
    """The newest report, if it is not there: queued, running, failed or cancelled."""
    return unfinished_reports().filter(round=round_).select_related("job").last()


def unfinished_reports() -> QuerySet[Report]:
    """Without those that a later report has overtaken."""
    later = Report.objects.filter(round=OuterRef("round"), pk__gt=OuterRef("pk"), finished_at__isnull=False)
    return Report.objects.filter(~Exists(later), finished_at=None)


def awaited_report(round_: Round) -> Report | None:
    """What a program that has asked for a report should see. An automatic one never gets in its way."""
    pending = list(unfinished_reports().filter(round=round_).select_related("job").reverse())
    asked = next((own for own in pending if own.origin == Origin.ASKED), None)
    automatic = next((own for own in pending if own.job and own.job.status != JobStatus.CANCELLED), None)
    return asked or latest_report(round_) or automatic


def history(project: Project, reader: Member | None) -> list[Stage]:
    """The rounds in order. A running trial's, and those `withheld_from` the reader, lack reports."""
    finished = Report.objects.filter(round__project=project).exclude(finished_at=None)
    finished = finished.exclude(round__in=withheld_from(reader)).exclude(
        round__part_of__in=running_trials(project.pk)
    )
    latest_ids = dict(finished.order_by("id").values_list("round", "id"))
    latest = finished.filter(pk__in=latest_ids.values()).defer("by_annotator", "findings")
    reports = {report.round_id: report for report in latest.annotate(left_out=F("findings__set_aside"))}
    rounds = []
    order = F("version__guideline_id").asc(nulls_first=True), "version__number", "id"
    for round_ in project.rounds.select_related("version__guideline").order_by(*order):
        if report := reports.get(round_.pk):
            report.round = round_
            round_.version.share_scheme()
        rounds.append(round_)
    seen = {report.round_id: report for report in as_seen_by(reader, list(reports.values()))}
    return [Stage(round_, seen.get(round_.pk)) for round_ in rounds]


def measured(stages: list[Stage]) -> list[Report]:
    """The reports that had something to compare."""
    return [r for _, r in stages if r and r.result and r.figures["counts"]["compared_documents"]]


def document_results(report: Report, reader: Member | None) -> QuerySet[DocumentResult]:
    """From worst to best, without those to which the reader is blind. The command line has no reader."""
    results = report.documents.order_by(F("score").asc(nulls_last=True), "document")
    return results.exclude(blind_to(reader)) if reader else results


def history_table(stages: list[Stage], *, spans_only: bool = False) -> dict[str, Any]:
    """A column for each headline measure that any round has, and a row for each round."""
    columns: dict[str, Headline] = {}
    rows = []
    for round_, report in stages:
        found = headlines(report.figures, report.scheme) if report and report.result else []
        found = [own for own in found if own.leads and (own.key in LEADING or not spans_only)]
        # A question that comes to take another kind of answer has another measure, and so another column.
        by_column = {own.key if own.key in LEADING else f"{own.key} {own.meaning}": own for own in found}
        columns |= by_column
        rows.append((round_, report, by_column))
    return {
        "columns": [(key, headline.title) for key, headline in columns.items()],
        "meanings": [(headline.title, headline.meaning) for headline in columns.values()],
        "rows": rows,
        "has_uncorrected": not all(own.is_corrected for own in columns.values()),
        # The latest round whose gamma is not under the default chance model.
        "other_chance": next(
            (
                round_
                for round_, report, found in reversed(rows)
                if report and "gamma" in found and report.parameters["chance"] != DEFAULTS.chance
            ),
            None,
        ),
    }
