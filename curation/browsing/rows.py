"""A case as a row that can be filtered and sorted."""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from operator import itemgetter
from typing import Any

from common.counting import counts_of
from curation.browsing.structure import differences_in
from curation.cases.case import (
    WAITS,
    WAITS_FOR_SPAN,
    AnswerCase,
    BoundaryCase,
    Case,
    ChainCase,
    RelationCase,
    SpanCase,
    stored,
)
from curation.cases.grouping import dissimilarity, distances_of
from curation.cases.matching import is_about
from curation.gold.structure_rules import MISFIT, ONE_MARKED_BOTH
from curation.models import Thread
from guidelines.kinds import kind_of
from guidelines.scheme import Question, Scheme

LONGEST_DIFFERENCE = 40
CAMP_DIGITS = 4
MOST_KNOWN = 30_000  # patterns of answers
DISPUTED = "?"  # stands before the place of a label that only some put in their set
STATE = ("is_decided", "is_asked_again", "lacks_votes", "causes")
# These hold for a case unless `differences` says otherwise.
_ALIKE = {
    **dict.fromkeys(("is_missed", "is_reversed", "differs_in_boundary", "differs_in_attributes"), False),
    **dict.fromkeys(("leading", "trailing"), ""),
}
_DESCRIBING = ("kind", "question", *_ALIKE, "disorder", "differs_in_category", "categories")
COLUMNS = (
    "document",
    *STATE,
    "key",
    "start",
    "end",
    "passages",
    "votes",
    "camps",
    "dissenters",
    *_DESCRIBING,
)
_CAMPS = COLUMNS.index("camps") - COLUMNS.index("key")
_described = itemgetter(*_DESCRIBING)

Row = tuple[Any, ...]
_describers: dict[str, "Describer"] = {}


def as_set(values: Iterable[object]) -> str:
    """How a row stores a set. `as_set([x])` is contained in it exactly if x is a member."""
    return "|".join(["", *sorted(set(map(str, values))), ""])


def is_listed(case: Case) -> bool:
    """The list has the cases that two annotators or more could vote on, and any other that needs a lead."""
    if (isinstance(case, SpanCase) and case.fixed == "span") or (
        isinstance(case, ChainCase) and len(case.passages) < 2
    ):
        return False
    return bool(
        _is_asked_again(case)
        or case.earlier
        or (case.votes and len(case.annotators) > 1)
        or lacks_votes(case)
    )


def lacks_votes(case: Case) -> bool:
    """Whether gold shows a question that the annotators' own answers hid from all of them, or all but one.

    It is the same with a link between two spans that only one annotator marked.
    """
    if case.open_because == ONE_MARKED_BOTH:
        return True
    if isinstance(case, SpanCase | BoundaryCase) or not case.unasked or len(case.annotators) > 1:
        return False
    is_waiting = case.open_because in (WAITS, WAITS_FOR_SPAN)
    return not case.is_hidden and not is_waiting and bool(case.open_because or case.decision)


def _is_asked_again(case: Case) -> bool:
    """A relation is also asked again if a lead has given one of its spans a category that it cannot join."""
    return case.open_because == MISFIT or (bool(case.earlier) and not case.is_hidden)


def _is_decided(case: Case) -> bool:
    if (
        isinstance(case, ChainCase)
        and case.decided_by
        and not any(own.open_because for own in case.span_cases)
    ):
        # Rejecting the mention that they differed on has settled the chain.
        return bool(case.decision) or any(own.is_rejected for own in case.span_cases) or case.is_hidden
    return (bool(case.decision) and case.open_because != MISFIT) or case.is_hidden


def state_of(case: Case, threads: Sequence[Thread]) -> Row:
    """The values of `STATE`, which can change while the votes stay the same."""
    causes = [thread.cause for thread in threads if thread.cause and is_about(thread, case)]
    return _is_decided(case), _is_asked_again(case), lacks_votes(case), as_set(causes) if causes else "|"


def describer_of(scheme: Scheme) -> "Describer":
    """The same one for as long as a worker keeps to a guideline."""
    if (found := _describers.get(key := scheme.model_dump_json())) is None:
        _describers.clear()
        found = _describers[key] = Describer(scheme)
    return found


class Describer:
    """Makes the rest of a row. Making a model of each case would double the time."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self._known = scheme, dict[Hashable, tuple[str, str, Row]]()
        self._numbers = {question.id for question in scheme.questions if question.kind == "number"}

    def listed(self, cases: Iterable[Case]) -> dict[str, tuple[str, Row | None, Case]]:
        """By key, each row's camps, its `values` if they are at hand, and its case."""
        found: dict[str, tuple[str, Row | None, Case]] = {}
        if len(self._known) > MOST_KNOWN:
            self._known = {}
        for case in filter(is_listed, cases):
            if not case.question or case.is_free_text:
                found[case.key] = _camps(case)[0], None, case
                continue
            # A team gives the same answers over and over. 1 and 1.0 are equal, but are stored differently.
            votes = [repr(case.votes)] if case.question in self._numbers else case.votes
            if (known := self._known.get(alike := (case.question, *votes, *case.annotators))) is None:
                values = self.values(case, key := case.key, "")
                known = self._known[alike] = key, values[_CAMPS], values
            found[known[0]] = known[1], known[2], case
        return found

    def values(self, case: Case, key: str, text: str) -> Row:
        """Those of `COLUMNS` from the key on, ready for the database."""
        fields = {**_ALIKE, **stored(case), **differences(case, text, self.scheme)}
        passages = json.dumps(fields["passages"]) if fields["passages"] else "[]"
        return key, *case.extent, passages, json.dumps(fields["votes"]), *_camps(case), *_described(fields)


