"""A lead's decisions on cases."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotation.editor import rules
from annotation.editor.operations import SpanData
from annotation.models import Document, Round
from common.errors import Conflict, Refusal
from curation.gold import Gold, Item, document_gold
from curation.gold.items import bare
from curation.models import Decision, Outcome
from projects.audit import record
from projects.models import Member, Verb

DECIDED_MEANWHILE = "Someone has decided this case meanwhile. Look at their decision before you change it."


def decide(
    round_: Round,
    document_id: int,
    author: Member,
    *,
    votes: Sequence[Sequence[Any]] = (),
    question: str = "",
    span: dict[str, Any] | None = None,
    label: str | None = None,
    replaces: int | None = None,
) -> Decision:
    """Settle the case that has these votes, or the question; with neither, add a span.

    Without a span or label the case is rejected. `replaces` is the id of the decision that the lead saw.
    Making the same decision twice changes nothing.
    """
    gold = document_gold(round_, document_id)
    if gold.round is None:
        raise Refusal("Nobody has submitted this document yet, so there is nothing to decide.")
    if question:
        rules.check_answer(question, label, round_.version.scheme)
    item = _case(gold, question, votes, replaces)
    span = None if question or span is None else _checked(span, item, round_, gold.document)
    label = label or "" if question else ""
    if not question and not item.spans:
        if span is None and votes:
            raise Conflict("The annotators no longer mark this. To remove your span, adjudicate in the text.")
        if span is None:
            raise Refusal("Say which case to reject, or which span to add.")
        if twin := next((i.decision for i in gold.items if i.decision and i.span == span), None):
            return twin
    if item.decision and (item.decision.span, item.decision.label) == (span, label):
        return item.decision
    if (item.decision and item.decision.pk) != replaces:
        raise Conflict(DECIDED_MEANWHILE)
    decision = Decision(
        round=round_,
        document_id=document_id,
        question=question,
        votes=[] if question else item.votes,
        outcome=_outcome(item, span, label),
        span=span,
        label=label,
        author=author,
    )
    return _store(decision, replaces, seen=[i.decision.pk for i in gold.items if i.decision])


@transaction.atomic
def withdraw(decision: Decision) -> None:
    """The case is open again, or goes by the votes."""
    decision.delete()
    _record(decision)


def _case(gold: Gold, question: str, votes: Sequence[Sequence[Any]], replaces: int | None) -> Item:
    if question:
        return gold.answers[question]
    wanted = [list(vote) for vote in votes]
    holders = [item for item in gold.items if any(vote in wanted for vote in item.votes)]
    if len(holders) == 1:
        return holders[0]
    if holders:
        raise Conflict("Gold groups these spans into several cases. Reload, or adjudicate them in the text.")
    if wanted and replaces is None:
        raise Conflict("The annotators have changed their work here since you opened it. Look at it again.")
    return next((item for item in gold.items if item.decision and item.decision.pk == replaces), Item())


def _checked(span: dict[str, Any], item: Item, round_: Round, document: Document) -> dict[str, Any]:
    """A span without "attributes" takes those of the annotator who gave it."""
    same = (given for given in map(bare, item.spans.values()) if given | span == given)
    data = SpanData(id="gold", **next(same, span))
    return bare(rules.checked_span(data, round_.version.scheme, document.length))


def _outcome(item: Item, span: dict[str, Any] | None, label: str) -> Outcome:
    if not span and not label:
        return Outcome.REJECTED
    if label in item.labels.values() or span in [bare(given) for given in item.spans.values()]:
        return Outcome.ACCEPTED
    return Outcome.EDITED if item.spans or item.question else Outcome.ADDED


@transaction.atomic
def _store(decision: Decision, replaces: int | None, seen: list[int]) -> Decision:
    """The case was looked up outside the transaction, so what has arrived since is checked here."""
    Document.objects.select_for_update(no_key=True).values("pk").get(pk=decision.document_id)
    stored = Decision.objects.filter(round=decision.round_id, document=decision.document_id)
    for other in stored.exclude(pk__in=seen):
        if decision.outcome == Outcome.ADDED and other.span == decision.span:
            return other
        if not other.is_about(decision.question, decision.votes):
            continue
        # A rejection can be left without a case when its votes go to another decision's.
        if other.question or other.span or other.pk > max(seen, default=0):
            raise Conflict(DECIDED_MEANWHILE)
    if replaces is not None and not stored.filter(pk=replaces).delete()[0]:
        raise Conflict(DECIDED_MEANWHILE)
    decision.save()
    _record(decision)
    return decision


def _record(decision: Decision) -> None:
    name = Document.objects.values_list("name", flat=True).get(pk=decision.document_id)
    record(decision.round.project_id, Verb.ADJUDICATED, f"“{name}” in “{decision.round}”")
