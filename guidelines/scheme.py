"""What a guideline version lets annotators say: categories, attributes, questions and structure."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationInfo, model_validator

from guidelines.conditions import check_conditions, follow_labels
from guidelines.kinds import NONE_OF_THESE, KindName, QuestionKind, kind_of
from guidelines.kinds.number import LARGEST_NUMBER

Color = Literal[
    "blue", "orange", "green", "pink", "purple", "yellow", "sky", "red", "teal", "brown", "olive", "grey"
]
COLORS: tuple[Color, ...] = get_args(Color)
MOST_CATEGORIES = 500
MOST_QUESTIONS = 50
MOST_LABELS = 500
MOST_RELATION_TYPES = 200
MOST_LEVELS = 6
MOST_SHOWN_META = 20
LONGEST_META_KEY = 500
LONGEST_PROSE = 20_000
_STRUCTURE = ("relations", "boundary_task", "pieces")

# PostgreSQL cannot store NUL.
Name = Annotated[str, StringConstraints(min_length=1, max_length=150, pattern=r"^[^\x00]*$")]
Prose = Annotated[str, StringConstraints(max_length=LONGEST_PROSE, pattern=r"^[^\x00]*$")]
Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
IdOrEmpty = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{0,40}$")]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]?$")]
Bound = Annotated[int | float, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER, allow_inf_nan=False)] | None
MetaKey = Annotated[
    str, StringConstraints(max_length=LONGEST_META_KEY, strip_whitespace=False, pattern=r"^[^\x00]*$")
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Named(Part):
    """Something that stored work refers to by name. `id` is its identity in every version.

    An empty id is filled in when the scheme is saved; see `identities.give_ids`.
    """

    id: IdOrEmpty = ""
    name: Name


class Option(Named):
    """A question's label or an attribute's choice. Without an id, it is the one that last had its name.

    `replaces` names the labels of the previous version whose answers this one takes over, besides its own.
    """

    definition: Prose = ""
    examples: list[Prose] = []
    replaces: list[Id] = Field(default=[], max_length=MOST_LABELS)


class Answerable(Part):
    """What questions and attributes share. A setting that their kind has no use for is ignored."""

    ordered: bool = False  # The labels of a single choice are a scale.
    minimum: Bound = None
    maximum: Bound = None
    whole: bool = False
    ratio: bool = False  # A number's errors count by their proportion: 1 against 2 as 100 against 200.

    def _check_range(self, name: str) -> None:
        if self.minimum is not None and self.maximum is not None:
            if self.minimum >= self.maximum:
                raise ValueError(f"the lowest number of “{name}” must be below its highest")
            if self.whole and math.ceil(self.minimum) > self.maximum:
                raise ValueError(f"the range of “{name}” holds no whole number; widen it, or allow fractions")
        if self.ratio and (self.minimum is None or self.minimum < 0):
            raise ValueError(f"“{name}” is compared by ratio, so its lowest number must be 0 or more")


class Attribute(Answerable, Named):
    """A question about a span. `choice_details` has the id and the definition of each of the `choices`.

    When categories merge, `replaces` names the attributes whose values this one takes over, besides its own.
    """

    option_noun: ClassVar[str] = "choice"

    kind: KindName = "choice"
    choices: list[Name] = Field(default=[], max_length=MOST_LABELS)
    choice_details: list[Option] = []
    required: bool = False
    replaces: list[Id] = Field(default=[], max_length=MOST_CATEGORIES)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if kind_of(self).has_options and not self.choices:
            raise ValueError(f"the attribute “{self.name}” needs something to choose from")
        if self.kind == "number":
            self._check_range(self.name)
        if self.kind == "set":
            _refuse_none_of_these(self.name, self.choices, "choices")
        self.choice_details = _details_of(self.choices, self.choice_details, "choices")
        return self

    @property
    def options(self) -> list[str]:
        """The choices, unless they are only left over from before the kind was changed."""
        return self.choices if kind_of(self).has_options else []

    @property
    def is_scale(self) -> bool:
        return self.kind == "choice" and self.ordered

    @property
    def described(self) -> str:
        return kind_of(self).described()


class Category(Part):
    """`id` is the category's identity in every version; all else may change.

    `replaces` names the categories of the previous version whose spans this one takes over, besides its own.
    """

    id: Id
    name: Name
    parent: Id | None = None
    replaces: list[Id] = Field(default=[], max_length=MOST_CATEGORIES)
    definition: Prose = ""
    boundaries: Prose = ""
    key: Key = ""
    color: Color = "blue"
    examples: list[Prose] = []
    counterexamples: list[Prose] = []
    markers: list[Prose] = []
    tests: list[Prose] = []
    attributes: list[Attribute] = Field(default=[], max_length=50)
    forms_chains: bool = False  # Its spans are mentions, and those of one thing can be joined in a chain.

    @model_validator(mode="after")
    def _check(self) -> Self:
        _refuse_repeats((attribute.name for attribute in self.attributes), "attributes are called")
        _refuse_repeats((a.id for a in self.attributes if a.id), "attributes have the id")
        return self


class Condition(Part):
    """It holds if the answer to an earlier question is, or includes, one of these labels."""

    question: Id
    labels: list[Name] = Field(max_length=MOST_LABELS)


class Question(Answerable):
    """A question about a whole document. `label_details` has the id and the definition of each label."""

    option_noun: ClassVar[str] = "label"

    id: Id
    name: Name
    kind: QuestionKind = "choice"
    prompt: Prose = ""
    labels: list[Name] = Field(default=[], max_length=MOST_LABELS)
    label_details: list[Option] = []
    examples: list[Prose] = []
    required: bool = True
    shown_if: Condition | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not kind_of(self).has_options:
            self.labels = []
        elif not self.labels:
            raise ValueError(f"the question “{self.name}” needs labels to choose from")
        if self.kind == "number":
            self._check_range(self.name)
        if self.kind == "set":
            _refuse_none_of_these(self.name, self.labels, "labels")
        self.ordered = self.is_scale
        self.label_details = _details_of(self.labels, self.label_details, "labels")
        return self

    @property
    def is_plain(self) -> bool:
        """Whether everyone must give it one label."""
        return self.kind == "choice" and self.required and self.shown_if is None

    @property
    def options(self) -> list[str]:
        return self.labels

    def carried_forward(self) -> Self:
        question = self.model_copy(deep=True)
        for label in question.label_details:
            label.replaces = []
        return question

    @property
    def is_scale(self) -> bool:
        return self.kind == "choice" and self.ordered

    @property
    def described(self) -> str:
        return kind_of(self).described()


class RelationType(Part):
    """`sources` and `targets` are the categories that it may lead from and to. An empty list allows all.

    `id` and `replaces` work as a category's do.
    """

    id: Id
    name: Name
    replaces: list[Id] = Field(default=[], max_length=MOST_RELATION_TYPES)
    definition: Prose = ""
    examples: list[Prose] = []
    key: Key = ""
    symmetric: bool = False
    sources: list[Id] = Field(default=[], max_length=MOST_CATEGORIES)
    targets: list[Id] = Field(default=[], max_length=MOST_CATEGORIES)

    def joins(self, source: str, target: str) -> bool:
        """Whether it may lead from a span of the category `source` to one of `target`."""
        ways = [(source, target), (target, source)] if self.symmetric else [(source, target)]
        return any(a in (self.sources or [a]) and b in (self.targets or [b]) for a, b in ways)


class BoundaryTask(Part):
    """Dividing the text into segments, such as scenes. `name` is what one segment is called."""

    name: Name = "Segment"
    unit: Literal["token", "sentence", "line", "paragraph"] = "sentence"
    definition: Prose = ""
    examples: list[Prose] = []


class Distance(Part):
    """How unlike two categories are. A pair that is not listed has distance 1."""

    first: Id
    second: Id
    value: float = Field(ge=0, le=1)


class Scheme(Part):
    categories: list[Category] = Field(default=[], max_length=MOST_CATEGORIES)
    questions: list[Question] = Field(default=[], max_length=MOST_QUESTIONS)
    relations: list[RelationType] = Field(default=[], max_length=MOST_RELATION_TYPES)
    boundary_task: BoundaryTask | None = None
    pieces: bool = False  # A span may leave out words in its middle.
    distances: list[Distance] = []
    snap: Literal["words", "characters"] = "words"
    shown_meta: list[MetaKey] = Field(default=[], max_length=MOST_SHOWN_META)  # what annotators see of `meta`

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        _refuse_repeats((category.name for category in self.categories), "categories are called")
        _refuse_repeats((category.id for category in self.categories), "categories have the id")
        _refuse_repeats((c.key for c in self.categories if c.key), "categories have the key")
        _refuse_repeats((question.name for question in self.questions), "questions are called")
        _refuse_repeats((question.id for question in self.questions), "questions have the id")
        ids = set(self.category_names())
        for distance in self.distances:
            if distance.first == distance.second or not {distance.first, distance.second} <= ids:
                raise ValueError("a distance must be between two different categories of this version")
        _refuse_repeats(("/".join(sorted([d.first, d.second])) for d in self.distances), "distances are for")
        _refuse_repeats(self.shown_meta, "of the metadata to show are")
        _check_levels(self.categories)
        _follow_categories(self.relations, self.categories)
        _check_relation_types(self.relations, ids)
        if earlier := (info.context or {}).get("earlier_questions"):
            follow_labels(self.questions, earlier)
        check_conditions(self.questions)
        return self

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to annotate."""
        return not (self.categories or self.questions or self.boundary_task)

    def for_programs(self) -> dict[str, Any]:
        """The scheme as JSON values, without the keys of the kinds of structure that it does not use."""
        data = self.model_dump(exclude={key for key in _STRUCTURE if not getattr(self, key)})
        for category in [] if self.chain_categories() else data["categories"]:
            del category["forms_chains"]
        return data

    def outline(self) -> list[tuple[Category, list[Category]]]:
        """Each category with its ancestors from the top down, and followed by its descendants."""
        children: dict[str | None, list[Category]] = {}
        for category in self.categories:
            children.setdefault(category.parent, []).append(category)

        def below(ancestors: list[Category]) -> Iterator[tuple[Category, list[Category]]]:
            for child in children.get(ancestors[-1].id if ancestors else None, []):
                yield child, ancestors
                yield from below([*ancestors, child])

        return list(below([]))

    def carried_forward(self) -> Self:
        """A copy to start the next version from, without the record of this version's merges and splits."""
        scheme = self.model_copy(deep=True)
        for category in scheme.categories:
            category.replaces = []
            for attribute in category.attributes:
                attribute.replaces = []
                for choice in attribute.choice_details:
                    choice.replaces = []
        for relation_type in scheme.relations:
            relation_type.replaces = []
        scheme.questions = [question.carried_forward() for question in scheme.questions]
        return scheme

    def is_one_plain_question(self) -> bool:
        has_more = self.categories or self.boundary_task or len(self.questions) != 1
        return not has_more and self.questions[0].is_plain

    def category_names(self) -> dict[str, str]:
        return {category.id: category.name for category in self.categories}

    def relation_names(self) -> dict[str, str]:
        return {relation_type.id: relation_type.name for relation_type in self.relations}

    def structure_parts(self) -> list[RelationType | BoundaryTask]:
        """The parts of the structure that have a name, a definition and examples."""
        return [*self.relations, *([self.boundary_task] if self.boundary_task else [])]

    def chain_categories(self) -> set[str]:
        return {category.id for category in self.categories if category.forms_chains}

    def question_names(self) -> dict[str, str]:
        return {question.id: question.name for question in self.questions}


