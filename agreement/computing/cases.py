"""A document's alignment and answers, as rows that can be filtered and counted."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from agreement.measures.alignment import Group
from agreement.models import Case, Report
from annotation.submissions import Submitted
from guidelines.scheme import Question

LONGEST_DIFFERENCE = 40


def as_set(values: Iterable[object]) -> str:
    """How a case stores a set. `as_set([x])` is contained in it exactly if x is a member."""
    return "".join(f"|{value}" for value in sorted(set(map(str, values)))) + "|"


def cases_of(
    report: Report, document_id: int, text: str, submissions: list[Submitted], groups: list[Group]
) -> Iterator[Case]:
    if len(submissions) < 2:
        return
    members = [submitted.annotator_id for submitted in submissions]
    found = [_span_case(text, members, votes_of(group, submissions), group["disorder"]) for group in groups]
    for question in report.round.version.scheme.questions:
        answers = {s.annotator_id: a for s in submissions if (a := s.work["answers"].get(question.id))}
        if len(answers) > 1:
            found.append(_label_case(question, answers))
    for number, fields in enumerate(found):
        yield Case(report_id=report.pk, document_id=document_id, number=number, **fields)


def votes_of(group: Group, submissions: list[Submitted]) -> list[list[Any]]:
    spans = [(submissions[who].annotator_id, submissions[who].work["spans"][i]) for who, i in group["spans"]]
    return [[member, span["start"], span["end"], span["category"]] for member, span in spans]


def _span_case(text: str, members: list[int], votes: list[list[Any]], disorder: float) -> dict[str, Any]:
    _, starts, ends, categories = zip(*votes, strict=True)
    said: dict[int, Hashable] = dict.fromkeys(members) | {member: tuple(span) for member, *span in votes}
    return {
        "start": min(starts),
        "end": max(ends),
        "disorder": disorder,
        "is_missed": len(votes) < len(members),
        "differs_in_boundary": len(set(starts)) > 1 or len(set(ends)) > 1,
        "differs_in_category": len(set(categories)) > 1,
        "leading": _difference(text[min(starts) : max(starts)]),
        "trailing": _difference(text[min(ends) : max(ends)]),
        "categories": as_set(categories),
        "annotators": as_set(members),
        "dissenters": as_set(_dissenters(said)),
        "votes": votes,
    }


def _label_case(question: Question, answers: dict[int, Any]) -> dict[str, Any]:
    camps, size = Counter(answers.values()), len(answers)
    return {
        "question": question.id,
        # The share of pairs of annotators that disagree.
        "disorder": 1 - sum(count * (count - 1) for count in camps.values()) / (size * (size - 1)),
        "differs_in_category": len(camps) > 1,
        "categories": as_set(map(question.labels.index, camps)),
        "annotators": as_set(answers),
        "dissenters": as_set(_dissenters(answers)),
        "votes": [list(vote) for vote in answers.items()],
    }


def _difference(words: str) -> str:
    plain = " ".join(words.split()).lower() or (words and " ")
    return plain if len(plain) <= LONGEST_DIFFERENCE else ""


def _dissenters(said: dict[int, Hashable]) -> list[int]:
    (largest, size), *others = Counter(said.values()).most_common(2)
    is_tie = bool(others) and others[0][1] == size
    return [member for member, vote in said.items() if is_tie or vote != largest]
