"""Who may reach a round or an assignment, and whose work they may see."""

from datetime import datetime
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.models import (
    HANDED_IN,
    UNFINISHED,
    Assignment,
    Change,
    Document,
    Flag,
    Round,
    RoundSet,
    Status,
)
from annotation.precedent import ShownGold
from annotation.queue.models import Queue, QueuedDocument, QueueMember, QueueState
from annotation.training.models import AnswerKey, Purpose
from common.prepared import Prepared
from projects.access import Visitor, access_project
from projects.models import Member

MANY_ROWS = 10_000

_round = Prepared(lambda pk: Round.with_training.select_related("version", "project").filter(pk=pk))


def access_round(
    user: Visitor, round_id: int, *, lead: bool = False, training: bool = False
) -> tuple[Round, Member]:
    """A practice or a test is found only with `training`, so it has no report, cases or gold."""
    round_ = _round.first(round_id)
    if round_ is None or (round_.purpose and not training):
        raise Http404("No Round matches the given query.")
    member = access_project(user, round_.project_id, lead=lead)
    if round_.part_of_id and not visible_rounds(member).filter(pk=round_id).exists():
        raise Http404("That round is another group's.")
    return round_, member


def access_set(user: Visitor, set_id: int, *, lead: bool = False) -> tuple[RoundSet, Member]:
    round_set = get_object_or_404(RoundSet.objects.select_related("project"), pk=set_id)
    return round_set, access_project(user, round_set.project_id, lead=lead)


def visible_rounds(member: Member) -> QuerySet[Round]:
    """Of a round in groups or a trial, an annotator knows only the parts in which they have documents."""
    rounds = Round.objects.filter(project=member.project_id)
    own = Exists(Assignment.objects.filter(round=OuterRef("pk"), annotator=member.pk))
    return rounds if member.is_lead else rounds.filter(Q(part_of=None) | own)


def discussed_rounds(member: Member) -> QuerySet[Round]:
    """The rounds in which an annotator may read the others' work."""
    return visible_rounds(member).exclude(discussion_opened_at=None)


@Prepared
def _assignment(pk: int) -> QuerySet[Assignment]:
    found = Assignment.objects.select_related("round__version", "round__assistance", "annotator")
    return found.defer("round__version__instructions").filter(pk=pk)


def access_own_assignment(user: Visitor, assignment_id: int) -> tuple[Assignment, Member]:
    """Work in progress is its annotator's alone; not even a lead opens it."""
    for assignment in _assignment(assignment_id) if user.is_authenticated else ():
        if assignment.annotator.user_id == user.pk and assignment.annotator.removed_at is None:
            assignment.round.version.share_scheme()
            return assignment, assignment.annotator
    raise Http404("That is not your assignment.")


def access_history(user: Visitor, assignment_id: int) -> tuple[Assignment, Member]:
    """A member reads their own changes, and a lead also those behind any submission that they may see."""
    assignment = get_object_or_404(Assignment.objects.select_related("round__version"), pk=assignment_id)
    member = access_project(user, assignment.round.project_id)
    is_own = assignment.annotator_id == member.pk
    if not is_own and not (member.is_lead and visible_submissions(member).filter(pk=assignment_id).exists()):
        raise Http404("That is not your assignment.")
    return assignment, member


def blind_to(
    member: Member,
    field: str = "document",
    *,
    having: QuerySet[Assignment] | None = None,
    among: QuerySet[Any] | None = None,
) -> Q:
    """A filter for rows on a document that the member has yet to finish, could draw or may be tested on.

    Nothing that others said about these may reach the member, whatever their role. A queue is asked about
    each row, so a few rows cost little however large it is.
    `having` are assignments that are about to be theirs, whose documents they will not draw again.
    `among` are the rows to be filtered, if all will be read. A queue is then asked once about each document.
    """
    unfinished = Assignment.objects.filter(annotator=member, status__in=UNFINISHED)
    is_blind = Q((f"{field}__in", unfinished.values("document")))
    if not member.is_lead:
        is_blind |= Q((f"{field}__in", secret_keys(member).values("document")))
    for queue in queues_of(member):
        rows = could_draw(queue, member).filter(due__gt=0)
        if having is not None:
            had = having.filter(round=queue.round_id).exclude(status=Status.WITHDRAWN)
            rows = rows.exclude(document__in=had.values("document"))
        if among is not None and among[MANY_ROWS:].exists():
            # This condition stands first, since SQLite tests them in order.
            shared = QueuedDocument.objects.filter(Exists(among.filter(**{field: OuterRef("document")})))
            is_blind |= Q((f"{field}__in", (shared & rows).values("document")))
        else:
            is_blind |= Q(Exists(rows.filter(document=OuterRef(field))))
    return is_blind


