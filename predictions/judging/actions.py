"""Asking for a round's judgement, and choosing its epsilon."""

from collections.abc import Callable

from django.db import transaction

from agreement.measures.judging.alttest import check_epsilon
from agreement.peeking import refuse_peeking
from annotation.locks import lock_round
from annotation.models import Round
from annotation.sets.queries import running_trials
from annotation.sizes import lane_for_rounds
from common.errors import Refusal
from jobs.models import JobStatus
from jobs.queue import enqueue, run_here
from predictions.judging.models import Judgement
from predictions.judging.queries import judged_runs, judgement_of, stamp_of
from projects.log import record
from projects.models import Project, Verb


@transaction.atomic
def request_judgement(round_: Round) -> Judgement:
    """Queue one, unless it is current or under way. The last result stays until the new one is there."""
    refuse_peeking(round_)
    lock_round(round_)
    judgement = judgement_of(round_)
    is_under_way = judgement.job and not judgement.job.is_finished
    if not is_under_way and judgement.stamp != stamp_of(round_):
        judgement.job = enqueue("judgement", lane_for_rounds([round_.pk]), round_id=round_.pk)
        judgement.save()
    return judgement


@transaction.atomic
def set_epsilon(round_: Round, epsilon: float) -> None:
    """The verdicts follow at once, since they are worked out from stored counts when they are shown."""
    try:
        check_epsilon(epsilon)
    except ValueError as error:
        raise Refusal(str(error)) from None
    lock_round(round_)
    if (judgement := judgement_of(round_)).epsilon != epsilon:
        subject = f"the allowance for models in “{round_}” from {judgement.epsilon:g} to {epsilon:g}"
        record(round_.project_id, Verb.CHANGED, subject)
        judgement.epsilon = epsilon
        judgement.save()


def compute_judgements(project: Project, on_progress: Callable[[float, str], None]) -> None:
    """Compute what is missing or stale in each round that has a report, and wait for it."""
    rounds = project.rounds.exclude(reports=None).exclude(part_of__in=running_trials(project.pk))
    for round_ in rounds.select_related("version"):
        job = request_judgement(round_).job if judged_runs(round_).exists() else None
        if job and not job.is_finished and run_here(job, on_progress).status != JobStatus.DONE:
            raise Refusal(f"The models in “{round_}” were not judged. {job.error or 'It was cancelled.'}")
