"""What the editor reads."""

from itertools import takewhile
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from pydantic import BaseModel, Field

from annotation.access import blind_work_before, why_not_reopen
from annotation.assistance.showing import Suggested, send_suggestions
from annotation.editor.history import put_before
from annotation.metadata import ShownMeta, shown_meta
from annotation.models import UNFINISHED, Assignment, Flag, FlagKind, Round, Status
from annotation.queue.drawing import why_not_resume
from annotation.training.models import Purpose
from annotation.units import gaps_of
from common.prepared import Prepared
from guidelines.scheme import Scheme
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
    skips: list[dict[str, Any]] = Field(description="Your reasons for skipping that someone has replied to.")
    why_not_reopen: str | None = Field(description="Set if the document is finished and has to stay so.")


class Marked(BaseModel):
    """Where in the text the latest change to a span was made, and which revision it gave."""

    offset: int
    revision: int


class OpenedAssignment(BaseModel):
    id: int
    name: str
    text: str
    layout: dict[str, Any] | None = Field(description="Where headings, speakers, directions and verse are.")
    meta: list[ShownMeta] = Field(description="Only the keys in the guideline's `shown_meta`.")
    gaps: list[int] = Field(description="Where boundaries can stand, if the guideline asks for them.")
    state: AssignmentState
    last_marked: Marked | None
    suggestions: Suggested | None = Field(description="Once these are sent, the submission is assisted.")


class Upcoming(BaseModel):
    assignments: list[OpenedAssignment]


def receipt_of(assignment: Assignment) -> Receipt:
    # While a returned document's place is free, the next edit takes it again.
    can_go_on = assignment.has_returned and not why_not_resume(assignment)
    status = Status.IN_PROGRESS if can_go_on else assignment.shown_status
    return Receipt(revision=assignment.revision, status=status, in_discussion=assignment.round.in_discussion)


def why_stays_finished(assignment: Assignment) -> str | None:
    """Why it cannot be reopened. In a queue, a document that was given up needs a free place."""
    if assignment.has_returned:
        return why_not_resume(assignment)
    was_given_up = assignment.is_drawn and assignment.status == Status.SKIPPED
    return why_not_reopen(assignment) or (why_not_resume(assignment) if was_given_up else None)


def state_of(assignment: Assignment) -> AssignmentState:
    # A flag is a change, so an untouched assignment needs no query.
    flags = list(assignment.flags.prefetch_related("replies__author")) if assignment.revision else []
    return AssignmentState(
        **receipt_of(assignment).model_dump(),
        work=dict(assignment.work),
        flags=[_described(flag) for flag in flags if flag.kind != FlagKind.SKIPPED],
        skips=[_described(flag) for flag in flags if flag.kind == FlagKind.SKIPPED and flag.replies.all()],
        why_not_reopen=None if assignment.status in UNFINISHED else why_stays_finished(assignment),
    )


def _described(flag: Flag) -> dict[str, Any]:
    round_ = flag.assignment.round
    listing = {"round": str(round_.pk)} | ({"state": "settled"} if flag.resolved_at else {})
    return {
        "id": flag.key,
        "kind": flag.kind,
        "start": flag.start,
        "end": flag.end,
        "comment": flag.comment,
        "replies": [{"author": reply.author.name, "text": reply.text} for reply in flag.replies.all()],
        "page": reverse("flags", args=[round_.project_id], query=listing, fragment=f"flag-{flag.pk}"),
    }


def opened(assignment: Assignment, scheme: Scheme) -> OpenedAssignment:
    return _opened(assignment, scheme, send_suggestions([assignment]).get(assignment.pk))


def _opened(assignment: Assignment, scheme: Scheme, suggestions: Suggested | None) -> OpenedAssignment:
    return OpenedAssignment(
        id=assignment.pk,
        name=assignment.shown_name,
        text=assignment.document.text,
        layout=assignment.document.layout,
        meta=shown_meta(assignment.document.meta, scheme),
        gaps=gaps_of(assignment.document.text, scheme.boundary_task.unit) if scheme.boundary_task else [],
        state=state_of(assignment),
        last_marked=_last_marked(assignment) if assignment.revision else None,
        suggestions=suggestions,
    )


