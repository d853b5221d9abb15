"""What the editor reads."""

from typing import Any

from django.db.models import Count, Q
from pydantic import BaseModel

from annotation.models import UNFINISHED, Assignment, Round
from projects.models import Member


class Receipt(BaseModel):
    """Where an assignment stands."""

    revision: int
    status: str
    in_discussion: bool


class AssignmentState(Receipt):
    """`work` holds the `spans` and `answers` that the annotator sees."""

    work: dict[str, Any]


def receipt_of(assignment: Assignment) -> Receipt:
    return Receipt(
        revision=assignment.revision, status=assignment.status, in_discussion=assignment.round.in_discussion
    )


def state_of(assignment: Assignment) -> AssignmentState:
    return AssignmentState(**receipt_of(assignment).model_dump(), work=dict(assignment.work))


def next_assignment(round_: Round, member: Member) -> Assignment | None:
    unfinished = round_.assignments.filter(annotator=member, status__in=UNFINISHED)
    return unfinished.order_by("pk").only("pk", "round").first()


def previous_assignment(assignment: Assignment) -> Assignment | None:
    earlier = Assignment.objects.filter(
        round=assignment.round_id, annotator=assignment.annotator_id, pk__lt=assignment.pk
    )
    return earlier.order_by("pk").only("pk").last()


def own_progress(round_: Round, member: Member) -> dict[str, int]:
    return round_.assignments.filter(annotator=member).aggregate(
        total=Count("pk"), finished=Count("pk", filter=~Q(status__in=UNFINISHED))
    )
