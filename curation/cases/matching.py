"""The one place that says which case a decision or a thread is about. docs/gold.md states the rules.

A decision names the votes that its maker saw. Those marks stay one case, and nothing else joins it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from annotation.submissions import Submitted
from curation.cases.across_groups import without_superseded
from curation.cases.answers import answer_cases
from curation.cases.boundaries import boundary_cases
from curation.cases.case import BoundaryCase, Case, ChainCase, Kind, Passage, RelationCase, SpanCase
from curation.cases.chains import chain_cases
from curation.cases.grouping import distances_of, undecided_groups
from curation.cases.passages import Passages
from curation.cases.relations import relation_cases
from curation.cases.votes import Mark, SpanVote
from curation.models import Decision, Thread
from guidelines.scheme import Scheme

ASKED_AGAIN = "the work has changed since a lead's decision"

Voters = dict[Mark, list[int]]


def cases_of(
    text: str, submissions: Sequence[Submitted], decisions: Sequence[Decision], scheme: Scheme
) -> list[Case]:
    """One document's cases in one round: its spans, its questions, and then any structure, kind by kind."""
    newest_first = defaultdict(list)
    for decision in sorted(decisions, key=lambda decision: -decision.pk):
        newest_first[decision.kind].append(decision)
    spans: list[SpanCase] = []
    if newest_first or any(submitted.work["spans"] for submitted in submissions):
        spans += _span_cases(submissions, newest_first[Kind.SPAN], scheme)
        spans.sort(key=lambda case: (case.extent, case.options))
    cases: list[Case] = [*spans, *answer_cases(submissions, newest_first[Kind.ANSWER], scheme.questions)]
    has_chains = any(category.forms_chains for category in scheme.categories)
    if scheme.relations or has_chains:
        passages = Passages(spans, submissions)
        if scheme.relations:
            cases += relation_cases(passages, submissions, newest_first[Kind.RELATION], scheme)
        if has_chains:
            cases += chain_cases(passages, submissions, newest_first[Kind.CHAIN])
    if scheme.boundary_task:
        cases += boundary_cases(text, submissions, newest_first[Kind.BOUNDARY], scheme.boundary_task.unit)
    return cases


def is_about(thread: Thread, case: Case) -> bool:
    """A thread shows with every case of its kind that has something which was being discussed."""
    match thread.case, case:
        case SpanCase() as was, SpanCase() as now:
            return _meet(was.options, now.options)
        case RelationCase() as was, RelationCase() as now:
            return any(all(map(_meet, was.passages, ends)) for ends in (now.passages, now.passages[::-1]))
        case ChainCase() as was, ChainCase() as now:
            return _meet([*chain(*was.passages)], [*chain(*now.passages)])
        case BoundaryCase() as was, BoundaryCase() as now:
            return not set(was.options).isdisjoint(now.options)
    return (thread.kind, thread.question) == (case.kind, case.question)


def _meet(one: Passage, other: Passage) -> bool:
    return not {mark.place for mark in one}.isdisjoint(mark.place for mark in other)


def _span_cases(
    submissions: Sequence[Submitted], decisions: list[Decision], scheme: Scheme
) -> Iterator[SpanCase]:
    annotators, voters = [submitted.annotator_id for submitted in submissions], _voters(submissions)

    fixed = {
        Mark.of(span): span["fixed"] for own in submissions for span in own.work["spans"] if "fixed" in span
    }

    def case_with(marks: Sequence[Mark]) -> SpanCase:
        votes = sorted([SpanVote(member, mark) for mark in marks for member in voters[mark]])
        given = min((fixed[mark] for mark in marks if mark in fixed), default="") if fixed else ""
        return SpanCase(votes=votes, annotators=annotators, fixed=given)

    for mark in (mark for mark, part in fixed.items() if part == "span"):
        yield case_with([mark])
        del voters[mark]

    free, decided = set(voters), list[list[Mark]]()
    by_place = defaultdict(list)
    for mark in voters if decisions else ():
        by_place[mark.place].append(mark)
    seen = without_superseded({own: _seen_votes(own, voters, by_place) for own in decisions})
    seen_by_any = {vote.said for votes in seen.values() for vote in votes}
    for decision, votes in seen.items():
        marks = free & {vote.said for vote in votes}
        # An annotator's span that equals the lead's own joins the decided case.
        marks |= (free - seen_by_any) & {decision.mark}
        free -= marks
        decided.append(sorted(marks))
        # A rejection gives no case while nobody marks any of its spans.
        if marks or decision.mark:
            case = case_with(decided[-1])
            is_gone = bool(votes) and not marks
            if is_gone or _have_come_to_agree(case, decision, votes):
                case.earlier = decision
            else:
                case.decision = decision
            yield case
    for group in undecided_groups(voters, decided, distances_of(scheme), fixed):
        case = case_with(group.marks)
        case.is_rival = group.is_rival
        yield case


def _voters(submissions: Sequence[Submitted]) -> Voters:
    """The members who gave each mark. An annotator's identical spans count once."""
    voters = defaultdict(list)
    for submitted in submissions:
        for mark in dict.fromkeys(map(Mark.of, submitted.work["spans"])):
            voters[mark].append(submitted.annotator_id)
    return voters


def _seen_votes(decision: Decision, voters: Voters, by_place: dict[Any, list[Mark]]) -> list[SpanVote]:
    """The votes that the lead saw.

    Release 0.1.0 stored neither `annotators` nor the votes' attributes. Each of its votes is taken to be
    that member's first span with those edges and that category.
    """
    if decision.annotators is not None:
        return decision.span_votes
    found = []
    for member, mark in decision.span_votes:
        there = by_place[mark.place]
        found.append(
            SpanVote(member, next((own for own in there if member in voters[own]), (there or [mark])[0]))
        )
    return found


def _have_come_to_agree(case: SpanCase, decision: Decision, seen: Sequence[SpanVote]) -> bool:
    """Whether someone whom the lead heard has changed their vote, so that all now agree against the lead."""
    heard = set(decision.annotators or (vote.member for vote in seen))
    return len(case.annotators) > 1 and any(
        said != decision.mark and sum(other.said == said for other in case.votes) == len(case.annotators)
        for member, said in set(case.votes).difference(seen)
        if member in heard
    )
