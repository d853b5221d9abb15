"""Everything that a page shows of its cases, in a fixed number of queries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from agreement.models import Case, Report
from annotation.access import blind_documents
from annotation.excerpts import Excerpt, excerpts
from annotation.models import Round
from curation.cases.access import token_for, visible_threads
from curation.cases.lanes import Lane, lanes_of
from curation.models import Comment, Decision, Thread
from guidelines.scheme import Category
from projects.models import Member

AROUND_A_SPAN = 70
OF_A_DOCUMENT = 700


@dataclass
class Card:
    case: Case
    token: str
    excerpt: Excerpt
    lanes: list[Lane]
    threads: list[Thread]  # several, if a later alignment joined their cases
    decision: Decision | None
    decided_words: str
    decided_category: Category | None

    @property
    def size(self) -> int:
        return sum(lane.size for lane in self.lanes)

    @property
    def comments(self) -> list[Comment]:
        return sorted((c for thread in self.threads for c in thread.comments.all()), key=lambda c: c.pk)

    @property
    def causes(self) -> set[str]:
        return {thread.cause for thread in self.threads if thread.cause}

    @property
    def is_settled(self) -> bool:
        return bool(self.threads) and all(thread.settled_at for thread in self.threads)


def browsed_report(round_: Round) -> Report | None:
    """The latest report, without its long results."""
    return round_.reports.exclude(finished_at=None).only("round", "round_revision").last()


def visible_cases(report: Report | None, member: Member) -> QuerySet[Case]:
    if report is None:
        return Case.objects.none()
    return Case.objects.filter(report=report).exclude(document__in=blind_documents(member))


def cases_by_id(ids: list[int]) -> list[Case]:
    found = Case.objects.select_related("document").defer("document__text", "document__meta").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def member_names(round_: Round) -> dict[int, str]:
    return dict(round_.project.members.order_by("name").values_list("pk", "name"))


def cards_of(round_: Round, cases: Sequence[Case], names: Mapping[int, str]) -> list[Card]:
    """For cases of one question, or all of spans. With no `names`, the lanes name nobody."""
    documents = {case.document_id for case in cases}
    threads = list(round_.threads.filter(document__in=documents).prefetch_related("comments"))
    decisions = list(round_.decisions.filter(document__in=documents).reverse())
    categories = {category.id: category for category in round_.version.scheme.categories}
    decided = [next(iter(_about(case, decisions)), None) for case in cases]
    spans = [decision.span if decision else None for decision in decided]
    context = OF_A_DOCUMENT if cases and cases[0].question else AROUND_A_SPAN
    around = excerpts([(case.document_id, case.start, case.end) for case in cases], context)
    places = [(d.document_id, d.span["start"], d.span["end"]) for d in decided if d and d.span]
    words = {place: found.passage for place, found in zip(places, excerpts(places, 0), strict=True)}
    return [
        Card(
            case,
            token_for(round_, case),
            excerpt,
            lanes_of(case, excerpt, categories=categories, names=names, accepted=_mark(decision)),
            _about(case, threads),
            decision,
            words[case.document_id, span["start"], span["end"]] if span else "",
            categories.get(span["category"]) if span else None,
        )
        for case, excerpt, decision, span in zip(cases, around, decided, spans, strict=True)
    ]


def _about(case: Case, rows: Iterable[Any]) -> list[Any]:
    return [r for r in rows if r.document_id == case.document_id and r.is_about(case.question, case.votes)]


def _mark(decision: Decision | None) -> tuple[Any, ...] | None:
    if decision and (span := decision.span):
        return span["start"], span["end"], span["category"]
    return (decision.label,) if decision else None


def cases_of_thread(thread: Thread, cases: QuerySet[Case]) -> list[Case]:
    """The cases that hold its votes now. If none does, one is made up, unsaved, from those votes."""
    beside = cases.filter(document=thread.document_id, question=thread.question).order_by("number")
    if found := [case for case in beside if thread.is_about(case.question, case.votes)]:
        return found
    start, end = place_of(thread)
    return [
        Case(
            document_id=thread.document_id, question=thread.question, start=start, end=end, votes=thread.votes
        )
    ]


def place_of(thread: Thread) -> tuple[int, int]:
    if thread.question or not thread.votes:
        return 0, 0
    return min(vote[1] for vote in thread.votes), max(vote[2] for vote in thread.votes)


def detached_threads(round_: Round, member: Member, cases: QuerySet[Case], document_id: int) -> list[Thread]:
    """A document's threads whose spans have all changed since, so that no case shows them."""
    held = list(cases.filter(document=document_id).values_list("question", "votes"))
    threads = visible_threads(member).filter(round=round_, document=document_id)
    return [thread for thread in threads if not any(thread.is_about(*case) for case in held)]
