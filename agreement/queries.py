from typing import Any, NamedTuple

from agreement.headlines import headlines
from agreement.models import Report
from annotation.models import Round
from projects.models import Project


class Stage(NamedTuple):
    """A round in the project's history, with its latest report if it has one."""

    round: Round
    report: Report | None


def latest_report(round_: Round) -> Report | None:
    return round_.reports.exclude(finished_at=None).last()


def pending_report(round_: Round) -> Report | None:
    """A report that was asked for and is not there: queued, running, failed or cancelled."""
    return round_.reports.filter(finished_at=None).select_related("job").last()


def history(project: Project) -> list[Stage]:
    """The rounds in the order of their guideline versions."""
    finished = Report.objects.filter(round__project=project).exclude(finished_at=None).defer("by_annotator")
    latest_ids = dict(finished.order_by("id").values_list("round", "id"))
    reports = {report.round_id: report for report in finished.filter(pk__in=latest_ids.values())}
    stages = []
    for round_ in project.rounds.select_related("version").order_by("version__number", "id"):
        if report := reports.get(round_.pk):
            report.round = round_
        stages.append(Stage(round_, report))
    return stages


def history_table(stages: list[Stage]) -> dict[str, Any]:
    """A column for each headline measure that any round has, and a row for each round."""
    columns: dict[str, str] = {}
    rows = []
    for round_, report in stages:
        found = headlines(report.result, round_.version.scheme) if report and report.result else []
        found = [headline for headline in found if headline.leads]
        columns |= {headline.key: headline.title for headline in found}
        rows.append((round_, report, {headline.key: headline.measure for headline in found}))
    return {"columns": list(columns.items()), "rows": rows}
