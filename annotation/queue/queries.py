"""Reading queues."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from annotation.access import queues_of
from annotation.assistance.reliability import is_set_aside
from annotation.models import Assignment, Round, Status
from annotation.queue.models import Queue, QueuedDocument, QueueState
from annotation.queue.places import MOST_SKIPS
from common.errors import Refusal
from projects.models import Member

# Django cannot join a table to a grouped query.
_STANDING = """
    SELECT count(*), count(*) FILTER (WHERE submitted >= wanted),
           count(*) FILTER (WHERE submitted < wanted AND skipped >= %s),
           (SELECT count(*) FROM annotation_queueddocument WHERE round_id = %s)
    FROM (SELECT document_id, count(*) FILTER (WHERE status = %s) AS submitted,
                 count(*) FILTER (WHERE status = %s) AS skipped
          FROM annotation_assignment WHERE round_id = %s GROUP BY document_id) AS begun
    CROSS JOIN annotation_queueddocument AS queued
    WHERE queued.round_id = %s AND queued.document_id = begun.document_id
"""


def queue_of(round_: Round) -> Queue | None:
    return getattr(round_, "queue", None)


def required_queue(round_: Round) -> Queue:
    if (queue := queue_of(round_)) is None:
        raise Refusal(f"“{round_}” has no queue. Its documents were dealt out when it was opened.")
    return queue


def open_queues(member: Member) -> QuerySet[Queue]:
    """The queues that are open to the member now, the newest first. They may have run out."""
    return queues_of(member).filter(state=QueueState.OPEN).order_by("-round")


def free_places(rounds: Iterable[Round | int]) -> dict[int, int]:
    """By round, the assignments that are yet to be drawn."""
    rows = QueuedDocument.objects.filter(round__in=rounds, free__gt=0)
    return dict(rows.values_list("round").annotate(Sum("free")))


def standing_of(queue: Queue) -> dict[str, int]:
    """How many documents the queue has, how many have all their submissions, and how many were given up."""
    with connection.cursor() as cursor:
        cursor.execute(
            _STANDING,
            [MOST_SKIPS, queue.round_id, Status.SUBMITTED, Status.SKIPPED, queue.round_id, queue.round_id],
        )
        begun, finished, given_up, total = cursor.fetchone()
    return {"total": total, "finished": finished, "given_up": given_up, "not_begun": total - begun}


def short_of_a_pair(rounds: Iterable[Round]) -> dict[int, int]:
    """By round, the drawn documents that are meant for several annotators, but lack two submissions."""
    own = Assignment.objects.filter(round=OuterRef("round"), document=OuterRef("document"))
    submitted = own.filter(status=Status.SUBMITTED).values("document").annotate(count=Count("*"))
    rows = QueuedDocument.objects.filter(
        Exists(own), ~Exists(submitted.filter(count__gt=1)), ~is_set_aside(), round__in=rounds, wanted__gt=1
    )
    return dict(rows.values_list("round").annotate(count=Count("*")))
