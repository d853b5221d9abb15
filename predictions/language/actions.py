"""Starting, cancelling and resuming a run. Each takes the project's lock, as the job does to finish."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.models import Round
from common.errors import Deleted, Refusal
from common.filters import counted
from guidelines.models import GuidelineVersion
from jobs.models import Lane
from jobs.queue import cancel, enqueue
from predictions.actions import ROWS_AT_ONCE, store_predictions
from predictions.language.models import Due, Endpoint, Usage
from predictions.language.planning import planned_run
from predictions.language.reusing import take_over
from predictions.language.settings import endpoint_of, settings_of
from predictions.models import Prediction, Run
from predictions.queries import ANSWERED, FAILED
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import Member, Verb

JOB = "language-model"


@transaction.atomic
def start_run(
    member: Member,
    endpoint: Endpoint,
    version: GuidelineVersion,
    document_ids: Iterable[int],
    *,
    draft: dict[str, Any] | None = None,
    round_: Round | None = None,
    settings: dict[str, Any] | None = None,
) -> Run:
    """Have the model code the documents. The caller has shown the lead `endpoint.host`.

    If a run was begun with the same model, version, draft and settings, the documents join that one, and
    only those without an answer or a problem are sent. `draft` has `instructions` and `scheme`, and
    `settings` may have `temperature`. The run has no job if it was restored and nothing is left to send.
    """
    lock_project(member.project_id)
    present = set(member.project.documents.values_list("pk", flat=True))
    if not (chosen := [pk for pk in dict.fromkeys(document_ids) if pk in present]):
        raise Refusal("There are no such documents, so nothing was started.")
    if round_ and not Round.with_training.filter(pk=round_.pk).exists():
        raise Deleted("The round")
    run = planned_run(endpoint, version, draft, settings)
    if not run.pk:
        run.author, run.round = member, round_
        run.save()
    elif run.round_id and run.round != round_:
        run.round = None
        run.save(update_fields=["round"])
    take_over(run, chosen)
    known = set(run.predictions.values_list("document", flat=True))
    store_predictions(run, (Prediction(document_id=pk) for pk in chosen if pk not in known))
    waiting = set(_waiting(run))
    _send(run, [pk for pk in chosen if pk in waiting])
    return run


@transaction.atomic
def resume_run(run: Run, among: Collection[int] | None = None) -> None:
    """Send every document that has neither an answer nor a problem, or those of them `among` these ids."""
    _lock(run)
    _send(run, [pk for pk in _waiting(run) if among is None or pk in among])


@transaction.atomic
def retry_failed(run: Run, problems: Collection[str] = ()) -> None:
    """Send the documents with these problems again, or with any. The service charges for them again."""
    _lock(run)
    failed = run.predictions.filter(FAILED, **({"problem__in": problems} if problems else {}))
    ids = list(failed.order_by("pk").values_list("document", flat=True))
    store_predictions(run, (Prediction(document_id=pk) for pk in ids))
    _send(run, ids)
    Usage.objects.filter(run=run).update(retried=F("retried") + len(ids))


@transaction.atomic
def cancel_run(run: Run) -> None:
    """The answers to requests that are under way are still stored."""
    _lock(run)
    if run.job:
        cancel(run.job)


def _lock(run: Run) -> None:
    lock_project(run.project_id)
    try:
        run.refresh_from_db()
    except Run.DoesNotExist:
        raise Deleted("The run") from None
    settings_of(run)


def _waiting(run: Run) -> list[int]:
    return list(run.predictions.exclude(ANSWERED | FAILED).order_by("pk").values_list("document", flat=True))


def _send(run: Run, document_ids: list[int]) -> None:
    if not document_ids:
        return
    endpoint = endpoint_of(run)
    Usage.objects.get_or_create(run=run)
    if not run.job or run.job.is_finished:
        # What a stopped job had left is sent only if somebody asks for it again.
        run.due.all().delete()
        run.job = enqueue(JOB, Lane.NETWORK, run_id=run.pk)
        run.save(update_fields=["job"])
    due = set(run.due.values_list("document", flat=True))
    if added := [Due(run=run, document_id=pk) for pk in reversed(document_ids) if pk not in due]:
        Due.objects.bulk_create(added, ROWS_AT_ONCE)
        record(run.project_id, Verb.EXPORTED, f"{counted(len(added), 'document')} to the model {endpoint}")
