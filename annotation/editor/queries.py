"""What the editor reads."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from pydantic import BaseModel

from annotation.models import UNFINISHED, Assignment, Flag, FlagKind, Round, Status
from guidelines.models import GuidelineVersion
from projects.models import Member

FETCHED_AHEAD = 12
LONGEST_FETCHED_AHEAD = 20_000


class Receipt(BaseModel):
    """Where an assignment stands."""

    revision: int
    status: str
    in_discussion: bool


class AssignmentState(Receipt):
    """`work` holds the `spans` and `answers` that the annotator sees. A flag comes with its `replies`."""

    work: dict[str, Any]
    flags: list[dict[str, Any]]


class OpenedAssignment(BaseModel):
    id: int
    name: str
    text: str
    state: AssignmentState


class Upcoming(BaseModel):
    assignments: list[OpenedAssignment]


def receipt_of(assignment: Assignment) -> Receipt:
    return Receipt(
        revision=assignment.revision, status=assignment.status, in_discussion=assignment.round.in_discussion
    )


def state_of(assignment: Assignment) -> AssignmentState:
    # A flag is a change, so an untouched assignment needs no query.
    flags = assignment.flags.exclude(kind=FlagKind.SKIPPED) if assignment.revision else Flag.objects.none()
    return AssignmentState(
        **receipt_of(assignment).model_dump(),
        work=dict(assignment.work),
        flags=[_described(flag) for flag in flags.prefetch_related("replies__author")],
    )


def _described(flag: Flag) -> dict[str, Any]:
    replies = [{"author": reply.author.name, "text": reply.text} for reply in flag.replies.all()]
    place = {"start": flag.start, "end": flag.end}
    return {"id": flag.key, "kind": flag.kind, **place, "comment": flag.comment, "replies": replies}


def opened(assignment: Assignment) -> OpenedAssignment:
    document = assignment.document
    return OpenedAssignment(
        id=assignment.pk, name=document.name, text=document.text, state=state_of(assignment)
    )


def upcoming_after(assignment: Assignment) -> Upcoming:
    later = _unfinished(assignment.round_id, assignment.annotator_id).filter(pk__gt=assignment.pk)
    short = []
    for pk, length in later.values_list("pk", "document__length")[:FETCHED_AHEAD]:
        if length > LONGEST_FETCHED_AHEAD:
            break
        short.append(pk)
    found = Assignment.objects.filter(pk__in=short).select_related("document", "round").order_by("pk")
    return Upcoming(assignments=[opened(each) for each in found])


def next_assignment(round_: Round, member: Member, after: int = 0) -> Assignment | None:
    """The first one left after the given id, or else the first one left at all."""
    unfinished = _unfinished(round_.pk, member.pk).only("pk", "round")
    return unfinished.filter(pk__gt=after).first() or unfinished.first()


def _unfinished(round_id: int, member_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(round=round_id, annotator=member_id, status__in=UNFINISHED).order_by(
        "pk"
    )


def previous_id(assignment: Assignment) -> int | None:
    earlier = Assignment.objects.filter(
        round=assignment.round_id, annotator=assignment.annotator_id, pk__lt=assignment.pk
    )
    return earlier.order_by("pk").values_list("pk", flat=True).last()


def other_progress(assignment: Assignment) -> dict[str, int]:
    """How many other documents the annotator has in this round, and has finished."""
    others = assignment.round.assignments.filter(annotator=assignment.annotator_id).exclude(pk=assignment.pk)
    return others.aggregate(total=Count("pk"), finished=Count("pk", filter=~Q(status__in=UNFINISHED)))


def last_marked_offset(assignment: Assignment) -> int:
    change = assignment.changes.filter(operation__type="put_span").order_by("revision").last()
    return change.operation["span"]["start"] if change else 0


def versions_worked_under(member: Member) -> QuerySet[GuidelineVersion]:
    begun = member.assignments.filter(round=OuterRef("pk")).exclude(status=Status.TO_DO)
    rounds = Round.objects.filter(Exists(begun), project=member.project_id)
    return GuidelineVersion.objects.filter(pk__in=rounds.values("version"))
