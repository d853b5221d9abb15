"""Counting the places on a queue's documents. `annotation/locks.py` says who may write here."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation.locks import share_round
from annotation.models import UNFINISHED, Assignment, Status
from annotation.queue.models import Queue, QueuedDocument, QueueState
from common.errors import Deleted
from common.prepared import Prepared
from projects.models import Project

MOST_SKIPS = 3  # A document that so many people have skipped goes to nobody else.
WITHOUT_PLACE = [Status.SKIPPED, Status.WITHDRAWN]
ROWS_A_QUERY = 900


@Prepared
def _locked(round_id: int) -> QuerySet[Queue]:
    return (
        Queue.objects.select_for_update(no_key=True, of=["self"])
        .select_related("round")
        .filter(round=round_id)
    )


def lock_queue(round_id: int) -> Queue:
    """Share the round, lock its queue but not its project, and read the queue as it then stands."""
    share_round(round_id)
    if not (queue := _locked.first(round_id)):
        raise Deleted("The round")
    return queue


def _scope(round_id: int, *document_ids: int) -> Q:
    return Q(round=round_id) & (Q(document__id__in=document_ids) if document_ids else Q())


@Prepared
def _counts(round_id: int, *document_ids: int) -> QuerySet[QueuedDocument, tuple[Any, ...]]:
    rows = QueuedDocument.objects.filter(_scope(round_id, *document_ids))
    # Two people may submit one document at once. The second waits here, and then counts the first.
    rows = rows.select_for_update(no_key=True) if document_ids else rows
    return rows.values_list("pk", "document", "lot", "wanted", "free", "due")


@Prepared
def _statuses(round_id: int, *document_ids: int) -> QuerySet[Assignment, tuple[int, str]]:
    return Assignment.objects.filter(_scope(round_id, *document_ids)).values_list("document", "status")


def recount(queue: Queue, document_ids: Collection[int] | None = None) -> None:
    """Work out the places on these documents, or on all for a caller who holds the round alone."""
    if document_ids is None:
        _recount(queue)
        return
    ids = sorted(document_ids)
    for start in range(0, len(ids), ROWS_A_QUERY):
        _recount(queue, *ids[start : start + ROWS_A_QUERY])


def _recount(queue: Queue, *document_ids: int) -> None:
    rows = _counts(queue.round_id, *document_ids)
    taken, held, skips = Counter[int](), Counter[int](), Counter[int]()
    for document, status in _statuses(queue.round_id, *document_ids):
        taken[document] += status not in WITHOUT_PLACE
        held[document] += status in UNFINISHED
        skips[document] += status == Status.SKIPPED
    changed = defaultdict(list)
    for pk, document, lot, *before in rows:
        wanted, is_over = queue.wanted_by(lot), queue.is_closed or skips[document] >= MOST_SKIPS
        free = 0 if is_over else max(0, wanted - taken[document])
        if (counts := [wanted, free, free + held[document]]) != before:
            changed[*counts].append(pk)
    for (wanted, free, due), ids in changed.items():
        values = {"wanted": wanted, "free": free, "due": due} | ({} if due else {"was_finished": True})
        for start in range(0, len(ids), ROWS_A_QUERY):
            QueuedDocument.objects.filter(pk__in=ids[start : start + ROWS_A_QUERY]).update(**values)


def close(queue: Queue) -> None:
    """Nothing more is drawn. People can still finish what they hold."""
    queue.state = QueueState.CLOSED
    queue.save(update_fields=["state"])
    give_up(queue, abandoned(queue))
    QueuedDocument.objects.filter(round=queue.round_id, free__gt=0).update(due=F("due") - F("free"), free=0)


def mend_restored(project: Project) -> None:
    """Another program may have written the archive, so its counts are not relied on."""
    drawn = Assignment.objects.filter(round__project=project, active_at__isnull=False)
    drawn.filter(round__queue=None).update(active_at=None)
    for queue in Queue.objects.filter(round__project=project):
        recount(queue)


def holds(queue: Queue) -> QuerySet[Assignment]:
    """The assignments that people have drawn and not finished."""
    return _holds(queue.round_id)


def _holds(round_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(round=round_id, status__in=UNFINISHED, active_at__isnull=False)


def abandoned(queue: Queue) -> QuerySet[Assignment]:
    return _idle(queue.round_id, _patience_ends(queue))


def has_abandoned(queue: Queue) -> bool:
    return bool(_first_idle(queue.round_id, _patience_ends(queue)))


def _patience_ends(queue: Queue) -> datetime:
    return timezone.now() - timedelta(minutes=queue.return_after_minutes)


def _idle(round_id: int, since: datetime) -> QuerySet[Assignment]:
    return _holds(round_id).filter(Q(active_at__lt=since) | Q(annotator__removed_at__isnull=False))


_first_idle = Prepared(lambda round_id, since: _idle(round_id, since).values_list("pk")[:1])


def give_up(queue: Queue, assignments: QuerySet[Assignment]) -> None:
    """Return these assignments' places to the queue. One that is being saved just now is left alone.

    The work and its revision stay, so that edits which wait in a browser still fit.
    """
    locked = assignments.select_for_update(no_key=True, skip_locked=True, of=["self"])
    if documents := dict(locked.values_list("pk", "document")):
        Assignment.objects.filter(pk__in=documents).update(status=Status.WITHDRAWN)
        recount(queue, set(documents.values()))


def return_abandoned(queue: Queue) -> None:
    """For pages that count. Drawing does this itself, so no timer is needed."""
    if has_abandoned(queue):
        with transaction.atomic():
            queue = lock_queue(queue.round_id)
            give_up(queue, abandoned(queue))
