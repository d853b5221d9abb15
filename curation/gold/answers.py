"""How the answers to a document's questions are settled: under gold's own conditions, and kind by kind."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from curation.cases.case import BY_CONDITION, WAITS, AnswerCase
from curation.cases.matching import ASKED_AGAIN
from curation.gold.rules import AWAITING, STRICT, Rule
from guidelines.conditions import holds, holds_by_label
from guidelines.kinds import LabelSet, kind_of
from guidelines.scheme import Condition, Question

ONE_WAS_ASKED = "only one annotator was asked"
LEFT_EMPTY = "left empty by some"
NO_TEXT_CHOSEN = "no text was chosen"
_NEARLY_EQUAL = 1e-6

# Dawid-Skene's probability of each label. For a set, it is that of the label's being chosen.
Probabilities = Mapping[Any, float]
Weigh = Callable[[AnswerCase], Probabilities | None]


def settle_answers(
    cases: Sequence[AnswerCase],
    questions: Sequence[Question],
    rule: Rule,
    *,
    is_finished: bool,
    weigh: Weigh | None = None,
) -> None:
    """Fill in each case's answer and what decided it, or why it is open. There is a case for each question.

    `is_finished` says that nobody is still to submit the document.
    """
    by_id = {case.question: case for case in cases}
    for question in questions:
        case, condition = by_id[question.id], question.shown_if
        is_shown = _meets(by_id[condition.question], condition) if condition else True
        if is_shown is None:
            case.open_because = WAITS
        elif not is_shown:
            case.is_hidden, case.decided_by = True, BY_CONDITION
        else:
            settle_shown(case, question, rule, is_finished=is_finished, weigh=weigh)


def _meets(parent: AnswerCase, condition: Condition) -> bool | None:
    """None while gold does not tell. A dispute about a set's other labels does not touch the condition."""
    if parent.open_because:
        return holds_by_label(condition, parent.by_label)
    return holds(condition, parent.label)


def settle_shown(
    case: AnswerCase, question: Question, rule: Rule, *, is_finished: bool, weigh: Weigh | None = None
) -> None:
    """Settle a case whose question gold shows."""
    if case.earlier:
        case.open_because = ASKED_AGAIN
    elif case.decision:
        case.label, case.decided_by = case.decision.answer, "adjudicated"
    elif not case.votes and (question.required or not (case.annotators or case.is_free_text)):
        case.open_because = "no answer"
    elif len(case.annotators) == 1 and not case.unasked and rule in STRICT and not is_finished:
        case.open_because = AWAITING
    elif len(case.annotators) == 1 and case.unasked and rule in STRICT and not case.is_free_text:
        case.open_because = ONE_WAS_ASKED
    elif not case.votes:
        case.decided_by = "unanimous" if len(case.annotators) > 1 else "single"
    else:
        _vote(case, question, rule, weigh)
    if isinstance(case.label, tuple):
        case.by_label = {label: label in case.label for label in question.labels}


def offered_median(case: AnswerCase, question: Question) -> float | None:
    """What the lead is offered where numbers differ, unless the question does not allow it."""
    if question.kind != "number" or len(case.options) < 2:
        return None
    median: float | None = kind_of(question).majority(vote.said for vote in case.votes)
    return median


def _vote(case: AnswerCase, question: Question, rule: Rule, weigh: Weigh | None) -> None:
    kind, given, asked = kind_of(question), [vote.said for vote in case.votes], len(case.annotators)
    is_alike = len(set(map(kind.comparable, given))) == 1
    is_lone = asked == 1 and bool(case.unasked)
    if case.is_free_text and (is_lone or not is_alike or len(given) < asked):
        case.open_because = NO_TEXT_CHOSEN
    elif is_alike and len(given) == asked:
        case.label, case.decided_by = given[0], "unanimous" if asked > 1 else "single"
    elif rule in STRICT:
        case.open_because = LEFT_EMPTY if is_alike else "disagreement"
        if question.kind == "set" and len(given) == asked:
            case.by_label, case.labels_decided_by = _unanimous_labels(given, question), "unanimous"
    # Leaving an optional question empty is a vote for having no answer, as leaving words unmarked is.
    elif len(given) * 2 < asked:
        case.decided_by = "majority"
    elif len(given) * 2 == asked:
        case.open_because = "tie"
    elif is_alike:
        case.label, case.decided_by = given[0], "majority"
    else:
        _BY_KIND[question.kind](case, question, given, weigh)


def _unanimous_labels(given: Sequence[Any], question: Question) -> dict[str, bool]:
    by_any = set().union(*given)
    by_all = by_any.intersection(*given)
    return {label: label in by_all for label in question.labels if label in by_all or label not in by_any}


def _vote_on_label(case: AnswerCase, question: Question, given: list[Any], weigh: Weigh | None) -> None:
    if weigh and (probabilities := weigh(case)) and probabilities.keys() >= set(given):
        best, second = sorted(case.options, key=probabilities.__getitem__, reverse=True)[:2]
        if probabilities[best] - probabilities[second] > _NEARLY_EQUAL:
            case.label, case.decided_by = best, "dawid-skene"
        else:
            case.open_because = "tie"
    elif (most_given := kind_of(question).majority(given)) is None:
        case.open_because = "tie"
    elif given.count(most_given) * 2 > len(given):
        case.label, case.decided_by = most_given, "majority"
    else:
        case.open_because = "no majority"


def _vote_on_set(case: AnswerCase, question: Question, given: list[Any], weigh: Weigh | None) -> None:
    if probabilities := weigh(case) if weigh else None:
        weighed = {label: own > 0.5 for label, own in probabilities.items() if abs(own - 0.5) > _NEARLY_EQUAL}
        decided = weighed | _unanimous_labels(given, question)
    else:
        decided = LabelSet(question).majority_by_label(given)
    case.by_label = {label: decided[label] for label in question.labels if label in decided}
    case.labels_decided_by = "dawid-skene" if probabilities else "majority"
    if len(case.by_label) < len(question.labels):
        case.open_because = "tie"
    else:
        case.label = tuple(label for label, is_chosen in case.by_label.items() if is_chosen)
        case.decided_by = case.labels_decided_by


def _vote_on_number(case: AnswerCase, question: Question, given: list[Any], _: Weigh | None) -> None:
    if (median := kind_of(question).majority(given)) is None:
        case.open_because = "tie"
    else:
        case.label, case.decided_by = median, "median"


_BY_KIND = {"choice": _vote_on_label, "set": _vote_on_set, "number": _vote_on_number}
