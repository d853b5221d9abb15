"""What a query's category and label are in the version of each round."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import cast

from annotation.models import Round
from annotation.work import Span
from common.errors import Refusal
from common.text import quoted_list
from guidelines.access import readable_versions
from guidelines.kinds import Value
from guidelines.label_lineage import LabelLineage
from guidelines.lineage import category_map
from guidelines.models import GuidelineVersion
from guidelines.queries import all_published
from search.marks.terms import ANY_WORK, Key, answer_key, category_key, labels_in
from search.marks.works import Reader
from search.query import ANY, UNMARKED, Query


@dataclass(frozen=True)
class Choice:
    """A category, a question or a label that can be searched for, as the latest version with it has it."""

    value: str
    name: str
    version: GuidelineVersion
    question: str = ""  # its name
    label: str = ""


class Choices:
    """All that the reader's versions have, or had."""

    def __init__(self, reader: Reader) -> None:
        versions = all_published(reader.project)
        if reader.member and not reader.is_lead:
            versions = versions.filter(pk__in=readable_versions(reader.member))
        self.categories: dict[str, Choice] = {}
        self.labels: dict[str, Choice] = {}
        for version in versions:
            version.share_scheme()
            for category in version.scheme.categories:
                self.categories.setdefault(category.id, Choice(category.id, category.name, version))
            for question in version.scheme.questions:
                self.labels.setdefault(
                    question.id, Choice(question.id, question.name, version, question.name)
                )
                for label in question.label_details:
                    value, name = f"{question.id}:{label.id}", f"{question.name}: {label.name}"
                    self.labels.setdefault(value, Choice(value, name, version, question.name, label.name))

    def category(self, given: str) -> Choice:
        return _chosen(given, self.categories, "category")

    def label(self, given: str) -> Choice:
        return _chosen(given, self.labels, "question or label")


def _chosen(given: str, choices: dict[str, Choice], noun: str) -> Choice:
    """By its id, or else by its name. A label's own name will do if only one question has it."""

    def plain(name: str) -> str:
        return ":".join(part.strip() for part in name.casefold().split(":"))

    named = [own for own in choices.values() if plain(own.name) == plain(given)][:1]
    found = [choices[given]] if given in choices else named
    found = found or [own for own in choices.values() if own.label.casefold() == given.casefold()]
    if len(found) == 1:
        return found[0]
    known = quoted_list([own.name for own in found or choices.values()], 10) if choices else "none"
    raise Refusal(f"“{given}” names {'more than one' if found else 'no'} {noun}. There are: {known}.")


@dataclass(frozen=True)
class Wanted:
    """In one version's own terms. None asks for nothing of that kind, while an empty one finds nothing."""

    categories: frozenset[str] | None
    answers: dict[str, frozenset[str] | None] | None  # each question's labels, or None for any answer
    later: dict[int, "Wanted"] = field(
        default_factory=dict
    )  # by version, for the gold that is restated in it

    def under(self, version_id: int | None) -> "Wanted":
        return self.later.get(version_id, _NOTHING) if version_id else self

    @property
    def span_keys(self) -> list[Key] | None:
        if self.categories is None:
            return None
        ids = self.categories.union(*(own.categories or () for own in self.later.values()))
        return [*map(category_key, sorted(ids))]

    @property
    def answer_keys(self) -> list[Key] | None:
        if self.answers is None:
            return [ANY_WORK] if self.categories is None else None
        return [
            answer_key(question, *label)
            for wanted in (self, *self.later.values())
            for question, labels in (wanted.answers or {}).items()
            for label in ([()] if labels is None else [(own,) for own in sorted(labels)])
        ]

    def has_span(self, span: Span) -> bool:
        return span["category"] in (self.under(cast(int | None, span.get("version"))).categories or ())

    def has_answer(self, question: str, answer: Value) -> bool:
        if question not in (self.answers or ()):
            return False
        assert self.answers
        return (labels := self.answers[question]) is None or not labels.isdisjoint(labels_in(answer))


_NOTHING = Wanted(frozenset(), {})


def wanted_by_round(reader: Reader, query: Query, rounds: Sequence[Round]) -> dict[int, list[Wanted]]:
    """A work is found if it meets any of its round's. Only outdated gold of any kind needs two."""
    choices = Choices(reader) if query.category not in ("", ANY, UNMARKED) or query.label else None
    category = (
        choices.category(query.category) if choices and query.category not in ("", ANY, UNMARKED) else None
    )
    label = choices.label(query.label) if choices and query.label else None

    @cache
    def in_version(version: GuidelineVersion) -> list[Wanted]:
        asks_spans = query.category not in ("", UNMARKED)
        categories = _categories(reader, query, category, version) if asks_spans or query.outdated else None
        answers = _answers(query, label, version) if label else None
        if not query.outdated or asks_spans:
            return [Wanted(categories, answers)]
        if label:
            return [Wanted(None, answers)]
        return [Wanted(categories, None), Wanted(None, _outdated_answers(reader, version))]

    later = {pk: in_version(own) for pk, own in reader.later_versions.items()}
    return {
        round_.pk: [
            replace(own, later={pk: alike[place] for pk, alike in later.items() if pk != round_.version_id})
            for place, own in enumerate(in_version(round_.version))
        ]
        for round_ in rounds
    }


def categories_meant(choice: Choice, heirs: dict[str, list[str]], *, or_split: bool = False) -> set[str]:
    """Those that are the chosen one, or have become it alone. `heirs` leads to the choice's version."""
    return {
        id_ for id_, own in heirs.items() if id_ == choice.value or _leads_to(choice.value, own, or_split)
    }


def _categories(
    reader: Reader, query: Query, choice: Choice | None, version: GuidelineVersion
) -> frozenset[str]:
    """An outdated span may belong to any part of its split category."""
    ids = set(version.scheme.category_names())
    if choice:
        ids = categories_meant(choice, category_map(version, choice.version), or_split=query.outdated)
    return frozenset(id_ for id_ in ids if not query.outdated or reader.why_span_is_outdated(version, id_))


def _answers(query: Query, choice: Choice, version: GuidelineVersion) -> dict[str, frozenset[str] | None]:
    question_id, _, label_id = choice.value.partition(":")
    if not label_id:
        return {question_id: None}
    heirs = LabelLineage(version, choice.version).heirs.get(question_id, {})
    labels = (own for q in version.scheme.questions if q.id == question_id for own in q.label_details)
    names = (
        own.name
        for own in labels
        if own.id == label_id or _leads_to(choice.label, heirs[own.name], query.outdated)
    )
    return {question_id: frozenset(names)}


def _leads_to(wanted: str, heirs: list[str], or_split: bool) -> bool:
    return wanted in heirs and (len(heirs) == 1 or or_split)


def _outdated_answers(reader: Reader, version: GuidelineVersion) -> dict[str, frozenset[str] | None]:
    """The answers that may be outdated. Each one that is found is then asked about by itself."""
    outdated, found = reader.outdated(version), dict[str, frozenset[str] | None]()
    for question in version.scheme.questions if outdated.changes_meaning else ():
        lost = frozenset(own for own in question.labels if outdated.about_lost_label(question.id, own))
        found[question.id] = (
            None if outdated.about_question(question.id) or question.kind == "number" else lost
        )
    return found
