"""What the measures are given: documents with their submissions, questions and settings."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from agreement.measures.parameters import PARAMETERS, is_between, is_whole
from agreement.measures.text_units import UNITS, Unit

MAX_SAMPLES = 10_000
KINDS = ("choice", "set", "number", "text")
# With a number, this names a vote from a table of counts. It is no one person, so it has no figures.
ANONYMOUS = "anonymous vote "

Answer = str | float | Collection[str]  # a label, a number or a set of labels


class PastLimitError(ValueError):
    """Valid input that is too much to measure. The message says what to do."""


class Span(NamedTuple):
    """A stretch of text and its category. The end is exclusive.

    `pieces` are the starts and ends of a span that leaves out some of its middle. `fixed` says that the
    annotator was given the whole "span", or its "edges", which then does not count as agreement.
    """

    start: float
    end: float
    category: str
    attributes: tuple[tuple[str, Answer], ...] = ()
    pieces: tuple[tuple[int, int], ...] = ()
    fixed: str = ""


def is_anonymous(annotator: str) -> bool:
    return annotator.startswith(ANONYMOUS)


def pieces_of(span: Span) -> tuple[tuple[int, int], ...]:
    """A plain tuple of start, end and category may stand for a span, so the later fields can be missing."""
    return tuple((start, end) for start, end in span[4]) if len(span) > 4 and span[4] else ()


def fixed_of(span: Span) -> str:
    return span[5] if len(span) > 5 else ""


def unfixed(spans: Sequence[Span]) -> Sequence[Span]:
    for span in spans:
        if len(span) > 5 and span[5]:
            return [own for own in spans if not fixed_of(own)]
    return spans


class Relation(NamedTuple):
    """The ends are places in the submission's list of spans."""

    source: int
    target: int
    type: str
    symmetric: bool = False


@dataclass(frozen=True)
class Submission:
    """One annotator's finished work on one document. Having no spans means "found nothing".

    A chain lists places in `spans`. A boundary is the offset at which a new segment starts.
    """

    annotator: str
    spans: Sequence[Span] = ()
    labels: Mapping[str, Answer] = field(default_factory=dict)
    relations: Sequence[Relation] = ()
    chains: Sequence[Sequence[int]] = ()
    boundaries: Sequence[int] = ()

    @property
    def has_structure(self) -> bool:
        return bool(self.relations or self.chains or self.boundaries)

    @property
    def marked(self) -> Sequence[Span]:
        """The spans that the annotator placed. Those that were given never count as agreement."""
        return unfixed(self.spans)


@dataclass(frozen=True)
class Document:
    """A text and its submissions. Give `length` in place of a text that you do not have."""

    id: str
    text: str
    submissions: Sequence[Submission]
    length: float | None = None

    @property
    def extent(self) -> float:
        """The stated length, or else the text's, or else the end of the last span."""
        if self.length is not None:
            return self.length
        return len(self.text) or max((span[1] for s in self.submissions for span in s.spans), default=0)

    def check(self) -> None:
        """Raise ValueError unless the document can be measured."""
        extent = self.extent
        if not 0 <= extent < math.inf:
            raise ValueError(f"Document {self.id!r} has the length {extent}. Give a number of 0 or more.")
        seen = set()
        for submission in self.submissions:
            if submission.annotator in seen:
                raise ValueError(
                    f"Document {self.id!r} has two submissions by {submission.annotator!r}. Keep one of them."
                )
            seen.add(submission.annotator)
            for span in submission.spans:
                if not 0 <= span[0] <= span[1] <= extent:
                    raise ValueError(
                        f"In document {self.id!r}, {submission.annotator!r} has a span from {span[0]} to "
                        f"{span[1]}. A span must lie between 0 and {extent} and cannot end before it starts."
                    )
                if len(span) > 4 and (span[4] or span[-1]) and (fault := _fault_of_span(span)):
                    raise ValueError(f"In document {self.id!r}, {submission.annotator!r} has {fault}.")
            for fault in _faults_of_structure(submission, len(self.text)) if submission.has_structure else ():
                raise ValueError(f"In document {self.id!r}, {submission.annotator!r} has {fault}.")


def _fault_of_span(span: Span) -> str | None:
    subject = f"a span from {span[0]} to {span[1]}"
    if fixed_of(span) not in ("", "span", "edges"):
        return f'{subject} that is fixed as {fixed_of(span)!r}. Use "span", "edges" or ""'
    edges = [edge for piece in pieces_of(span) for edge in piece]
    in_order = len(edges) > 2 and all(a < b for a, b in pairwise(edges))
    if edges and not (in_order and (edges[0], edges[-1]) == (span[0], span[1])):
        return f"{subject} with bad pieces. Give two or more, in order and apart, that reach its edges"
    return None


