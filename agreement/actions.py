from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from agreement.inputs import settings_for
from agreement.measures.inputs import DEFAULTS
from agreement.measures.parameters import PARAMETERS
from agreement.models import Origin, Report, Upkeep
from agreement.peeking import refuse_peeking
from agreement.queries import latest_report, pending_report
from agreement.reliability.table import is_incomplete
from annotation.locks import lock_project_for
from annotation.models import Assignment, Round, Status
from annotation.sets.queries import running_trials
from common.errors import Refusal
from jobs.models import Job, JobStatus, Lane
from jobs.queue import cancel, enqueue, run_here
from projects.actions.projects import lock_project
from projects.jobs import cancel_jobs
from projects.models import Project

DEFAULT_PARAMETERS = {name: getattr(DEFAULTS, name) for name in PARAMETERS}
# After a report has failed or a lead has cancelled it, new submissions wait this long for the next.
REST_AFTER_A_STOP = timedelta(minutes=10)


def usual_parameters(round_: Round) -> dict[str, Any]:
    """Those of the round's last report, or else of the project's."""
    return _parameters_of(round_.reports.all()) or project_parameters(round_.project_id)


def project_parameters(project_id: int) -> dict[str, Any]:
    """Automatic reports do not count, or these would change with the round that was last worked on."""
    asked = Report.objects.filter(round__project=project_id, origin=Origin.ASKED)
    return _parameters_of(asked.order_by("requested_at", "id")) or dict(DEFAULT_PARAMETERS)


def _parameters_of(reports: QuerySet[Report]) -> dict[str, Any] | None:
    last = reports.exclude(finished_at=None).values_list("parameters", "result__recommended_chance").last()
    if last is None:
        return None
    parameters, recommended = last
    # A chance model is kept only if somebody chose it, not if it was the default of an earlier release.
    kept = {} if recommended == DEFAULT_PARAMETERS["chance"] else {"chance": DEFAULT_PARAMETERS["chance"]}
    return DEFAULT_PARAMETERS | parameters | kept


@transaction.atomic
def request_report(round_: Round, parameters: Mapping[str, Any] | None = None) -> Report:
    """Queue a report, unless one that is current or under way already answers the request.

    Parameters that are not given stay as in the last report that was asked for on the round, or else in the
    project, so that rounds can be compared.
    """
    lock_project_for(round_)
    refuse_peeking(round_)
    latest, pending = latest_report(round_), pending_report(round_)
    before = _parameters_of(round_.reports.filter(origin=Origin.ASKED))
    wanted = (before or project_parameters(round_.project_id)) | dict(parameters or {})
    settings_for(round_.version.scheme, wanted)
    if pending and pending.job and not pending.job.is_finished and pending.parameters == wanted:
        # An automatic report that began before the last change would give older figures than were asked for.
        is_recent = Upkeep.objects.filter(round=round_, revision=round_.revision).exists()
        if pending.origin == Origin.ASKED or is_recent:
            return _as_asked(pending)
    Upkeep.objects.update_or_create(round=round_, defaults={"revision": round_.revision, "rests_until": None})
    if latest and latest.parameters == wanted and not (latest.is_stale or is_incomplete(latest)):
        _drop(round_.reports.filter(finished_at=None))
        return _as_asked(latest)
    return queue_report(round_, wanted, Origin.ASKED)


def queue_report(round_: Round, parameters: Mapping[str, Any], origin: Origin) -> Report:
    """The caller holds the project's lock."""
    # This includes the job of a restored report, which is finished but may still lack its documents' rows.
    cancel_jobs(round_.reports.values("job"))
    unfinished = round_.reports.filter(finished_at=None)
    # Whoever waits for a report that has stopped must learn that, so it stays until a later one is there.
    _drop(unfinished if origin == Origin.ASKED else unfinished.exclude(origin=Origin.ASKED))
    report = Report.objects.create(round=round_, parameters=parameters, origin=origin)
    report.job = enqueue("report", Lane.SHORT, report_id=report.pk)
    report.save()
    return report


def _as_asked(report: Report) -> Report:
    if report.origin != Origin.ASKED:
        report.origin, report.requested_at = Origin.ASKED, timezone.now()
        report.save(update_fields=["origin", "requested_at"])
    return report


