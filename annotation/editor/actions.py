"""The one way in which an annotator's work changes."""

from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.access import blind_work_before, why_wait
from annotation.assistance.showing import note_assistance
from annotation.editor import doubts, rules
from annotation.editor.draft import Draft
from annotation.editor.operations import (
    Answer,
    Batch,
    DeleteFlag,
    DeleteSpan,
    Operation,
    PutFlag,
    PutSpan,
    Reopen,
    Skip,
    Submit,
)
from annotation.editor.queries import earlier_turn, why_stays_finished
from annotation.editor.timing import add_time
from annotation.locks import hold_round, raise_revision, share_round
from annotation.models import UNFINISHED, Assignment, Change, Status
from annotation.queue.drawing import why_not_resume
from annotation.queue.places import recount
from annotation.training.models import AnswerKey, ScoredWork
from annotation.work import Work
from common.errors import Conflict, Refusal
from common.prepared import Prepared, insert, update
from projects.models import Member

WITHDRAWN = "A lead has withdrawn this document from you."
CHANGED_ELSEWHERE = "This document was changed in another tab or on another computer."
SAVED_FIELDS = [
    *("status", "revision", "draft", "submission", "submitted_at"),
    *("active_at", "active_seconds", "assisted", "lacked_suggestions"),
]


@Prepared
def _locked(pk: int) -> QuerySet[Any]:
    locked = Assignment.objects.select_for_update(no_key=True, of=["self"]).filter(pk=pk)
    return locked.select_related("round__assistance").annotate(text_length=F("document__length"))


@Prepared
def _changes_called(assignment_id: int, *keys: str) -> QuerySet[Change, tuple[str, int, Any]]:
    return Change.objects.filter(assignment=assignment_id, key__in=keys).values_list(
        "key", "revision", "operation"
    )


@Prepared
def _answer_key(round_id: int, document_id: int) -> QuerySet[AnswerKey, tuple[int]]:
    return AnswerKey.objects.filter(round=round_id, document=document_id).values_list("pk")


def apply_batch(assignment: Assignment, author: Member, batch: Batch) -> Assignment:
    """Apply all of the operations that are new, or none. Returns the assignment as it then stands."""
    kinds = set(map(type, batch.operations))
    holds_round = assignment.has_returned or bool(kinds & {Skip, Reopen})
    with transaction.atomic():
        # Opening the discussion holds the round, so it comes wholly before or after such a batch.
        if holds_round:
            hold_round(assignment.round_id)
        elif Submit in kinds:
            share_round(assignment.round_id)
        if not (fresh := _locked.first(assignment.pk)):  # It was handed over or deleted during the wait.
            raise Conflict(WITHDRAWN)
        fresh.round.version = assignment.round.version
        if holds_round or not (fresh.has_returned and Submit in kinds):
            return _apply(fresh, fresh.text_length, author, batch, holds_round=holds_round)
    # Its place went back to the queue during the wait, and taking that again needs the round alone.
    return apply_batch(fresh, author, batch)


def _apply(
    assignment: Assignment, text_length: int, author: Member, batch: Batch, *, holds_round: bool
) -> Assignment:
    operations = _new_operations(assignment, batch)
    if not operations:
        return assignment
    # The editor fetches ahead within one guideline, and its saves there may arrive in any order.
    if first := earlier_turn(assignment, under_another_guideline=True):
        raise Refusal(f"A trial's documents are done in the order given, and “{first.document}” comes first.")
    if first := blind_work_before(assignment):
        raise Refusal(why_wait(first))
    if holds_round and assignment.has_returned and not why_not_resume(assignment):
        assignment.status = Status.IN_PROGRESS
    before = assignment.submission, assignment.assisted, assignment.lacked_suggestions
    editing = _Editing(assignment, text_length)
    changes = []
    for operation in operations:
        add_time(assignment, batch.active_ms.get(operation.key))
        withdrawn = editing.apply(operation)
        assignment.revision += 1
        changes.append(
            Change(
                assignment=assignment,
                key=operation.key,
                author=author,
                revision=assignment.revision,
                operation=operation.model_dump(exclude={"key"}),
                withdrawn=withdrawn,
            )
        )
    editing.save()
    insert(changes)
    if assignment.is_drawn and (holds_round or any(isinstance(own, Submit) for own in operations)):
        recount(assignment.round.queue, [assignment.document_id])
    if (assignment.submission, assignment.assisted, assignment.lacked_suggestions) != before:
        raise_revision(assignment.round_id)
    return assignment