def _details_of(names: list[str], given: list[Option], plural: str) -> list[Option]:
    """One entry for each name, in the same order. The names decide, so a program may edit them alone."""
    _refuse_repeats(names, f"{plural} are")
    by_name = {option.name: option for option in given}
    details = [by_name.get(name) or Option(name=name) for name in names]
    _refuse_repeats((option.id for option in details if option.id), f"{plural} have the id")
    return details


def _refuse_none_of_these(owner: str, names: list[str], plural: str) -> None:
    if NONE_OF_THESE.casefold() in map(str.casefold, names):
        raise ValueError(f"“{owner}” offers “{NONE_OF_THESE}” by itself; take it out of the {plural}")


def _check_levels(categories: list[Category]) -> None:
    by_id = {category.id: category for category in categories}
    for category in categories:
        line = [category.id]
        while (parent := by_id[line[-1]].parent) is not None:
            if parent not in by_id:
                raise ValueError(f"the parent of “{by_id[line[-1]].name}” is not a category of this version")
            if parent in line:
                raise ValueError(f"“{by_id[parent].name}” would stand under itself; give it another parent")
            line.append(parent)
        if len(line) > MOST_LEVELS:
            raise ValueError(f"“{category.name}” is more than {MOST_LEVELS} levels deep; move it up")


def _follow_categories(types: list[RelationType], categories: list[Category]) -> None:
    """An end that names a category which was merged or split away goes to those that replace it."""
    present = {category.id for category in categories}
    for ends in (ends for own in types for ends in (own.sources, own.targets)):
        followed = (
            [id_] if id_ in present else [c.id for c in categories if id_ in c.replaces] or [id_]
            for id_ in ends
        )
        ends[:] = dict.fromkeys(id_ for heirs in followed for id_ in heirs)


def _check_relation_types(types: list[RelationType], categories: set[str]) -> None:
    _refuse_repeats((own.name for own in types), "relation types are called")
    _refuse_repeats((own.id for own in types), "relation types have the id")
    _refuse_repeats((own.key for own in types if own.key), "relation types have the key")
    for own in types:
        if not categories >= {*own.sources, *own.targets}:
            raise ValueError(f"“{own.name}” joins a category that this version lacks; choose its ends again")
        if not categories:
            raise ValueError(
                f"“{own.name}” has no spans to join; add a category, or remove the relation type"
            )


def _refuse_repeats(values: Iterable[str], what: str) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"two {what} “{value}”; change one of them")