def upcoming_after(assignment: Assignment) -> Upcoming:
    """It ends where a trial changes guideline, since that needs another page. So does a practice's key."""
    if assignment.round.purpose == Purpose.PRACTICE:
        return Upcoming(assignments=[])
    round_, short = assignment.round, []
    if round_.is_in_trial:
        later = list(_lengths(_unfinished(round_, assignment.annotator_id), assignment.pk))
    else:
        later = _later_in_round(round_.pk, assignment.annotator_id, assignment.pk)
    for pk, round_id, length in later:
        if length > LONGEST_FETCHED_AHEAD or round_id != round_.pk:
            break
        short.append(pk)
    found = _with_documents(*short) if short else []
    for each in found:
        each.round = round_
    ready = list(takewhile(lambda each: not blind_work_before(each), found))
    scheme, suggested = assignment.round.version.scheme, send_suggestions(ready)
    return Upcoming(assignments=[_opened(each, scheme, suggested.get(each.pk)) for each in ready])


def _lengths(assignments: QuerySet[Assignment], after: int) -> QuerySet[Assignment, tuple[int, int, int]]:
    return assignments.filter(pk__gt=after).values_list("pk", "round", "document__length")[:FETCHED_AHEAD]


@Prepared
def _later_in_round(round_id: int, member_id: int, after: int) -> QuerySet[Assignment, tuple[int, int, int]]:
    own = Assignment.objects.filter(round=round_id, annotator=member_id, status__in=UNFINISHED)
    return _lengths(own.order_by("pk"), after)


@Prepared
def _with_documents(*ids: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk__in=ids).select_related("document").order_by("pk")


def next_assignment(round_: Round, member: Member, after: int = 0) -> Assignment | None:
    """The member's first unfinished assignment after the id `after`, or else their first at all."""
    unfinished = _unfinished(round_, member.pk).only("pk", "round")
    return unfinished.filter(pk__gt=after).first() or unfinished.first()


def _series(round_: Round, member_id: int) -> QuerySet[Assignment]:
    """A member's assignments in the order of work. In a trial it leads through all of the guidelines."""
    rounds = Q(round__part_of=round_.part_of_id) if round_.is_in_trial else Q(round=round_)
    return Assignment.objects.filter(rounds, annotator=member_id).order_by("pk")


def _unfinished(round_: Round, member_id: int) -> QuerySet[Assignment]:
    return _series(round_, member_id).filter(status__in=UNFINISHED)


def earlier_turn(assignment: Assignment, *, under_another_guideline: bool = False) -> Assignment | None:
    """In a trial, the document that is to be done before this one is begun. The order keeps it fair."""
    if not assignment.round.is_in_trial or assignment.status != Status.TO_DO:
        return None
    waiting = _series(assignment.round, assignment.annotator_id).filter(status=Status.TO_DO)
    if under_another_guideline:
        waiting = waiting.exclude(round=assignment.round_id)
    return waiting.filter(pk__lt=assignment.pk).only("pk", "round").first()


def previous(assignment: Assignment) -> Assignment | None:
    earlier = _series(assignment.round, assignment.annotator_id).filter(pk__lt=assignment.pk)
    return earlier.only("pk", "round").last()


def other_progress(assignment: Assignment) -> dict[str, int]:
    """How many other documents the annotator has in this round, and has finished."""
    others = _series(assignment.round, assignment.annotator_id).exclude(pk=assignment.pk)
    if assignment.is_drawn:
        others = others.exclude(status=Status.WITHDRAWN)
    return others.aggregate(total=Count("pk"), finished=Count("pk", filter=~Q(status__in=UNFINISHED)))


def _last_marked(assignment: Assignment) -> Marked | None:
    kinds = ["put_span", "delete_span", "put_relation", "put_boundary", "delete_boundary"]
    changes = assignment.changes.filter(operation__type__in=kinds).order_by("revision")
    if (latest := changes.last()) is None:
        return None
    if "offset" in latest.operation:
        return Marked(offset=latest.operation["offset"], revision=latest.revision)
    if relation := latest.operation.get("relation"):
        span = next((own for own in assignment.work["spans"] if own["id"] == relation["from"]), None)
    else:
        span = latest.operation.get("span") or put_before(latest, "span", latest.operation["id"])
    return Marked(offset=span["start"], revision=latest.revision) if span else None