def _new_operations(assignment: Assignment, batch: Batch) -> list[Operation]:
    """Leave out what an earlier sending applied, and refuse to build on work the sender has not seen."""
    sent = {operation.key: operation for operation in batch.operations}
    seen_revision, follows = batch.base_revision, not batch.after
    for key, revision, operation in _changes_called(assignment.pk, *sent, *filter(None, [batch.after])):
        # Equal revisions prove nothing if the sender counted an operation that another tab has discarded.
        follows |= (key, revision) == (batch.after, batch.base_revision)
        if key not in sent:
            continue
        if sent.pop(key).model_dump(exclude={"key"}) != operation:
            raise Refusal(f"The key “{key}” was already used for a different operation.")
        if revision > batch.base_revision:
            seen_revision += 1
    if sent and (seen_revision != assignment.revision or not follows):
        is_withdrawn = assignment.status == Status.WITHDRAWN and not assignment.is_drawn
        raise Conflict(WITHDRAWN if is_withdrawn else CHANGED_ELSEWHERE)
    return list(sent.values())


class _Editing:
    """An assignment while a batch is applied to it."""

    def __init__(self, assignment: Assignment, text_length: int) -> None:
        self.assignment = assignment
        self.text_length = text_length
        self.draft = Draft(assignment, text_length)

    def apply(self, operation: Operation) -> Work | None:
        """Returns the work that the operation took away, if the history has to keep it."""
        match operation:
            case PutSpan(span=span):
                self._begin_edit()
                self.draft.put_span(span)
            case DeleteSpan(id=span_id):
                self._begin_edit()
                return self.draft.delete_span(span_id)
            case Answer(question=question, label=label):
                self._begin_edit()
                self.draft.answer(question, label)
            case PutFlag(flag=flag):
                doubts.put_flag(self.assignment, flag, self.text_length)
            case DeleteFlag(id=flag_id):
                doubts.delete_flag(self.assignment, flag_id)
            case Skip():
                self._check_unfinished()
                doubts.skip(self.assignment, operation)
            case Submit():
                self._submit()
            case Reopen():
                return self._reopen()
            case _:
                self._begin_edit()
                self.draft.structure.apply(operation)
        return None

    def save(self) -> None:
        work = self.draft.work
        self.assignment.draft = None if work == self.assignment.submission else work
        if self.assignment.is_drawn:
            self.assignment.active_at = timezone.now()
        update(self.assignment, SAVED_FIELDS)

    def _begin_edit(self) -> None:
        if self.assignment.status in UNFINISHED:
            self.assignment.status = Status.IN_PROGRESS
        elif not self.assignment.round.in_discussion and not self.assignment.has_returned:
            # This is a conflict, so that the editor keeps the edit until its annotator has decided.
            raise Conflict(
                f"This document is {self.assignment.shown_status}. It cannot change unless it is reopened."
            )

    def _check_unfinished(self) -> None:
        if self.assignment.has_returned:
            raise Refusal(why_stays_finished(self.assignment) or "Send this again.")
        if self.assignment.status not in UNFINISHED:
            raise Refusal(f"This document is already {self.assignment.shown_status}.")

    def _submit(self) -> None:
        self._check_unfinished()
        self.draft.drop_hidden_answers()
        self.draft.structure.drop_unused_names()
        work = self.draft.work
        if omissions := list(islice(rules.omissions(work, self.assignment.round.version.scheme), 20)):
            raise Refusal("This document cannot be submitted yet.", omissions)
        if _answer_key(self.assignment.round_id, self.assignment.document_id):
            self.assignment.status = Status.SCORED
            ScoredWork.objects.create(assignment=self.assignment, work=work)
        else:
            self.assignment.status = Status.SUBMITTED
            self.assignment.submission = work
        self.assignment.submitted_at = timezone.now()
        note_assistance(self.assignment)

    def _reopen(self) -> Work | None:
        if self.assignment.status in UNFINISHED:
            raise Refusal("This document is already open.")
        if reason := why_stays_finished(self.assignment):
            raise Refusal(reason)
        withdrawn, self.assignment.submission = self.assignment.handed_in, None
        if self.assignment.status == Status.SCORED:
            self.assignment.scored.delete()
        self.assignment.status = Status.IN_PROGRESS
        self.assignment.submitted_at = None
        doubts.take_back_skip(self.assignment)
        return withdrawn
