"""What the adjudication page reads and sends."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import BaseModel, ConfigDict, Field

from annotation.access import access_round, blind_documents
from annotation.editor.operations import SpanContent, Value
from annotation.models import Document, Round, Status
from common.text import digest
from curation.gold import Gold, Item, Rule, golden
from curation.gold.items import bare
from curation.models import Thread
from projects.access import Visitor
from projects.models import Member

FIRST_SEARCHED, MOST_SEARCHED = 20, 5000


class NewDecision(BaseModel):
    """Name a case by its `votes` or its `question`; with neither, `span` is added. No span rejects."""

    model_config = ConfigDict(extra="forbid")

    votes: list[list[int | str]] = []
    question: str = ""
    span: SpanContent | None = None
    label: Value | None = None
    replaces: int | None = Field(default=None, description="The id of the decision that the case has now.")


class MadeDecision(BaseModel):
    id: int
    outcome: str


class Option(BaseModel):
    """What some annotators said."""

    span: SpanContent | None
    label: str | None
    annotators: list[str]


class CaseGold(BaseModel):
    question: str
    start: int
    end: int
    votes: list[list[int | str]]
    options: list[Option]
    span: SpanContent | None
    label: str | None
    decided_by: str | None
    decision: int | None
    discussion: list[str] = Field(description="The cause, if one was given, and the comments.")


class DocumentGold(BaseModel):
    annotators: list[str]
    cases: list[CaseGold]


def described(gold: Gold, *, hide_names: bool = False) -> DocumentGold:
    names = {submitted.annotator_id: submitted.annotator for submitted in gold.submissions}
    if hide_names:
        # In another order in each document, or a lane's place would name it.
        shuffled = sorted(names, key=lambda member: digest(f"{gold.document.pk} {member}"))
        names = {member: f"Someone {number}" for number, member in enumerate(shuffled, 1)}
    threads = Thread.objects.filter(round=gold.round, document=gold.document).prefetch_related("comments")
    cases = [
        CaseGold(
            question=item.question,
            start=item.extent[0],
            end=item.extent[1],
            votes=item.votes,
            options=_options(item, names),
            span=item.span,
            label=item.label,
            decided_by=item.decided_by,
            decision=item.decision.pk if item.decision else None,
            discussion=[line for t in threads if t.is_about(item.question, item.votes) for line in _lines(t)],
        )
        for item in sorted(gold.items, key=lambda item: (bool(item.question), item.extent))
    ]
    return DocumentGold(annotators=list(names.values()), cases=cases)


def _lines(thread: Thread) -> list[str]:
    cause = [f"Cause: {thread.get_cause_display()}"] if thread.cause else []
    return cause + [comment.text for comment in thread.comments.all()]


def _options(item: Item, names: dict[int, str]) -> list[Option]:
    """The most given first."""
    said: dict[int, Any] = item.labels or {member: bare(span) for member, span in item.spans.items()}
    camps = defaultdict(list)
    for member, vote in said.items():
        camps[repr(vote)].append(member)
    return [
        Option(
            span=None if item.question else said[camp[0]],
            label=item.labels.get(camp[0]),
            annotators=[names[member] for member in camp],
        )
        for camp in sorted(camps.values(), key=len, reverse=True)
    ]


def adjudicable(round_: Round, member: Member) -> QuerySet[Document]:
    submitted = round_.assignments.filter(status=Status.SUBMITTED, document=OuterRef("pk"))
    documents = Document.objects.filter(Exists(submitted), project=round_.project_id)
    return documents.exclude(pk__in=blind_documents(member))


def access_gold(user: Visitor, round_id: int, document_id: int) -> tuple[Round, Member]:
    round_, member = access_round(user, round_id, lead=True)
    get_object_or_404(adjudicable(round_, member).only("pk"), pk=document_id)
    return round_, member


def search_for_open(round_: Round, member: Member, after: int) -> tuple[int | None, int | None]:
    """The next document with an open case. If a long search has found none yet, the id to go on after."""
    later = adjudicable(round_, member).filter(pk__gt=after).order_by("pk")
    ids = list(later.values_list("pk", flat=True)[:MOST_SEARCHED])
    # The next one is usually near, and a short batch is quicker to align.
    for some in ids[:1], ids[1:FIRST_SEARCHED], ids[FIRST_SEARCHED:]:
        for gold in golden(Document.objects.filter(pk__in=some), [round_], Rule.GOLD):
            if gold.open_items:
                return gold.document.pk, None
    return None, ids[-1] if len(ids) == MOST_SEARCHED else None
