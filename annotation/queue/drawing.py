"""Taking the next document from a queue."""

from collections.abc import Hashable
from datetime import datetime
from functools import lru_cache, partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.access import could_draw, is_open_to
from annotation.models import UNFINISHED, Assignment, Round, Status
from annotation.queue.models import Queue, QueuedDocument, QueueState
from annotation.queue.places import WITHOUT_PLACE, abandoned, give_up, has_abandoned, lock_queue
from annotation.queue.queries import open_queues
from annotation.training.checks import check_due
from annotation.training.results import why_not_admitted
from common.filters import counted
from common.prepared import Prepared, execute
from projects.models import Member

NONE_LEFT = "The queue has no more documents for you."
TAKE_PLACE = "UPDATE annotation_queueddocument SET free = free - 1 WHERE round_id = %s AND document_id = %s"


def draw(round_: Round, member: Member) -> Assignment | None:
    """The document that the member holds, or else a new one. `why_none` says why there is none.

    The queue's lock lets one person draw at a time, so no place is given twice, and two tabs get the same.
    """
    is_admitted = not why_not_admitted(round_, member)  # Their test is scored before anyone has to wait.
    with transaction.atomic():
        return _draw(lock_queue(round_.pk), member, is_admitted)


@Prepared
def _held(round_id: int, member_id: int) -> QuerySet[Assignment, tuple[int]]:
    own = Assignment.objects.filter(round=round_id, annotator=member_id, status__in=UNFINISHED)
    return own.select_for_update(no_key=True).values_list("pk")


@Prepared
def _begun(round_id: int, member_id: int) -> QuerySet[Assignment, tuple[int, int, str]]:
    own = Assignment.objects.filter(round=round_id, annotator=member_id)
    return own.filter(status__in=[*UNFINISHED, Status.WITHDRAWN]).values_list("pk", "document", "status")


def _draw(queue: Queue, member: Member, is_admitted: bool) -> Assignment | None:
    # This waits for a submission in another tab, so that a finished document is not given again.
    _held(queue.round_id, member.pk)
    if has_abandoned(queue):
        give_up(queue, abandoned(queue))
    own, now = Assignment.objects.filter(round=queue.round_id, annotator=member), timezone.now()
    # Asked for the first by id, PostgreSQL may go through every assignment in that order.
    begun = sorted(_begun(queue.round_id, member.pk))
    if held := [pk for pk, _, status in begun if status in UNFINISHED]:
        own.filter(pk=held[0]).update(active_at=now)
        return own.get(pk=held[0])
    if not is_admitted or queue.state != QueueState.OPEN or _why_no_room(queue, member):
        return None
    returned = {document: pk for pk, document, _ in begun}
    # What the member had begun comes first, if nobody has taken its place.
    document = _free(queue, member).filter(document__in=returned).first() if returned else None
    if not (document := document or _next_free(queue, member)):
        return None
    if document not in returned and (check := check_due(queue.round, member)):
        return own.create(round=queue.round, document_id=check, annotator=member, active_at=now)
    execute(TAKE_PLACE, [queue.round_id, document])
    if document not in returned:
        return own.create(round=queue.round, document_id=document, annotator=member, active_at=now)
    resumed = own.filter(pk=returned[document])
    resumed.update(status=Status.IN_PROGRESS, active_at=now)
    return resumed.get()


def _free(queue: Queue, member: Member) -> QuerySet[QueuedDocument, int]:
    rows = could_draw(queue, member).filter(free__gt=0)
    return rows.order_by("position").values_list("document", flat=True)


def _next_free(queue: Queue, member: Member) -> int | None:
    """The first of `_free`."""
    query = _first_free(
        queue, (queue.round_id, queue.round.given), member.project_id, member.role, member.led_until
    )
    return next((document for (document,) in query(member.pk)), None)


@lru_cache(maxsize=100)
def _first_free(
    queue: Queue, facts: Hashable, project_id: int, role: str, led_until: datetime | None
) -> Prepared[tuple[int]]:
    """One query for all who are alike. Queues are equal if their ids are, so `facts` has the rest."""
    alike = partial(Member, project_id=project_id, role=role, led_until=led_until)
    return Prepared(lambda pk: _free(queue, alike(pk=pk)).values_list("document")[:1])


def why_not_draw(queue: Queue, member: Member) -> str | None:
    """What keeps the member from any new document of this queue."""
    if queue.state != QueueState.OPEN:
        return f"The queue is {queue.state}."
    return _why_no_place(queue, member)


def _why_no_place(queue: Queue, member: Member) -> str | None:
    return _why_no_room(queue, member) or why_not_admitted(queue.round, member)


def _why_no_room(queue: Queue, member: Member) -> str | None:
    if not is_open_to(queue, member):
        return "The queue is closed." if queue.is_closed else "The queue is not open to you."
    if not queue.most_per_person:
        return None
    own = Assignment.objects.filter(round=queue.round_id, annotator=member).exclude(status__in=WITHOUT_PLACE)
    if own.count() >= queue.most_per_person:
        return f"You have had {counted(queue.most_per_person, 'document')}, which is the most for one person."
    return None


def why_none(queue: Queue, member: Member) -> str | None:
    """Why `draw` would give the member no new document, or None if it would give one."""
    if reason := why_not_draw(queue, member):
        return reason
    if _next_free(queue, member):
        return None
    returning = list(abandoned(queue).values_list("document", flat=True))
    return None if returning and could_draw(queue, member).filter(document__in=returning) else NONE_LEFT


def waiting_queues(member: Member) -> list[Queue]:
    """The queues that have a new document for the member now."""
    return [queue for queue in open_queues(member) if not why_none(queue, member)]


def why_not_resume(assignment: Assignment) -> str | None:
    """Why a document that went back to its queue, or was skipped, cannot be its annotator's again.

    A pause stops nobody from going on with a document that they had drawn.
    """
    queue, member = Queue.objects.select_related("round").get(round=assignment.round_id), assignment.annotator
    places = could_draw(queue, member, even_skipped=True).filter(document=assignment.document_id, free__gt=0)
    is_free = places.exists() or queue.round.answer_keys.filter(document=assignment.document_id).exists()
    reason = _why_no_place(queue, member) or (None if is_free else "Its place is no longer free.")
    return reason and f"This document went back to the queue. {reason} Your work is kept, but does not count."
