"""The rules for what no lead has decided, and how a passage's case is settled."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from django.db.models import TextChoices

from curation.cases.case import GIVEN, BoundaryCase, SpanCase
from curation.cases.matching import ASKED_AGAIN
from curation.cases.votes import Mark
from guidelines.kinds import frozen, kind_of
from guidelines.scheme import Attribute, Scheme

Value = TypeVar("Value", bound=Hashable)
AWAITING = "awaiting submissions"  # One submission is not unanimous while others are due.
_UNSET = ""


class Rule(TextChoices):
    """What decides the cases that no lead has."""

    GOLD = "gold", "Adjudicated: what a lead decided, and what all annotators gave"
    UNANIMOUS = "unanimous", "Unanimous: what all annotators gave"
    MAJORITY = "majority", "Majority: what more than half gave"
    DAWID_SKENE = "dawid-skene", "Dawid-Skene: labels weighted by each annotator's record, spans by majority"


# The rule `unanimous` decides as `gold` does, so pages offer only one of the two.
RULES_FOR_SPANS = [(value, label) for value, label in Rule.choices if value != Rule.UNANIMOUS]
OFFERED_RULES = [(value, label.removesuffix(", spans by majority")) for value, label in RULES_FOR_SPANS]
STRICT = (Rule.GOLD, Rule.UNANIMOUS)


def offered_rules(schemes: Iterable[Scheme]) -> list[tuple[str, str]]:
    """Their titles speak of spans only where there can be some."""
    return RULES_FOR_SPANS if any(scheme.categories for scheme in schemes) else OFFERED_RULES


def settle_span(case: SpanCase, scheme: Scheme, rule: Rule, *, is_finished: bool) -> None:
    """Fill in the case's span and what decided it, or why it is open.

    `is_finished` says that nobody is still to submit the document.
    """
    if case.fixed == "span":
        case.span, case.decided_by = case.options[0], GIVEN
    elif case.earlier:
        case.open_because = ASKED_AGAIN
    elif case.decision:
        case.span, case.decided_by = case.decision.mark, "adjudicated"
    elif not case.votes:
        case.open_because = "no answer"
    elif len(case.annotators) == 1 and rule in STRICT and not is_finished:
        case.open_because = AWAITING
    else:
        _vote_on_span(case, scheme, rule)


def _vote_on_span(case: SpanCase, scheme: Scheme, rule: Rule) -> None:
    marks = [vote.said for vote in case.votes]
    mark = vote_on_place(case, marks, rule, lambda: _most_given(marks, scheme))
    if mark and sum(other.category == mark.category for other in marks) * 2 <= len(marks):
        case.decided_by, case.open_because = None, "no majority"
    else:
        case.span = mark


def vote_on_place(
    case: SpanCase | BoundaryCase, said: Sequence[Value], rule: Rule, most_given: Callable[[], Value | None]
) -> Value | None:
    """Fill in what decided the case, or why it is open, and return the reading that goes into gold."""
    annotators = len(case.annotators)
    if len(set(said)) == 1 and len(said) >= annotators:
        case.decided_by = "unanimous" if len(said) > 1 else "single"
        return said[0]
    if rule in STRICT:
        case.open_because = "disagreement"
    elif len(said) * 2 < annotators:
        case.decided_by = "majority"
    elif case.is_rival:
        case.open_because = ASKED_AGAIN  # Votes must not put a second reading beside the lead's.
    elif len(said) * 2 == annotators or (found := most_given()) is None:
        case.open_because = "tie"
    else:
        case.decided_by = "majority"
        return found
    return None


def _most_given(marks: Sequence[Mark], scheme: Scheme) -> Mark | None:
    """The category, each edge, the holes and each attribute that most gave. None if one is tied."""
    start, end = plurality(mark.start for mark in marks), plurality(mark.end for mark in marks)
    category = plurality(mark.category for mark in marks)
    if start is None or end is None or category is None or start >= end:
        return None
    holes = plurality(mark.holes for mark in marks)
    if holes is None or (holes and not (start < holes[0][0] and holes[-1][1] < end)):
        return None
    edges = [start, *(edge for hole in holes for edge in hole), end] if holes else []
    valued = [dict(mark.attributes) for mark in marks if mark.category == category]
    attributes = []
    for attribute in next(own.attributes for own in scheme.categories if own.id == category):
        if (value := _voted(attribute, [given.get(attribute.name, _UNSET) for given in valued])) is None:
            return None
        attributes += [(attribute.name, frozen(value))] * (value != _UNSET)
    return Mark(
        start, end, category, tuple(sorted(attributes)), tuple(zip(edges[::2], edges[1::2], strict=True))
    )


def _voted(attribute: Attribute, values: list[Any]) -> Any:
    """Leaving an attribute unset is a vote too. Sets and numbers are made of the values that were given."""
    if attribute.kind == "text":  # People are not expected to write alike, so a tie holds up no span.
        return kind_of(attribute).majority(values) or _UNSET
    if attribute.kind not in ("set", "number"):
        return kind_of(attribute).majority(values)
    given = [value for value in values if value != _UNSET]
    if len(given) * 2 > len(values):
        return kind_of(attribute).majority(given)
    return _UNSET if len(given) * 2 < len(values) else None


def plurality(votes: Iterable[Value]) -> Value | None:
    (first, most), *rest = Counter(votes).most_common(2)
    return None if rest and rest[0][1] == most else first
