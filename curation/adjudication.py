"""What the adjudication page reads and sends."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import not_
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import BaseModel, ConfigDict, Field

from annotation.access import access_round, blind_to
from annotation.editor.operations import SpanContent, Value
from annotation.models import Document, Round, Status
from common.text import digest
from curation.adjudication_structure import (
    Chain,
    Relation,
    StructureGold,
    Taken,
    described_case,
    taken_by_rejections,
)
from curation.browsing.filters import structures_of
from curation.cases.case import AnswerCase, Case, SpanCase
from curation.cases.matching import is_about
from curation.cases.votes import Mark
from curation.gold import Gold, Rule, round_gold
from curation.gold.answers import offered_median, settle_shown
from curation.gold.rules import settle_span
from curation.models import Thread
from guidelines.kinds import Frozen, thawed
from guidelines.scheme import Question
from projects.access import Visitor
from projects.models import Member

FIRST_SEARCHED, MOST_SEARCHED = 20, 5000


class DecidedSpan(SpanContent):
    """Without `attributes`, it takes those of the annotator who gave it."""


class Joined(BaseModel):
    model_config = ConfigDict(extra="forbid")

    case: str
    replaces: int | None = None


class NewDecision(BaseModel):
    """Name a case by its key, its `votes` or its `question`, or else add what is given. Nothing rejects."""

    model_config = ConfigDict(extra="forbid")

    case: str = Field(default="", description="The case's `key`.")
    votes: list[list[Value]] = []
    question: str = ""
    span: DecidedSpan | None = None
    label: Value | None = Field(default=None, description="Of the question's kind. Null says that none fits.")
    relations: list[Relation] | None = Field(
        default=None, description="All that one pair of spans is to have."
    )
    chains: list[Chain] | None = Field(default=None, description="A mention that is left out stands alone.")
    joins: list[Joined] = Field(default=[], description="Other cases whose mentions `chains` takes in.")
    boundary: int | None = None
    replaces: int | None = Field(default=None, description="The id of the decision that the case has now.")


class MadeDecision(BaseModel):
    id: int
    outcome: str
    case: str = Field(description="The key of the case that holds the decision.")
    taken: Taken | None = Field(default=None, exclude_if=not_, description="What a rejected span took along.")


class Said(BaseModel):
    span: dict[str, Any] | None = Field(description="Its `start`, `end`, `category` and `attributes`.")
    label: Value | None = Field(description="A label, a list of labels, a number or a text.")


class CaseOption(Said):
    """What some annotators said."""

    annotators: list[str]


class Settled(Said):
    decided_by: str | None


class ByVotes(Settled):
    open_because: str | None
    by_label: dict[str, bool]


class CaseGold(Settled):
    key: str
    question: str
    start: int
    end: int
    votes: list[list[Value]]
    options: list[CaseOption]
    open_because: str | None
    decision: int | None = Field(description="Also of a decision that is asked again.")
    earlier: Said | None = Field(
        description="What was decided, if the work has changed so that it is asked again."
    )
    decided: Said | None = Field(
        description="The decision that holds, or will hold once gold shows the question."
    )
    by_votes: ByVotes = Field(description="What the case is without a decision, if gold shows the question.")
    is_hidden: bool = Field(description="Gold makes the question's condition false.")
    by_label: dict[str, bool] = Field(default={}, description="The labels of a set that are decided.")
    median: Value | None = Field(default=None, description="Of numbers that differ.")
    left_empty: list[str] = Field(default=[], description="Who left an optional question empty.")
    unasked: list[str] = Field(default=[], description="From whom their own answers hid the question.")
    fixed: str = Field(default="", exclude_if=not_, description="`span` or `edges`, if that was given.")
    takes: Taken | None = Field(default=None, exclude_if=not_, description="What rejecting it takes along.")
    discussion: list[str] = Field(description="The cause, if one was given, and the comments.")


class DocumentGold(BaseModel):
    annotators: list[str]
    cases: list[CaseGold]
    structure: list[StructureGold] = Field(default=[], exclude_if=not_)
    stamp: str = Field(
        default="", exclude_if=not_, description="Where there can be structure: it changes with the votes."
    )


def names_in(gold: Gold, hide_names: bool) -> dict[int, str]:
    names = {submitted.annotator_id: submitted.annotator for submitted in gold.submissions}
    if not hide_names:
        return names
    # In another order in each document, or a lane's place would name it.
    shuffled = sorted(names, key=lambda member: digest(f"{gold.document.pk} {member}"))
    return {member: f"Someone {number}" for number, member in enumerate(shuffled, 1)}


def described(gold: Gold, *, hide_names: bool = False, only: Sequence[Case] | None = None) -> DocumentGold:
    """`only` chooses among the cases of spans and answers."""
    names = names_in(gold, hide_names)
    threads = list(
        Thread.objects.filter(round=gold.round, document=gold.document).prefetch_related("comments")
    )
    taken = taken_by_rejections(gold)

    def discussion(case: Case) -> list[str]:
        return [line for thread in threads if is_about(thread, case) for line in _lines(thread)]

    cases = [
        CaseGold(
            **_settled(case),
            key=(key := case.key),
            question=case.question,
            start=case.extent[0],
            end=case.extent[1],
            votes=[vote.brief() for vote in case.votes],
            options=_options(case, names),
            open_because=case.open_because,
            decision=case.latest_decision.pk if case.latest_decision else None,
            earlier=Said(**_said(case.earlier.said)) if case.earlier else None,
            decided=Said(**_said(case.decision.said)) if case.decision else None,
            by_votes=_by_votes(case, gold),
            is_hidden=case.is_hidden,
            **(_about_answers(case, gold, names) if isinstance(case, AnswerCase) else {"fixed": case.fixed}),
            takes=taken.get(key),
            discussion=discussion(case),
        )
        for case in (gold.cases if only is None else only)
        if isinstance(case, SpanCase | AnswerCase)
    ]
    structure = [described_case(case, gold, names, discussion(case)) for case in gold.structure_cases]
    has_structure = gold.round and structures_of(gold.round.version.scheme)
    works = ([own.annotator_id, own.work] for own in gold.submissions)
    stamp = digest(json.dumps(list(works), sort_keys=True)) if has_structure else ""
    return DocumentGold(annotators=list(names.values()), cases=cases, structure=structure, stamp=stamp)


def _said(said: Mark | Frozen | None) -> dict[str, Any]:
    if isinstance(said, Mark):
        return {"span": said.as_span(), "label": None}
    return {"span": None, "label": None if said is None else thawed(said)}


def _settled(case: SpanCase | AnswerCase) -> dict[str, Any]:
    return _said(case.span if isinstance(case, SpanCase) else case.label) | {"decided_by": case.decided_by}


def _by_votes(case: SpanCase | AnswerCase, gold: Gold) -> ByVotes:
    assert gold.round
    bare = replace(case, decision=None, earlier=None, decided_by=None, open_because=None)
    if isinstance(bare, SpanCase):
        bare.span = None
        settle_span(bare, gold.round.version.scheme, Rule.GOLD, is_finished=gold.is_finished)
    else:
        bare.label, bare.by_label = None, {}
        settle_shown(bare, _question_of(bare, gold), Rule.GOLD, is_finished=gold.is_finished)
    by_label = bare.by_label if isinstance(bare, AnswerCase) else {}
    return ByVotes(**_settled(bare), open_because=bare.open_because, by_label=by_label)


def _question_of(case: AnswerCase, gold: Gold) -> Question:
    assert gold.round
    return next(own for own in gold.round.version.scheme.questions if own.id == case.question)


def _about_answers(case: AnswerCase, gold: Gold, names: dict[int, str]) -> dict[str, Any]:
    answered = {vote.member for vote in case.votes}
    return {
        "by_label": case.by_label,
        "median": offered_median(case, _question_of(case, gold)),
        "left_empty": [names[member] for member in case.annotators if member not in answered],
        "unasked": [names[member] for member in case.unasked],
    }


def _lines(thread: Thread) -> list[str]:
    cause = [f"Cause: {thread.get_cause_display()}"] if thread.cause else []
    return cause + [comment.text for comment in thread.comments.all()]


def _options(case: SpanCase | AnswerCase, names: dict[int, str]) -> list[CaseOption]:
    """The most given first."""
    camps = defaultdict(list)
    for member, said in case.votes:
        camps[said].append(names[member])
    ranked = sorted(camps.items(), key=lambda camp: -len(camp[1]))
    return [CaseOption(**_said(said), annotators=annotators) for said, annotators in ranked]


def adjudicable(round_: Round, member: Member) -> QuerySet[Document]:
    submitted = round_.assignments.filter(status=Status.SUBMITTED, document=OuterRef("pk"))
    documents = Document.objects.filter(Exists(submitted), project=round_.project_id)
    return documents.exclude(blind_to(member, "pk"))


def access_gold(user: Visitor, round_id: int, document_id: int) -> tuple[Round, Member]:
    round_, member = access_round(user, round_id, lead=True)
    get_object_or_404(adjudicable(round_, member).only("pk"), pk=document_id)
    return round_, member


def search_for_open(round_: Round, member: Member, after: int) -> tuple[int | None, int | None]:
    """The next document with an open case. If a long search has found none yet, the id to go on after."""
    later = adjudicable(round_, member).filter(pk__gt=after).order_by("pk")
    ids = list(later.values_list("pk", flat=True)[:MOST_SEARCHED])
    # The next one is usually near, and a short batch is quicker to read.
    for some in ids[:1], ids[1:FIRST_SEARCHED], ids[FIRST_SEARCHED:]:
        for gold in round_gold(round_, some):
            if gold.open_cases:
                return gold.document.pk, None
    return None, ids[-1] if len(ids) == MOST_SEARCHED else None
