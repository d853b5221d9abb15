"""Comparing any two sides, by the best evidence that they have."""

from dataclasses import replace
from typing import NamedTuple

from django.db import transaction

from agreement.actions import request_report, usual_parameters
from agreement.changes import Step, steps_between
from agreement.models import Comparison, Report
from agreement.peeking import StillRunning
from agreement.pooled.outcomes import Outcome, outcome
from agreement.pooled.sides import Side
from agreement.pooled.sums import sums_for
from agreement.queries import latest_report, pending_report
from agreement.withholding import as_seen_by, withheld_from
from annotation.models import Assignment, Round, RoundSet, Status
from annotation.pooled import Withheld
from annotation.sets.queries import running_trials
from annotation.sizes import lane_for_rounds
from common.errors import Refusal
from guidelines.common_ground import nothing_in_common
from jobs.models import Job, JobStatus
from jobs.queue import enqueue
from projects.actions.projects import lock_project
from projects.models import Member


class Answer(NamedTuple):
    """A result may be shown while a job brings it up to date."""

    result: Step | Outcome | None
    job: Job | None

    @property
    def is_stale(self) -> bool:
        """Whether a report that it rests on is about to be replaced, or could not be."""
        return isinstance(self.result, Step) and (self.result.before.is_stale or self.result.after.is_stale)


def compare(before: Side, after: Side, reader: Member, *, again: bool = False) -> Answer:
    """Two single rounds are compared by their reports, and anything else by pooled sums.

    Two versions that have met in a trial are compared on the latest such trial alone. `again` computes what
    is out of date or has failed.
    """
    running = running_trials(reader.project_id)
    before, after = (_without(running, side) for side in (before, after))
    _refuse_unlike(before, after)
    if trial := _trial_of_both(before, after):
        before, after = (
            replace(side, rounds=[own for own in side.rounds if own.part_of_id == trial.pk])
            for side in (before, after)
        )
    rounds = [*before.rounds, *after.rounds]
    if withheld_from(reader) & {round_.pk for round_ in rounds}:
        raise Withheld
    if len(rounds) == 2 and not trial:
        return _by_reports(rounds, reader, again)
    sums = sums_for(reader, rounds, again=again)
    is_ready = len(sums.by_round) == len(rounds)
    arms = trial.rounds.count() if trial else None
    return Answer(outcome(before, after, sums, arms=arms) if is_ready else None, sums.job)


def _without(running: list[RoundSet], side: Side) -> Side:
    """The side without its parts of running trials. If it has no other round, that is refused."""
    rounds = [own for own in side.rounds if own.part_of not in running]
    if not rounds and (trial := next((own.part_of for own in side.rounds), None)):
        raise StillRunning(trial)
    return replace(side, rounds=rounds)


def _refuse_unlike(before: Side, after: Side) -> None:
    for side in before, after:
        if not Assignment.objects.filter(round__in=side.rounds, status=Status.SUBMITTED).exists():
            raise Refusal(f"Nobody has submitted anything in {side} yet, so there is nothing to compare.")
    if set(before.rounds) & set(after.rounds):
        raise Refusal(f"{before} and {after} hold some of the same work. Choose two that do not overlap.")
    old, new = ({own.version for own in side.rounds} for side in (before, after))
    reasons = (nothing_in_common(one, other) for one in old for other in new)
    if (first := next(reasons)) and all(reasons):
        raise Refusal(first)


def _trial_of_both(before: Side, after: Side) -> RoundSet | None:
    old, new = ({own.part_of for own in side.rounds if own.is_in_trial} for side in (before, after))
    return max(filter(None, old & new), key=lambda trial: trial.pk, default=None)


def _by_reports(rounds: list[Round], reader: Member, again: bool) -> Answer:
    reports, jobs = list[Report](), list[Job]()
    for round_ in rounds:
        report, pending = latest_report(round_), pending_report(round_)
        if again or not (report or (pending and pending.job and pending.job.status != JobStatus.CANCELLED)):
            asked = request_report(round_, usual_parameters(round_))
            report, pending = (asked, None) if asked.finished_at else (report, asked)
        reports += [report] if report else []
        jobs += [pending.job] if pending and pending.job and pending.job.status != JobStatus.CANCELLED else []
    if len(reports) < 2:
        return Answer(None, jobs[0])
    for report in reports:
        if not report.figures["counts"]["compared_documents"]:
            raise Refusal(f"No two people have submitted the same document in {report.round} yet.")
    before, after = as_seen_by(reader, reports)
    if not Comparison.objects.filter(before=before, after=after).exists():
        return Answer(None, _comparison_job(before, after, again))
    return Answer(steps_between([(before, after)])[0], jobs[0] if jobs else None)


@transaction.atomic
def _comparison_job(before: Report, after: Report, again: bool) -> Job:
    lock_project(after.round.project_id)
    job = Job.objects.filter(
        kind="comparison", arguments__before_id=before.pk, arguments__after_id=after.pk
    ).last()
    if job and (not job.is_finished or (job.status == JobStatus.FAILED and not again)):
        return job
    return enqueue(
        "comparison",
        lane_for_rounds([before.round_id, after.round_id]),
        before_id=before.pk,
        after_id=after.pk,
    )