def blind_documents(member: Member) -> QuerySet[Any, int]:
    """The ids of all that `blind_to` finds. To filter other rows, use that."""
    documents = Document.objects.filter(blind_to(member, "pk"), project=member.project_id)
    return documents.annotate(document=F("pk")).values_list("document", flat=True)


def keys_in_use(project_id: int) -> QuerySet[AnswerKey]:
    """The keys of open tests, and those of checks until their queue closes or their round is discussed."""
    in_test = Q(round__purpose=Purpose.TEST, round__exercise__is_open=True)
    is_check = Q(round__purpose="", round__discussion_opened_at=None)
    in_use = in_test | (is_check & ~Q(round__queue__state=QueueState.CLOSED))
    return AnswerKey.objects.filter(in_use, round__project=project_id)


def secret_keys(member: Member) -> QuerySet[AnswerKey]:
    """They stay secret from annotators who are through, who may get another try or could tell the others."""
    return AnswerKey.objects.none() if member.is_lead else keys_in_use(member.project_id)


def queues_of(member: Member) -> QuerySet[Queue]:
    """The queues that the member may draw from, now or after a pause. A lead has to be chosen."""
    is_in = Q(Exists(QueueMember.objects.filter(queue=OuterRef("pk"), member=member)))
    if not member.is_lead:
        is_in |= Q(is_for_everyone=True)
    queues = Queue.objects.filter(is_in, round__project=member.project_id).exclude(state=QueueState.CLOSED)
    return queues.select_related("round") if member.user_id and not member.removed_at else queues.none()


def is_open_to(queue: Queue, member: Member) -> bool:
    """Whether it is among `queues_of`. For most draws, this needs no query."""
    if queue.is_closed or not member.user_id or member.removed_at:
        return False
    return (queue.is_for_everyone and not member.is_lead) or queue.chosen.filter(member=member).exists()


def could_draw(queue: Queue, member: Member, *, even_skipped: bool = False) -> QuerySet[QueuedDocument]:
    """The queue's documents that are new to the member, whether or not they have a free place.

    One that went back to the queue from the member is still new. One on which they could read others' work
    is not, unless the round itself starts from others' spans.
    """
    same = Q(document=OuterRef("document"))
    here = Assignment.objects.filter(same, round=queue.round_id)
    given_up = [Status.WITHDRAWN, *[Status.SKIPPED] * even_skipped]
    barred: list[QuerySet[Any, Any]] = [here.filter(annotator=member.pk).exclude(status__in=given_up)]
    given = given_documents(member).filter(same)
    if queue.round.given:
        barred.append(Assignment.objects.filter(same, annotator=member.pk, status__in=UNFINISHED))
        barred.append(given.filter(round__given_from=queue.round_id))
    else:
        barred += [given, exposed_documents(member).filter(same).exclude(round=queue.round_id)]
        barred.append(ShownGold.objects.filter(same, member=member.pk))
    rows = QueuedDocument.objects.filter(round=queue.round_id)
    if member.is_lead:
        # A lead could read the work from before they were chosen, and that on a finished document.
        since = queue.chosen.filter(member=member.pk).values("chosen_at")
        barred.append(here.exclude(annotator=member.pk).filter(changes__made_at__lt=Subquery(since)))
        rows = rows.filter(was_finished=False)
    elif member.led_until:
        barred.append(here.exclude(annotator=member.pk).filter(changes__made_at__lt=member.led_until))
    # Given NOT EXISTS, PostgreSQL may compare each row with every one of the member's assignments.
    # Given a plain IS NULL, it expects no row to pass, and may look at all before it takes the first.
    bar = Coalesce(*(Subquery(each.values("pk")[:1]) for each in barred))
    return rows.filter(Case(When(IsNull(bar, True), then=True), default=False))


def exposed_documents(member: Member) -> QuerySet[Assignment, int]:
    """Ids of the documents on which the member has been able to read others' work or a key, in any round.

    New work of theirs on these would not be blind. Nothing records what a member did read, so this errs
    towards blindness: a document counts even while an unfinished assignment hides it, and so does a
    submission or flag that was taken back. Only gold that was shown as precedent is on record.
    Add `.filter(document=...)` to ask about some documents only.
    """
    readable = Q(status=Status.SUBMITTED)
    if member.is_lead:
        flagged = Exists(Flag.objects.filter(assignment=OuterRef("pk")))
        changes = Change.objects.filter(assignment=OuterRef("pk"), operation__type__in=["reopen", "put_flag"])
        readable |= Q(status=Status.SCORED) | flagged | (Q(revision__gt=0) & Exists(changes))
    else:
        readable &= Q(round__in=discussed_rounds(member))
        if member.led_until:
            readable |= _readable_by_leads_until(member.led_until)
    shown = ShownGold.objects.filter(member=member.pk, document=OuterRef("document"))
    practised = Q(annotator=member.pk, status=Status.SCORED, round__purpose=Purpose.PRACTICE)
    readable = (readable & ~Q(annotator=member.pk)) | Exists(shown) | practised
    seen = Assignment.objects.filter(readable, round__project=member.project_id)
    return seen.values_list("document", flat=True)


