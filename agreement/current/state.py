"""Whether rounds' figures are current, and those of a report whose pairs and advice are still to come."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from agreement.current.noticing import has_a_pair, is_unnoticed
from agreement.models import Report, RoundSums
from agreement.queries import pending_report, unfinished_reports
from agreement.withholding import as_seen_by, withheld_from
from annotation.assistance.reliability import count_set_aside
from annotation.models import Round
from annotation.pooled import FEWEST_POOLED, blind_rounds
from common.text import digest
from jobs.models import Job
from jobs.queue import workers_alive
from projects.models import Member, Project

# A report that is done sooner than this needs no progress bar.
A_MOMENT = timedelta(seconds=3)


@dataclass(frozen=True)
class Following:
    """A page asks `url` for the stamp, and fetches itself again when that differs from its own."""

    updating: frozenset[int]  # the ids of the rounds whose next figures are due or under way
    stopped: frozenset[int]  # those whose last report failed or was cancelled
    lacks_worker: bool
    job: Job | None  # that of the pending report, if one round is followed
    is_slow: bool
    drawn: str  # It changes with each finished report, and so gives charts a new address.
    stamp: str
    url: str


def following(project: Project, round_: Round | None = None) -> Following:
    """Call this before reading the figures, so that a change in between is fetched and not missed."""
    rounds = project.rounds.filter(pk=round_.pk) if round_ else project.rounds.all()
    due = set(_awaiting_a_report(rounds).values_list("pk", flat=True))
    reports = unfinished_reports().filter(round__in=rounds).select_related("job")
    pending = {own.round_id: own for own in reports.only("round", "round_revision", "job")}
    under_way = {pk: own.job for pk, own in pending.items() if own.job and not own.job.is_finished}
    stopped = frozenset(pending.keys() - under_way.keys())
    updating = frozenset(due - stopped | under_way.keys())
    is_served = not updating or any(job.is_being_run for job in under_way.values()) or workers_alive()
    finished = Report.objects.filter(round__in=rounds).aggregate(last=Max("finished_at"))["last"]
    seen: list[Any] = [sorted(updating), sorted(stopped), is_served, finished]
    seen.append([(own.pk, own.round_revision) for own in pending.values() if own.round_revision is not None])
    url, job, is_slow = reverse("figures-stamp", args=[project.pk]), None, False
    if round_:
        url, job = f"{url}?round={round_.pk}", pending[round_.pk].job if pending else None
        if job and not job.is_finished and timezone.now() - job.created_at > A_MOMENT:
            is_slow = True
            seen.append((job.message, round(job.progress, 2)))
    else:
        sums = RoundSums.objects.filter(round__project=project).order_by("pk")
        seen.append(list(sums.values_list("stamp", "job__status")))
    drawn, stamp = digest(repr(finished))[:8], digest(repr(seen))[:16]
    return Following(updating, stopped, not is_served, job, is_slow, drawn, stamp, url)


def _awaiting_a_report(rounds: QuerySet[Round]) -> QuerySet[Round]:
    """Those that get an automatic report once a worker looks, or once they have rested."""
    finished = Report.objects.filter(round=OuterRef("pk"), finished_at__isnull=False)
    is_current = Exists(finished.filter(round_revision=OuterRef("revision")))
    had_figures = Exists(finished.filter(result__counts__compared_documents__gt=0))
    # In one query, a database may look for a pair in every round, and read all of one that has none.
    changed = list(rounds.filter(is_unnoticed(), ~is_current).values_list("pk", flat=True))
    return Round.objects.filter(had_figures | has_a_pair(), pk__in=changed)


def early_report(round_: Round, reader: Member) -> Report | None:
    """The report under way, once it has its pooled figures and if the reader may see them. Never save it.

    It has no rows for documents yet, so nothing says which ones its figures rest on. If those are few, a
    reader who is blind to any document of the round waits for the finished report.
    """
    report = pending_report(round_)
    if not (report and report.result and report.job and not report.job.is_finished):
        return None
    compared = report.figures["counts"]["compared_documents"]
    if not compared or round_.pk in withheld_from(reader):
        return None
    if compared < FEWEST_POOLED and blind_rounds(reader, [round_.pk]):
        return None
    report.round, report.by_annotator = round_, {"pairs": [], "annotators": []}
    report.findings = {"set_aside": count_set_aside([round_])}
    return as_seen_by(reader, [report])[0]