def _camps(case: Case) -> tuple[str, str]:
    """The row's `camps` and `dissenters`."""
    said: dict[int, Hashable] = dict.fromkeys(case.annotators)
    said.update(case.votes)
    numbers: dict[Hashable, int] = {}
    return _stored_camps(tuple(said), tuple([numbers.setdefault(own, len(numbers)) for own in said.values()]))


@lru_cache(1024)
def _stored_camps(members: tuple[int, ...], numbers: tuple[int, ...]) -> tuple[str, str]:
    """A team splits in only a few ways, however many cases it has."""
    camps = dict(zip(members, numbers, strict=True))
    return as_set(f"{member}:{own:0{CAMP_DIGITS}}" for member, own in camps.items()), as_set(
        _dissenters(camps)
    )


def differences(case: Case, text: str, scheme: Scheme) -> dict[str, Any]:
    """In what the votes differ, and how much: from 0 where all agree to about 1 where no two do."""
    if isinstance(case, SpanCase):
        return _of_spans(case, text, scheme)
    if isinstance(case, AnswerCase):
        return _of_answers(case, scheme)
    types = [arrow.type for said in case.options for arrow in said] if isinstance(case, RelationCase) else []
    return differences_in(case) | {"categories": as_set(types)}


def _of_spans(case: SpanCase, text: str, scheme: Scheme) -> dict[str, Any]:
    camps, pairs = counts_of([said for _, said in case.votes]), _pairs(len(case.annotators))
    categories, lacking = {mark.category for mark in camps}, max(0, pairs - _pairs(len(case.votes)))
    found = {
        # As in gamma, a pair counts 1 unless both have a span here.
        "disorder": lacking / (pairs or 1),
        "is_missed": 0 < len(dict(case.votes)) < len(case.annotators),
        "differs_in_category": len(categories) > 1,
        "categories": as_set(categories),
    }
    if len(camps) < 2:
        return found
    starts, ends = [mark.start for mark in camps], [mark.end for mark in camps]
    distances = distances_of(scheme) if len(categories) > 1 else {}
    between = sum([camps[u] * camps[v] * dissimilarity(u, v, distances) for u, v in combinations(camps, 2)])
    return found | {
        "disorder": (between + lacking) / (pairs or 1),
        "differs_in_boundary": len({mark.edges for mark in camps}) > 1,
        "differs_in_attributes": len({(mark.category, mark.attributes) for mark in camps}) > len(categories),
        "leading": _words(text[min(starts) : max(starts)]),
        "trailing": _words(text[min(ends) : max(ends)]),
    }


def _of_answers(case: AnswerCase, scheme: Scheme) -> dict[str, Any]:
    question = next(own for own in scheme.questions if own.id == case.question)
    camps, answered = counts_of([said for _, said in case.votes]), len(case.votes)
    empty = max(0, len(case.annotators) - answered)
    between = sum(camps[u] * camps[v] * _distance(u, v, question) for u, v in combinations(camps, 2))
    # People are not expected to write alike, so free text has a disorder but is no disagreement.
    is_coded = question.kind != "text"
    return {
        "disorder": (between + empty * answered) / (_pairs(answered + empty) or 1),
        "is_missed": is_coded and bool(empty and answered),
        "differs_in_category": is_coded and len(camps) > 1,
        "categories": as_set(_places(camps, question)),
    }


def _distance(one: Any, other: Any, question: Question) -> float:
    """Of two answers that are not identical, from 0 to 1."""
    if question.kind == "set":
        return len(set(one) ^ set(other)) / (len({*one, *other}) or 1)
    if question.kind == "number":
        low, high = question.minimum, question.maximum
        width = abs(one) + abs(other) if question.ratio or low is None or high is None else high - low
        return abs(one - other) / width
    return float(kind_of(question).comparable(one) != kind_of(question).comparable(other))


def _places(answers: Collection[Any], question: Question) -> list[str]:
    """The places of the labels that were given. One that only some put in their set is there twice."""
    if question.kind != "set":
        return [str(question.labels.index(label)) for label in answers] if question.labels else []
    places = {label: str(question.labels.index(label)) for label in set().union(*answers)}
    disputed = [label for labels in answers for label in places if label not in labels]
    return [*places.values(), *(DISPUTED + places[label] for label in disputed)]


def _pairs(count: int) -> int:
    return count * (count - 1) // 2


def _words(between_edges: str) -> str:
    plain = " ".join(between_edges.split()).lower() or (between_edges and " ")
    return plain if len(plain) <= LONGEST_DIFFERENCE else ""


def _dissenters(said: Mapping[int, Hashable]) -> list[int]:
    ranked = Counter(said.values()).most_common(2)
    is_tie = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
    return [member for member, own in said.items() if is_tie or own != ranked[0][0]]
