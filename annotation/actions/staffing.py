"""Changing who does what in a round that is under way."""

from django.db import transaction
from django.db.models import F

from annotation.models import UNFINISHED, Assignment, Round, Status
from annotation.queries import document_ids_of
from common.errors import Conflict, Refusal
from common.inserting import insert_rows
from projects.actions.projects import lock_project
from projects.models import Member

NOTHING_TO_HAND_OVER = (
    "That annotator has no unfinished documents here. They were finished or handed over meanwhile."
)


@transaction.atomic
def add_annotator(round_: Round, annotator: Member) -> int:
    """Assign every document of the round that they do not have yet. Returns how many."""
    _lock(round_)
    _refuse_if_not_blind(round_, annotator)
    theirs = round_.assignments.filter(annotator=annotator).values("document")
    document_ids = list(document_ids_of(round_).exclude(document__in=theirs))
    if not document_ids:
        raise Conflict(f"{annotator} already has every document of this round.")
    return _assign(round_, annotator, document_ids)


@transaction.atomic
def hand_over(round_: Round, giver: Member, taker: Member | None) -> int:
    """Pass the giver's unfinished documents to the taker, or to nobody. Returns how many the giver lost.

    Work that was begun is kept, as withdrawn. A document that the taker has already stays with the giver.
    """
    _lock(round_)
    unfinished = round_.assignments.filter(annotator=giver, status__in=UNFINISHED)
    if not unfinished.exists():
        raise Conflict(NOTHING_TO_HAND_OVER)
    if taker:
        _refuse_if_not_blind(round_, taker)
        unfinished = unfinished.exclude(
            document__in=round_.assignments.filter(annotator=taker).values("document")
        )
    document_ids = list(unfinished.select_for_update(of=["self"]).values_list("document", flat=True))
    if not document_ids:
        raise Refusal(
            f"{taker} already has all that {giver} has yet to finish. Choose someone else, or nobody."
        )
    unfinished.filter(revision=0).delete()
    unfinished.update(status=Status.WITHDRAWN, revision=F("revision") + 1)
    if taker:
        _assign(round_, taker, document_ids)
    return len(document_ids)


def _lock(round_: Round) -> None:
    lock_project(round_.project_id)
    # Submitting, reopening and opening the discussion take this row too.
    Round.objects.select_for_update(no_key=True).get(pk=round_.pk)


def _refuse_if_not_blind(round_: Round, newcomer: Member) -> None:
    round_.refresh_from_db(fields=["discussion_opened_at"])
    if round_.in_discussion:
        raise Refusal(
            f"{newcomer} can already see the others' work in this round. Open a new round for them."
        )


def _assign(round_: Round, annotator: Member, document_ids: list[int]) -> int:
    insert_rows(Assignment(round=round_, annotator=annotator), ["document"], ((pk,) for pk in document_ids))
    return len(document_ids)