def _drop(reports: QuerySet[Report]) -> None:
    """Delete reports. The jobs of automatic ones go too, since nobody can be waiting for those."""
    cancel_jobs(reports.values("job"))
    unwatched = list(reports.filter(origin=Origin.AUTOMATIC).values_list("job", flat=True))
    reports.only("pk").delete()
    Job.objects.filter(pk__in=unwatched).only("pk").delete()


@transaction.atomic
def delete_replaced_reports(report: Report) -> None:
    """Once a report is finished, the automatic ones before it go, and those that never finished."""
    lock_project(report.round.project_id)
    earlier = Report.objects.filter(round=report.round_id, pk__lt=report.pk)
    _drop(earlier.filter(Q(origin=Origin.AUTOMATIC) | Q(finished_at=None)))


def keep_downloaded(reports: Iterable[Report]) -> bool:
    """Their figures may come to stand in a paper, so they stay. False if one has just been replaced."""
    if not (automatic := [report for report in reports if report.origin == Origin.AUTOMATIC]):
        return True
    rows = Report.objects.filter(pk__in=[report.pk for report in automatic])
    with transaction.atomic():
        lock_project(automatic[0].round.project_id)
        rows.filter(origin=Origin.AUTOMATIC).update(origin=Origin.DOWNLOADED)
        return rows.count() == len(automatic)


@transaction.atomic
def stop_report(round_: Round, *, withdraw: bool = False) -> None:
    """Cancel the pending report, and let the round rest. With `withdraw`, nobody waits for it any more."""
    lock_project_for(round_)
    pending, latest = pending_report(round_), latest_report(round_)
    if pending is None:
        return
    if pending.job:
        cancel(pending.job)
    unfinished = round_.reports.filter(finished_at=None)
    is_behind = latest is None or latest.is_stale
    if withdraw and is_behind:  # The row stays, for the pages to say why the figures are behind.
        unfinished.update(origin=Origin.AUTOMATIC)
    elif withdraw:
        _drop(unfinished)
    # Even a rest of no length tells the workers that a lead stopped the report, so they do not resume it.
    rests_until = timezone.now() + (REST_AFTER_A_STOP if is_behind else timedelta())
    rest = {"revision": round_.revision, "rests_until": rests_until}
    Upkeep.objects.update_or_create(round=round_, defaults=rest)


@transaction.atomic
def request_reports(project: Project, parameters: Mapping[str, Any] | None = None) -> list[Report]:
    """A current report on each round that has a submission or a report. `parameters` hold for them all."""
    lock_project(project.pk)
    return [request_report(round_, parameters) for round_ in _rounds_to_report_on(project)]


def restore_document_results(project: Project) -> None:
    """An archive holds a report's figures but not each document's. Those of a current report are computed."""
    for round_ in project.rounds.all():
        if (report := latest_report(round_)) and not report.is_stale:
            report.job = enqueue("report", Lane.SHORT, report_id=report.pk)
            report.save(update_fields=["job"])


def _rounds_to_report_on(project: Project) -> list[Round]:
    return [
        round_
        for round_ in project.rounds.exclude(part_of__in=running_trials(project.pk)).select_related("version")
        if round_.reports.exists() or round_.assignments.filter(status=Status.SUBMITTED).exists()
    ]


def compute_reports(
    project: Project, on_progress: Callable[[float, str], None], *, again: bool = False
) -> None:
    """Compute what is missing or stale, and wait for it. `again` also replaces other chance models."""
    reports = []
    for round_ in _rounds_to_report_on(project):
        latest = latest_report(round_)
        if again or not latest or latest.is_stale or is_incomplete(latest):
            chance = {"chance": DEFAULT_PARAMETERS["chance"]} if again else {}
            latest = request_report(round_, usual_parameters(round_) | chance)
        reports.append(latest)
    if (
        not reports
        and not Assignment.objects.filter(round__project=project, status=Status.SUBMITTED).exists()
    ):
        raise Refusal(f"Nobody has submitted anything in “{project}” yet, so there is nothing to report on.")
    for report in reports:
        if report.job and not (report.finished_at and report.job.is_finished):
            job = run_here(report.job, on_progress)
            if job.status != JobStatus.DONE:
                raise Refusal(
                    f"The report on “{report.round}” was not computed. {job.error or 'It was cancelled.'}"
                )