def _readable_by_leads_until(time: datetime) -> Q:
    """Imported work may have no time, so then its round's counts."""
    handed_in = Q(submitted_at__lt=time) | Q(revision=0, round__created_at__lt=time)
    flags = Flag.objects.filter(assignment=OuterRef("pk"), created_at__lt=time)
    changes = Change.objects.filter(
        assignment=OuterRef("pk"), operation__type__in=["submit", "put_flag"], made_at__lt=time
    )
    return (Q(status__in=HANDED_IN) & handed_in) | Exists(flags) | Exists(changes)


def given_documents(member: Member) -> QuerySet[Assignment, int]:
    """Ids of the documents on which the member is given spans, which come from others' work."""
    own = Assignment.objects.filter(annotator=member.pk).exclude(round__given="")
    return own.values_list("document", flat=True)


def blind_work_before(assignment: Assignment) -> Assignment | None:
    """The member's unfinished work on the same document that this assignment's given spans would sway.

    Of two rounds that both give spans, the earlier comes first.
    """
    if not assignment.round.given or assignment.status != Status.TO_DO:
        return None
    own = Assignment.objects.filter(annotator=assignment.annotator_id, document=assignment.document_id)
    return own.filter(Q(round__given="") | Q(round__lt=assignment.round_id), status__in=UNFINISHED).first()


def why_wait(first: Assignment) -> str:
    """`first` is what `blind_work_before` found."""
    return (
        f"Finish “{first.document}” in “{first.round.part_of or first.round}” first. "
        "Its given spans would show you others’ work on it."
    )


def why_not_reopen(assignment: Assignment) -> str | None:
    """The reason why a finished assignment has to stay as it is, or None if its annotator may reopen it."""
    if assignment.status == Status.WITHDRAWN:
        return "A lead has withdrawn this document from you, so it cannot be reopened."
    if assignment.round.purpose == Purpose.TEST:
        return "In a test, a document stays as you handed it in."
    if assignment.round.purpose:
        return "In a practice, it stays beside its key." if assignment.status == Status.SCORED else None
    if assignment.round.in_discussion:
        return (
            "The round is in discussion, so your submission stays as it is. "
            "Changes that you make now are kept beside it."
        )
    if (
        secret_keys(assignment.annotator)
        .filter(round=assignment.round, document=assignment.document_id)
        .exists()
    ):
        return None  # The others' work on a check is hidden, and a refusal would give the check away.
    given = given_documents(assignment.annotator)
    if assignment.round.given:
        given = given.filter(round__gt=assignment.round_id)
    seen = exposed_documents(assignment.annotator), given
    if any(documents.filter(document=assignment.document_id).exists() for documents in seen):
        return "You have been able to read others’ work on this document, so it cannot be reopened."
    return None


def visible_submissions(member: Member) -> QuerySet[Assignment]:
    """The member's own submissions, and the others' that their role and blindness let them read now."""
    others = ~blind_to(member)
    if not member.is_lead:
        others = Q(round__in=discussed_rounds(member)) & others
    submitted = Assignment.objects.filter(round__project=member.project_id, status=Status.SUBMITTED)
    return submitted.filter(Q(annotator=member) | others)


def shown_as_submitted(member: Member, round_: Round) -> QuerySet[Assignment]:
    """A round's `visible_submissions` and the member's own checks, which would stand out if missing."""
    shown = Q(annotator=member, status__in=HANDED_IN)
    if member.is_lead or discussed_rounds(member).filter(pk=round_.pk).exists():
        shown |= Q(status=Status.SUBMITTED) & ~blind_to(member)
    return round_.assignments.filter(shown)


def visible_flags(member: Member, within: QuerySet[Round] | None = None) -> QuerySet[Flag]:
    """The member's own flags. A lead also sees the others', unless blind, as a flag gives away a span."""
    readable = Q(annotator=member)
    if member.is_lead:
        readable |= ~blind_to(member)
    # Given a join or EXISTS, a database may look for flags in each of the project's assignments.
    assignment = Assignment.objects.filter(readable, pk=OuterRef("assignment")).values("round")
    rounds = Round.with_training.filter(project=member.project_id)
    flags = Flag.objects.alias(round=Subquery(assignment))
    return flags.filter(round__in=(rounds if within is None else rounds & within).values("pk"))
