"""Workers notice the rounds whose submissions have changed, and queue an automatic report on each."""

import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from agreement.actions import REST_AFTER_A_STOP, queue_report, usual_parameters
from agreement.models import Origin, Report, RoundSums, Upkeep
from agreement.pooled.sums import current_sums
from annotation.models import UNFINISHED, Assignment, Round, SetKind, Status
from common.errors import Deleted
from common.prepared import Prepared
from jobs import models as jobs
from projects.models import Project

# Each second of automatic work on a round lengthens its rest by this many, so it gets a quarter of a worker.
SECONDS_FOR_A_SECOND = 4
# A quiet round has this much rest in hand, so that a few submissions are each followed at once.
HEAD_START = timedelta(seconds=30)


def is_unnoticed() -> Q:
    """A filter for the rounds that have changed since they were last looked at, but for running trials."""
    at_work = Assignment.objects.filter(round__part_of=OuterRef("part_of"), status__in=UNFINISHED)
    has_ended = (
        Q(part_of=None) | Q(part_of__kind=SetKind.GROUPS) | Q(part_of__discussion_opened_at__isnull=False)
    )
    has_changed = Q(upkeep__revision=None) | Q(upkeep__revision__lt=F("revision"))
    return has_changed & (has_ended | ~Q(Exists(at_work)))


def has_a_pair() -> Exists:
    """A filter for the rounds in which two people have submitted the same document."""
    submitted = Assignment.objects.filter(status=Status.SUBMITTED)
    other = submitted.filter(round=OuterRef("round"), document=OuterRef("document"), pk__gt=OuterRef("pk"))
    return Exists(submitted.filter(Exists(other), round=OuterRef("pk")))


def notice_changes() -> None:
    """Costs one query while nothing has changed. Several workers can call it at the same moment."""
    for round_id, project_id in _due_ids(timezone.now()):
        began = time.monotonic()
        # In a large round this takes a while, so it is read before the lock, together with its revision.
        looked = Round.objects.filter(pk=round_id).values_list("revision", has_a_pair()).first()
        if looked:
            with suppress(Deleted):
                _follow(project_id, round_id, *looked, seconds=time.monotonic() - began)


@Prepared
def _due_ids(now: datetime) -> QuerySet[Round, tuple[int, int]]:
    return _due(now).values_list("pk", "project")


def _due(now: datetime) -> QuerySet[Round]:
    under_way = Report.objects.filter(round=OuterRef("pk"), finished_at=None, job__status__in=jobs.UNFINISHED)
    has_rested = Q(upkeep__rests_until=None) | Q(upkeep__rests_until__lte=now)
    return Round.objects.filter(
        is_unnoticed(), has_rested, ~Exists(under_way), project__in=Project.objects.all()
    )


@transaction.atomic
def _follow(project_id: int, round_id: int, revision: int, is_comparable: bool, *, seconds: float) -> None:
    # A project that is busy, as with an import, must not hold up the others. Its turn comes again.
    # The round's own lock is not needed, and submissions would wait for it.
    if (
        not Project.objects.select_for_update(no_key=True, skip_locked=True)
        .filter(pk=project_id)
        .values("pk")
    ):
        return
    if (round_ := _due(timezone.now()).filter(pk=round_id).first()) is None:
        return
    upkeep, now = Upkeep.objects.get_or_create(round=round_)[0], timezone.now()
    if (upkeep.revision or 0) > revision:
        return
    reports = round_.reports.only("round", "job", "origin", "finished_at", "round_revision")
    last, latest = reports.last(), reports.exclude(finished_at=None).last()
    if last and not last.finished_at and last.job and last.job.status == jobs.JobStatus.FAILED:
        upkeep.rests_until = (last.job.heartbeat_at or last.job.created_at) + REST_AFTER_A_STOP
        if upkeep.rests_until > now:
            upkeep.save()
            return
    is_interrupted = _is_interrupted(last, upkeep)
    _charge(upkeep, seconds, now)
    upkeep.revision = revision
    if _needs_sums(round_):
        current_sums([round_])
    is_current = latest and latest.round_revision == round_.revision
    if last and is_interrupted:
        upkeep.rests_until = None  # as `request_report` leaves it
        queue_report(round_, last.parameters, Origin.ASKED)
    elif not is_current and (is_comparable or (latest and _has_figures(latest))):
        # A round's first report measures every document, which says nothing of what the next will cost.
        if latest and latest.finished_at and latest.origin != Origin.ASKED and upkeep.reports > 1:
            _charge(upkeep, _cost(latest), latest.finished_at)
        upkeep.reports += 1
        queue_report(round_, usual_parameters(round_), Origin.AUTOMATIC)
    upkeep.save()


def _is_interrupted(report: Report | None, upkeep: Upkeep) -> bool:
    """Whether it was asked for, and then cancelled by a deletion or an import rather than by a lead."""
    if not report or report.finished_at or report.origin != Origin.ASKED or not report.job:
        return False
    # A lead's stop leaves a rest. In a round that was never followed, nobody knows who cancelled the report.
    was_stopped = upkeep.rests_until is not None or upkeep.revision is None
    return report.job.status == jobs.JobStatus.CANCELLED and not was_stopped


def _charge(upkeep: Upkeep, seconds: float, ended: datetime) -> None:
    """Lengthen the round's rest for work that took `seconds`.

    A report counts only when the next has been queued, so even a costly one never holds up a single change.
    """
    since = max(upkeep.rests_until or ended - HEAD_START, ended - HEAD_START)
    upkeep.rests_until = since + timedelta(seconds=SECONDS_FOR_A_SECOND * seconds)


def _cost(report: Report) -> float:
    job = report.job
    return job.seconds + job.parts.aggregate(total=Sum("seconds", default=0.0))["total"] if job else 0.0


def _has_figures(report: Report) -> bool:
    return Report.objects.filter(pk=report.pk, result__counts__compared_documents__gt=0).exists()


def _needs_sums(round_: Round) -> bool:
    """A part of a set has them once it has ended, and any other round once a page has needed them."""
    if not round_.in_discussion and round_.assignments.filter(status__in=UNFINISHED).exists():
        return False
    if round_.part_of_id:
        return round_.assignments.filter(status=Status.SUBMITTED).exists()
    return RoundSums.objects.filter(round=round_).exists()
