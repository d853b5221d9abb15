"""A new guideline version that has room for a file's categories, questions, answers and structure."""

import math
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field

from common.errors import Refusal
from common.text import quoted_list
from exchange.category_keys import free_key
from exchange.formats import Choices
from exchange.formats.records import DEFAULT_QUESTION, Code
from exchange.formats.variables import KINDS
from exchange.formats.vocabulary import Uses, Vocabulary, chosen_order, guess_in_words, in_order
from exchange.guideline_ids import question_named
from exchange.importing.codes import describe, names_to_add
from exchange.importing.structure import UsedStructure
from guidelines.actions import parse_scheme
from guidelines.kinds import kind_of
from guidelines.scheme import (
    COLORS,
    MOST_CATEGORIES,
    MOST_LABELS,
    MOST_QUESTIONS,
    Attribute,
    Category,
    Question,
    Scheme,
)


def contradicted_kinds(scheme: Scheme, choices: Choices) -> Iterator[str]:
    """A sentence for each stated kind that the guideline's question does not have."""
    for question in scheme.questions:
        stated = choices.kind_of(question.name)
        if len(scheme.questions) == 1:
            stated = stated or choices.kind_of(DEFAULT_QUESTION)
        if stated and stated != question.kind:
            has, given = KINDS[question.kind].lower(), KINDS[stated].lower()
            yield f"In the guideline, “{question.name}” takes {has}, and not {given}."


def _refuse_too_many(vocabulary: Vocabulary) -> None:
    """The scheme would say so too, but making thousands of categories first takes seconds."""
    for things, count, most in (
        ("categories", len(vocabulary.categories), MOST_CATEGORIES),
        ("questions", sum(bool(uses.count) for uses in vocabulary.questions.values()), MOST_QUESTIONS),
    ):
        if count > 2 * most:  # Near the limit, only the scheme can tell which names are new.
            raise Refusal(f"There are {count:,} {things}, and a guideline can have at most {most:,}.")