def _faults_of_structure(submission: Submission, characters: int) -> Iterator[str]:
    ends = (end for relation in submission.relations for end in relation[:2])
    for place in (*ends, *(place for chain in submission.chains for place in chain)):
        if not (is_whole(place) and 0 <= place < len(submission.spans)):
            yield (
                f"a relation or chain that names the span {place!r}. Name a span by its place, from 0, among "
                f"that annotator's {len(submission.spans)}"
            )
    for source, target, *_ in submission.relations:
        if source == target:
            yield f"a relation from the span {source} to itself. A relation joins two different spans"
    chained = set[int]()
    for chain in submission.chains:
        if twice := chained.intersection(chain):
            yield f"the span {min(twice)} in two chains. Merge the chains, or take it out of one"
        chained.update(chain)
    for offset in submission.boundaries:
        if not (is_whole(offset) and 0 < offset < characters):
            yield f"a boundary at {offset!r}. It must lie inside the text, which has {characters} characters"


@dataclass(frozen=True)
class Question:
    """A question about a whole document, or an attribute of a category's spans.

    Its `kind` is "choice", "set", "number" or "text", which has no measure. `ordered` makes a choice a
    scale, and `ratio` compares numbers by their proportion and not by their difference. The range of a
    number matters only to Gwet's AC2. `unset` is the answer of a span that has no value for an attribute,
    such as "no" for a flag; without it, that answer is missing.
    """

    name: str
    labels: Sequence[str] = ()
    ordered: bool = False
    kind: str = "choice"
    ratio: bool = False
    minimum: float | None = None
    maximum: float | None = None
    whole: bool = False
    unset: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(
                f"The kind of {self.name!r} must be one of {', '.join(KINDS)}, not {self.kind!r}."
            )


Attributes = Mapping[str, Sequence[Question]]  # by category


@dataclass(frozen=True, kw_only=True)
class Structure:
    """What a guideline asks for beyond spans and answers.

    `relations` says of each type whether it is symmetric. The spans of `chain_categories` are mentions, and
    `unit` is what boundaries fall between. `categories` are those on offer for a span whose edges are given.
    """

    relations: Mapping[str, bool] = field(default_factory=dict)
    chain_categories: Collection[str] = ()
    unit: Unit | None = None
    categories: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.unit is not None and self.unit not in UNITS:
            raise ValueError(f"unit must be one of {', '.join(UNITS)}, not {self.unit!r}.")

    @property
    def links_spans(self) -> bool:
        return bool(self.relations or self.chain_categories)

    @property
    def is_measured(self) -> bool:
        return bool(self.links_spans or self.unit)


NO_STRUCTURE = Structure()


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The parameters of gamma.

    `alpha` weighs position and `beta` category. `distances` gives pairs of categories, in either order, a
    distance other than 1. Without `samples`, chance samples are drawn until the expected disorder is
    known to within 2%. `position` is the unit in which spans are placed, `chance` the chance model, and
    `attributes` whether the spans' attributes count in their dissimilarity.
    """

    alpha: float = 1.0
    beta: float = 1.0
    distances: Mapping[tuple[str, str], float] = field(default_factory=dict)
    samples: int | None = None
    seed: int = 0
    position: str = "characters"
    chance: str = "mix"
    attributes: bool = False

    def __post_init__(self) -> None:
        for name, parameter in PARAMETERS.items():
            if wanted := parameter.problem(value := getattr(self, name)):
                raise ValueError(f"{name} must be {wanted}, not {value!r}.")
        if self.alpha == self.beta == 0:
            raise ValueError("alpha and beta cannot both be 0: neither position nor category would count.")
        if self.samples is not None and not (is_whole(self.samples) and 1 <= self.samples <= MAX_SAMPLES):
            raise ValueError(
                f"samples must be a whole number from 1 to {MAX_SAMPLES:,}, not {self.samples!r}."
            )
        object.__setattr__(self, "distances", dict(self.distances))
        for pair, distance in self.distances.items():
            if not (isinstance(pair, tuple) and len(pair) == 2):
                raise ValueError(f"A distance belongs to a pair of categories, not to {pair!r}.")
            self._check_distance(*pair, distance)

    def _check_distance(self, one: str, other: str, distance: float) -> None:
        subject = f"The distance between {one!r} and {other!r}"
        if not is_between(distance, 0, 1):
            raise ValueError(f"{subject} must be a number from 0 to 1, not {distance!r}.")
        if one == other and distance != 0:
            raise ValueError(f"The distance from {one!r} to itself must be 0, not {distance!r}.")
        if (reverse := self.distances.get((other, one), distance)) != distance:
            raise ValueError(f"{subject} is given as both {distance} and {reverse}. Make them the same.")


DEFAULTS = Settings()
