"""Adding documents to a round that is open."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from annotation.actions.rounds import MOST_ASSIGNMENTS, deal, give_spans
from annotation.given import Start, from_gold
from annotation.locks import lock_round
from annotation.models import Given, Round, Status
from annotation.queries import assignable_members, document_ids_of, not_fresh_warnings, team_sizes
from annotation.queue.actions import DISCUSSED, enqueue_documents
from annotation.queue.queries import queue_of
from annotation.training.checks import keyed_ids
from common.errors import Conflict, Deleted, Refusal
from common.filters import counted
from projects.log import record
from projects.models import Member, Verb


class Added(NamedTuple):
    documents: int
    notes: list[str]


def why_closed(round_: Round) -> str | None:
    """The reason why a round takes no more documents, or None if it does."""
    if round_.in_discussion:
        return "The round is in discussion, so new work in it would not be blind. Open a new round."
    if round_.part_of:
        way = "Open another trial" if round_.is_in_trial else "Move the groups on to a next text"
        return f"This is a part of “{round_.part_of}”, whose parts must stay comparable. {way}."
    if round_.purpose:
        return f"A {round_.purpose} has the documents of its key. Open another one."
    if round_.given and not round_.given_from:
        return "The round that its spans came from has been deleted. Open a new round."
    if (queue := queue_of(round_)) and queue.is_closed:
        return "The queue is closed. Open a new round."
    return None


def present_annotators(round_: Round) -> list[Member]:
    """Those who work in the round. Whoever has had documents withdrawn is taken to have left it."""
    withdrawn = round_.assignments.filter(status=Status.WITHDRAWN).values("annotator")
    people = assignable_members(round_.project).filter(pk__in=round_.assignments.values("annotator"))
    return list(people.exclude(pk__in=withdrawn))


def usual_team_size(round_: Round) -> int | None:
    """The most annotators that a quarter of the documents have. Some may have lost one to a hand-over."""
    sizes = sorted(team_sizes(round_))
    return sizes[len(sizes) * 3 // 4] if sizes else None


def add_documents(
    round_: Round,
    document_ids: Sequence[int],
    lead: Member,
    annotators: Sequence[Member] | None = None,
    annotators_per_document: int | None = None,
) -> Added:
    """Give a queue the documents that it lacks, or deal them out, by default as the round's others were."""
    if reason := why_closed(round_):
        raise Refusal(reason)
    new, start = _new(round_, document_ids), None
    if round_.given_from:
        start = from_gold(round_.given_from, Given(round_.given), round_.version, new, lead)
    if queue_of(round_):
        if annotators or annotators_per_document:
            raise Refusal("The queue says who draws its documents, and how many people. Name only documents.")
        annotators = []
    elif not (annotators := present_annotators(round_) if annotators is None else annotators):
        raise Refusal("Nobody who can sign in works in this round. Choose who annotates.")
    elif (annotators_per_document or 0) > len(annotators):
        wanted = counted(annotators_per_document or 0, "annotator")
        raise Refusal(f"Each document is to have {wanted}, so choose at least that many.")
    count, notes = _add(round_, new, annotators, annotators_per_document, start)
    if had := len(set(document_ids)) - len(new):
        notes.insert(0, f"{counted(had, 'document was,documents were')} in the round already.")
    return Added(count, [*notes, *(start.left_out if start else []), *not_fresh_warnings(round_, annotators)])


def _new(round_: Round, document_ids: Sequence[int]) -> list[int]:
    if not document_ids:
        raise Refusal(
            "That choice leaves no documents. Choose others, or add documents to the project first."
        )
    known = set(document_ids_of(round_)) | keyed_ids(round_)
    if not (new := [pk for pk in dict.fromkeys(document_ids) if pk not in known]):
        raise Conflict(f"“{round_}” has all of those documents already.")
    return new


@transaction.atomic
def _add(
    round_: Round, new: list[int], annotators: Sequence[Member], size: int | None, start: Start | None
) -> Added:
    lock_round(round_)
    if reason := why_closed(round_):
        raise Refusal(reason)
    if _new(round_, new) != new:
        raise Conflict("Some of those documents were added meanwhile. Try again to add the others.")
    if set(new).difference(round_.project.documents.values_list("pk", flat=True)):
        raise Deleted("One of the documents")
    if start:
        give_spans(round_, start)
        new = start.document_ids
    count, notes = len(new), []
    if not queue_of(round_):
        _deal(round_, new, [member.pk for member in annotators], size)
    elif not (count := enqueue_documents(round_, new)):
        raise Refusal(f"{DISCUSSED} Choose other documents.")
    elif count < len(new):
        notes.append(f"{counted(len(new) - count, 'document is,documents are')} left out. {DISCUSSED}")
    record(round_.project_id, Verb.CHANGED, f"the round “{round_}” by adding {counted(count, 'document')}")
    return Added(count, notes)


def _deal(round_: Round, document_ids: list[int], annotators: list[int], size: int | None) -> None:
    size = min(size or usual_team_size(round_) or len(annotators), len(annotators))
    if round_.assignments.count() + size * len(document_ids) > MOST_ASSIGNMENTS:
        raise Refusal(f"A round holds at most {MOST_ASSIGNMENTS:,} assignments. Open another round.")
    # In one fixed order, documents that are added one by one would all go to the same people.
    deal(round_, document_ids, random.sample(annotators, len(annotators)), size)