@dataclass
class Extension:
    """What the draft calls the same keeps the draft's identity. The preview tells the `guesses`."""

    published: Scheme
    draft: Scheme
    choices: Choices
    guesses: list[str] = field(default_factory=list)
    codes: dict[str, Code] = field(default_factory=dict)

    def of(self, scheme: Scheme, vocabulary: Vocabulary, structure: UsedStructure) -> Scheme:
        """The published scheme, or an earlier extension of it, with the file's names added."""
        _refuse_too_many(vocabulary)
        extended = scheme.model_copy(deep=True)
        categories = {category.name: category for category in extended.categories}
        drafted = {c.name: c.id for c in self.draft.categories if c.id not in scheme.category_names()}
        keys = {category.key for category in extended.categories}
        for name in (new := names_to_add(self.codes, vocabulary.categories, categories)):
            categories[name] = Category(
                id=drafted.get(name, secrets.token_hex(4)),
                name=name,
                key=free_key(name, keys),
                color=COLORS[len(categories) % len(COLORS)],
            )
            extended.categories.append(categories[name])
            keys.add(categories[name].key)
        self.guesses += describe(new, categories, self.codes)
        for (category, name), uses in vocabulary.attributes.items():
            self._add_attribute(categories[category], name, uses)
        by_id = {question.id: question for question in extended.questions}
        for name, uses in vocabulary.questions.items():
            if known := question_named(scheme, name):
                self._widen(by_id[known.id], name, uses)
            elif uses.count and (name != DEFAULT_QUESTION or not self.published.questions):
                extended.questions += self._new_question(name, uses, vocabulary, extended)
        self.guesses += structure.extend(extended, self.published, self.draft)
        return parse_scheme(extended.model_dump())

    def _add_attribute(self, category: Category, name: str, uses: Uses) -> None:
        attribute = next((attribute for attribute in category.attributes if attribute.name == name), None)
        drafted = (a for c in self.draft.categories if c.id == category.id for a in c.attributes if a.options)
        intended = next((a for a in drafted if a.name == name and self._fits(a, name, uses)), None)
        kind = self.choices.kind_of(name)
        if not kind and attribute and self._is_outgrown(category, attribute, uses):
            kind = uses.kind()[0]
        if attribute is None and intended and uses.count:
            # The draft's id may be that of a published attribute which it has renamed.
            attribute = intended.model_copy(deep=True, update={"id": "", "required": False})
            category.attributes.append(attribute)
        kind = kind or (_kept_kind(attribute, uses) if attribute else uses.kind()[0])
        known = attribute.options if attribute else []
        choices = [*known, *sorted(uses.variable(kind, known).labels[len(known) :])]
        if not uses.count or (kind == "set" and not choices):
            return
        if attribute is None:
            category.attributes.append(attribute := Attribute.model_construct(name=name))
        attribute.kind = kind  # type: ignore[assignment]
        if kind_of(attribute).has_options:
            attribute.choices = choices
        _widen_range(attribute, uses)

    def _is_outgrown(self, category: Category, attribute: Attribute, uses: Uses) -> bool:
        """Whether an earlier version in the file gave it a kind that may not hold this version's values."""
        published = (a.name for c in self.published.categories if c.id == category.id for a in c.attributes)
        if attribute.name in published:
            return False
        return attribute.kind in ("number", "boolean", "set") or (
            attribute.kind == "choice" and not uses.could_be_labels
        )

    def _new_question(self, name: str, uses: Uses, vocabulary: Vocabulary, scheme: Scheme) -> list[Question]:
        """A set of which nobody chose any label cannot be made."""
        new = Question.model_construct(id=secrets.token_hex(4), name=name)
        new.required = uses.count == vocabulary.answering
        drafted = question_named(self.draft, name)
        if drafted and drafted.name != name and len(vocabulary.questions) > 1:
            drafted = None
        if drafted and drafted.id not in scheme.question_names():
            new.id, new.name = drafted.id, drafted.name
            if self._fits(drafted, name, uses):
                new = drafted.model_copy(deep=True, update={"shown_if": None, "required": new.required})
                _widen_range(new, uses)
                return [new]
        intended = drafted.kind if drafted and drafted.kind != "choice" else None
        _fill(new, self.choices.kind_of(name) or intended or self._guess(name, uses), uses, self.choices)
        return [new] if new.labels or not kind_of(new).has_options else []

    def _fits(self, drafted: Question | Attribute, name: str, uses: Uses) -> bool:
        """Whether the file's answers are the draft's. If so, its order and definitions are used."""
        kind = self.choices.kind_of(name) or _kept_kind(drafted, uses)
        return kind == drafted.kind and len(uses.variable(kind, drafted.options).labels) == len(
            drafted.options
        )

    def _widen(self, question: Question, name: str, uses: Uses) -> None:
        kind = self.choices.kind_of(name) or self.choices.kind_of(question.name)
        is_published = question.id in self.published.question_names()
        if not kind and uses.count and not is_published:
            kind = self._guess(name, uses)  # The file's versions may differ in it.
        _fill(question, kind or _kept_kind(question, uses), uses, self.choices)

    def _guess(self, name: str, uses: Uses) -> str:
        kind, reason = uses.kind()
        if reason:
            self.guesses.append(guess_in_words(name, kind, reason))
        return kind


def _kept_kind(asked: Question | Attribute, uses: Uses) -> str:
    """A single choice can only take lists by becoming a set."""
    return "set" if asked.kind == "choice" and uses.has_several else asked.kind


def _fill(question: Question, kind: str, uses: Uses, choices: Choices) -> None:
    known, labels = question.labels, uses.variable(kind, question.labels).labels
    if len(labels) > MOST_LABELS:
        raise Refusal(
            f"“{question.name}” would have over {MOST_LABELS} labels, the limit: {quoted_list(labels[:3])} "
            "and so on. If they are free text or numbers, set its kind."
        )
    by_value, are_numbers = in_order(labels)
    question.kind = kind  # type: ignore[assignment]
    question.labels = by_value if are_numbers or not known else labels
    question.ordered = question.ordered if known else are_numbers
    if kind == "choice" and (chosen := chosen_order(question.name, labels, choices)):
        question.labels, question.ordered = chosen
    _widen_range(question, uses)


def _widen_range(asked: Question | Attribute, uses: Uses) -> None:
    if asked.kind != "number" or not math.isfinite(uses.lowest):
        return
    asked.minimum = None if asked.minimum is None else min(asked.minimum, uses.lowest)
    asked.maximum = None if asked.maximum is None else max(asked.maximum, uses.highest)
    asked.whole &= uses.are_whole
    asked.ratio &= uses.lowest >= 0
