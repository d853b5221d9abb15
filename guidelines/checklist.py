"""Ten points of advice for a guideline, after Gius, Willand and Reiter. None of them blocks publishing."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

from common.text import quoted_list
from guidelines.scheme import Category, Question, Scheme

MOST_SIDE_BY_SIDE = 12


class Point(NamedTuple):
    id: str
    title: str
    advice: str
    # What the scheme lacks, in sentences. A point without a check is the lead's to tick.
    check: Callable[[Scheme], list[str]] | None = None
    about_spans: bool = False

    @property
    def is_ticked_by_hand(self) -> bool:
        return self.check is None


class Finding(NamedTuple):
    point: Point
    state: str  # "met", "open" or "irrelevant"
    gaps: list[str]


def _lacking(what: str, names: list[str]) -> list[str]:
    return [f"No {what} for {quoted_list(names, most=6)}."] if names else []


def _without(scheme: Scheme, field: str, what: str) -> list[str]:
    return _lacking(what, [category.name for category in scheme.categories if not _has(category, field)])


def _has(category: Category, field: str) -> bool:
    value = getattr(category, field)
    return any(value) if isinstance(value, list) else bool(value)


def _definitions(scheme: Scheme) -> list[str]:
    if scheme.is_empty:
        return ["There is no category or question yet."]
    unasked = [question.name for question in scheme.questions if not question.prompt]
    # Labels such as "yes" and "no" need no definition, unless the lead has begun to give them some.
    undefined = [
        f"{question.name} › {label.name}"
        for question in scheme.questions
        if any(label.definition for label in question.label_details)
        for label in question.label_details
        if not label.definition
    ]
    undefined += [part.name for part in scheme.structure_parts() if not part.definition]
    gaps = _without(scheme, "definition", "definition") + _lacking("wording of the question", unasked)
    return gaps + _lacking("definition", undefined)


def _examples(scheme: Scheme) -> list[str]:
    if scheme.is_empty:
        return ["There is no category or question yet."]
    bare = [category.name for category in scheme.categories if not any(category.examples)]
    bare += [question.name for question in scheme.questions if _wants_example(question)]
    bare += [part.name for part in scheme.structure_parts() if not any(part.examples)]
    return _lacking("example", bare) + _without(scheme, "counterexamples", "negative example")


def _wants_example(question: Question) -> bool:
    """Free text has no right answer to give an example of."""
    under_labels = (example for label in question.label_details for example in label.examples)
    return question.kind != "text" and not any([*question.examples, *under_labels])


def _overview(scheme: Scheme) -> list[str]:
    most = max(Counter(category.parent for category in scheme.categories).values())
    crowded = f"{most} categories stand side by side, which is hard to take in. Group them under parents."
    return [crowded] if most > MOST_SIDE_BY_SIDE else []


POINTS = [
    Point(
        "theory", "Name the underlying theory", "Say whose concepts you use, and where you depart from them."
    ),
    Point(
        "definitions",
        "Define and demarcate the phenomena",
        "Say what each is, and how it differs from its neighbours.",
        _definitions,
    ),
    Point(
        "extent",
        "Say what a span covers",
        "A word, a phrase, a sentence or a longer passage?",
        about_spans=True,
    ),
    Point(
        "borders",
        "Fix its borders",
        "Say where a span starts and ends: articles, titles, punctuation.",
        lambda scheme: _without(scheme, "boundaries", "rule for boundaries"),
        about_spans=True,
    ),
    Point(
        "examples",
        "Give positive and negative examples",
        "A near miss teaches more than a clear case.",
        _examples,
    ),
    Point(
        "markers",
        "Name markers",
        "Words or forms that often signal a category.",
        lambda scheme: _without(scheme, "markers", "markers"),
        about_spans=True,
    ),
    Point(
        "tests",
        "Give tests",
        "Something to try when in doubt, such as a substitution.",
        lambda scheme: _without(scheme, "tests", "test"),
        about_spans=True,
    ),
    Point(
        "overview",
        "Give an overview of the categories",
        "It is drawn from your categories and their parents.",
        _overview,
        about_spans=True,
    ),
    Point(
        "order",
        "Order the work from simple to complex",
        "Say what to do first, and leave hard decisions for last.",
    ),
    Point(
        "dependencies", "State dependencies", "Say where one decision rests on another, or that none does."
    ),
]


def checklist(scheme: Scheme, ticked: Collection[str]) -> list[Finding]:
    return [_finding(point, scheme, ticked) for point in POINTS]


def _finding(point: Point, scheme: Scheme, ticked: Collection[str]) -> Finding:
    if point.about_spans and not scheme.categories:
        return Finding(point, "irrelevant", [])
    if point.check is None:
        return Finding(point, "met" if point.id in ticked else "open", [])
    gaps = point.check(scheme)
    return Finding(point, "open" if gaps else "met", gaps)
