"""Applies a bulk change and undoes it. All is worked out before the lock is taken."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotation.locks import lock_round
from annotation.models import Round
from common.errors import Conflict, Refusal
from common.inserting import insert_rows
from curation import examples
from curation.browsing.listing import refresh_documents
from curation.bulk.planning import Plan, stamps_of, version_for
from curation.cases.case import Kind
from curation.cases.votes import Mark
from curation.models import AbstractDecision, BulkChange, Decision, ReplacedDecision
from curation.structure_decisions import follow_span
from jobs.models import Lane
from jobs.queue import enqueue
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import Member, Verb

CHANGED_MEANWHILE = (
    "Gold has changed since the preview, so nothing was done now. If you sent this change twice, it was "
    "made the first time."
)
# The lists of cases of more documents than this are brought up to date by a job.
MOST_LISTED_AT_ONCE = 50
MOST_LISTED_IN_SECONDS = 1000
_PLAIN = "round", "document", "kind", "question", "outcome"
_JSON = "passages", "votes", "span", "label", "structure", "annotators", "restated"
_SAID = *_PLAIN, *_JSON
_COPIED = *_SAID, "author", "bulk", "bulk_item", "created_at", "made_example_at"


def apply_change(plan: Plan, previewed: str, without: Collection[int] = (), search: str = "") -> BulkChange:
    """`previewed` is the fingerprint that the lead saw, and `without` the numbers of the unticked items."""
    if plan.fingerprint != previewed:
        raise Conflict(CHANGED_MEANWHILE)
    unticked, project = set(without), plan.lead.project
    if stray := unticked - set(range(len(plan.items))):
        raise Refusal(f"The preview has no item with the number {min(stray)}.")
    if not (items := [item for number, item in enumerate(plan.items) if number not in unticked]):
        raise Refusal("Nothing is ticked, so there is nothing to change.")
    new = [(*_said(item.decision), number) for number, item in enumerate(items)]
    pairs = [(number, item.replaces, item.decision) for number, item in enumerate(items) if item.replaces]
    old = [(*_copy(replaced), number) for number, replaced, _ in pairs]
    decisions = [item.decision for item in items]
    stamps = {own.document_id: plan.stamps[own.document_id] for own in decisions}
    summary = plan.edit.in_words(len(items), plan.version.scheme)
    with transaction.atomic():
        rounds = _lock(plan.lead, decisions)
        if stamps_of(stamps.keys()) != stamps or version_for(project, plan.round) != plan.version:
            raise Conflict(CHANGED_MEANWHILE)
        change = BulkChange.objects.create(
            project=project, author=plan.lead, summary=summary, search=search, size=len(items)
        )
        like = Decision(author=plan.lead, bulk=change, created_at=change.created_at)
        insert_rows(like, [*_SAID, "bulk_item"], new)
        insert_rows(ReplacedDecision(replaced_in=change), [*_COPIED, "replaced_by_item"], old)
        Decision.objects.filter(pk__in=[replaced.pk for _, replaced, _ in pairs]).delete()
        for number, replaced, decision in pairs:
            _follow(replaced, decision, partial(change.decisions.get, bulk_item=number), rounds)
        _note(rounds, decisions)
        record(project.pk, Verb.CHANGED, f"gold in bulk: {summary}")
    return change


def undo_change(change: BulkChange, lead: Member) -> int:
    """Bring back what it replaced, except where someone has decided anew. Returns the number of those."""
    for _ in range(3):
        if (done := _try_to_undo(change, lead)) is not None:
            return done
    raise Conflict("Someone is deciding these documents just now, so nothing was undone. Try again.")


def _try_to_undo(change: BulkChange, lead: Member) -> int | None:
    ids = set(change.decisions.values_list("document", flat=True))
    others = Decision.objects.filter(document__in=ids).exclude(bulk=change)
    seen = set(others.values_list("pk", flat=True))
    replaced = {own.replaced_by_item: own for own in change.replaced.all()}
    later = defaultdict(list)
    for other in others.filter(created_at__gt=change.created_at):
        later[other.round_id, other.document_id].append(other)
    live = list(change.decisions.all())
    undone = [
        own
        for own in live
        if not _is_built_on(own, replaced.get(own.bulk_item or 0), later[own.round_id, own.document_id])
    ]
    back = [(own, replaced[own.bulk_item]) for own in undone if own.bulk_item in replaced]
    rows = [_copy(old) for _, old in back]
    with transaction.atomic():
        rounds = _lock(lead, undone)
        if change.decisions.count() != len(live) or set(others.values_list("pk", flat=True)) != seen:
            return None
        change.refresh_from_db()
        if change.undone_at and not undone:
            raise Conflict("This change has been undone already.")
        with_examples = list(change.decisions.exclude(made_example_at=None))
        Decision.objects.filter(pk__in=[own.pk for own in undone]).delete()
        insert_rows(Decision(), _COPIED, rows)
        ReplacedDecision.objects.filter(pk__in=[old.pk for _, old in back]).delete()
        for own, old in back:
            own.made_example_at = next((made.made_example_at for made in with_examples if made == own), None)
            _follow(own, old, partial(_restored, old), rounds)
        for own in set(with_examples).intersection(undone).difference(own for own, _ in back):
            examples.follow(own, None)
        _note(rounds, undone)
        BulkChange.objects.filter(pk=change.pk).update(
            undone_by=lead, undone_at=timezone.now(), restored=F("restored") + len(undone)
        )
        change.refresh_from_db()
        record(change.project_id, Verb.CHANGED, f"gold in bulk, by undoing: {change.summary}")
    return change.left_alone


def _is_built_on(own: Decision, replaced: ReplacedDecision | None, later: Sequence[Decision]) -> bool:
    """Whether a lead has since linked or changed what it says, or added again the span that it removed."""
    if own.kind != Kind.SPAN or not later:
        return False
    if not own.mark:
        was = replaced and replaced.mark
        return bool(was and any(other.mark and other.mark.place == was.place for other in later))
    before = replaced.mark if replaced else own.span_votes[0].said if own.votes else None
    ends = (Mark.from_stored(end).edges for other in later for passage in other.passages for end in passage)
    return (not before or before.category != own.mark.category) and own.mark.edges in ends


def _restored(old: ReplacedDecision) -> Decision:
    """Restored rows are the newest of their documents, and keep the time at which they were made."""
    alike = Decision.objects.filter(round=old.round_id, document=old.document_id, created_at=old.created_at)
    return next(own for own in alike.order_by("-pk") if _said(own) == _said(old))


def _follow(
    old: Decision, new: AbstractDecision, saved: Callable[[], Decision], rounds: dict[int, Round]
) -> None:
    """Links to a span that a lead added, and an example that was made of a decision, go with it."""
    scheme = rounds[old.round_id].version.scheme
    if (
        not old.votes
        and new.mark
        and new.mark != old.mark
        and (scheme.relations or scheme.chain_categories())
    ):
        follow_span(old, new.mark)
    if old.made_example_at and old.said == new.said:
        Decision.objects.filter(pk=saved().pk).update(made_example_at=old.made_example_at)
    elif old.made_example_at:
        examples.follow(old, saved())


def _lock(lead: Member, decisions: Iterable[Decision]) -> dict[int, Round]:
    lock_project(lead.project_id)
    rounds = lead.project.rounds.filter(pk__in={own.round_id for own in decisions}).select_related("version")
    for round_ in (locked := list(rounds.order_by("pk"))):
        lock_round(round_)
    return {own.pk: own for own in locked}


def _note(rounds: dict[int, Round], decisions: Sequence[Decision]) -> None:
    for pk, round_ in rounds.items():
        ids = sorted({own.document_id for own in decisions if own.round_id == pk})
        if any(own.question for own in decisions):
            made = round_.decisions.filter(document__in=ids, made_example_at__isnull=False)
            for document_id in set(made.values_list("document", flat=True)):
                examples.drop_hidden(round_, document_id)
        if len(ids) <= MOST_LISTED_AT_ONCE:
            refresh_documents(round_, ids)
        else:
            lane = Lane.SHORT if len(ids) <= MOST_LISTED_IN_SECONDS else Lane.LONG
            enqueue("changed-cases", lane, round_id=pk, document_ids=ids)


def _said(decision: AbstractDecision) -> tuple[Any, ...]:
    values = (getattr(decision, name) for name in _JSON)
    plain = (
        decision.round_id,
        decision.document_id,
        str(decision.kind),
        decision.question,
        str(decision.outcome),
    )
    return *plain, *(None if own is None else json.dumps(own) for own in values)


def _copy(decision: AbstractDecision) -> tuple[Any, ...]:
    times = map(connection.ops.adapt_datetimefield_value, [decision.created_at, decision.made_example_at])
    return *_said(decision), decision.author_id, decision.bulk_id, decision.bulk_item, *times
