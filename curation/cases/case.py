"""The kinds of case: a passage, a question, a pair of passages, a group of mentions and a gap."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from django.db.models import TextChoices

from common.text import digest
from curation.cases.votes import (
    Arrows,
    BoundaryVote,
    ChainVote,
    Entity,
    LabelVote,
    Mark,
    Partition,
    RelationVote,
    SpanVote,
)
from guidelines.kinds import Frozen

if TYPE_CHECKING:
    from curation.models import Decision

KEY_LENGTH = 16
WAITS = "waits for an earlier answer"  # why a question is open while the one in its condition is
BY_CONDITION = "condition"  # what decided a question that is hidden
GIVEN = "given"  # what decided a span that nobody could change
WAITS_FOR_SPAN = "waits for a span"  # why a relation or chain is open while its spans are

_end = attrgetter("end")

Passage = Sequence[Mark]  # A stored relation or chain names a span case by the marks in it.
Restated = Sequence[Sequence[Any]]  # See `Decision.restated`.


class Kind(TextChoices):
    SPAN = "span"
    ANSWER = "answer"
    RELATION = "relation"
    CHAIN = "chain"
    BOUNDARY = "boundary"


@dataclass(slots=True, kw_only=True)
class _Case:
    annotators: Sequence[int] = ()  # the members who could have voted
    decision: "Decision | None" = None  # the lead's, while it applies
    earlier: "Decision | None" = None  # the lead's, if the work has changed so that it is asked again
    # "adjudicated", "single", "unanimous", "majority", "median", "dawid-skene", "condition" or "given"
    decided_by: str | None = None
    open_because: str | None = None

    @property
    def latest_decision(self) -> "Decision | None":
        """The decision that a new one on this case would replace."""
        return self.decision or self.earlier

    @property
    def needs_lead(self) -> bool:
        return bool(self.open_because)

    @property
    def restated(self) -> Restated:
        """What the decision that settles it says under later versions."""
        return (self.decision.restated or ()) if self.decision and self.decided_by == "adjudicated" else ()


@dataclass(slots=True, kw_only=True)
class SpanCase(_Case):
    """The readings of one passage. If it is decided and has no `span`, nothing is to be marked there."""

    kind: ClassVar[Kind] = Kind.SPAN
    question: ClassVar[str] = ""  # as it is stored, and in the API
    is_hidden: ClassVar[bool] = False
    is_free_text: ClassVar[bool] = False
    votes: Sequence[SpanVote] = ()
    span: Mark | None = None
    is_rival: bool = False  # It is another reading of a passage that a lead has decided.
    fixed: str = ""  # "span" or "edges", if the annotators were given that and could not change it
    is_from_below: bool = False  # Its votes are those of an earlier round, over which gold's own is laid.

    @property
    def is_rejected(self) -> bool:
        """By a lead, and so under every rule."""
        return bool(self.decision and not self.decision.mark)

    @property
    def options(self) -> list[Mark]:
        """The different things that were said, in an order that names nobody."""
        return sorted({vote.said for vote in self.votes})

    @property
    def extent(self) -> tuple[int, int]:
        marks = [said for _, said in self.votes] or self.marks
        return (min(marks).start, max(map(_end, marks))) if marks else (0, 0)

    @property
    def key(self) -> str:
        """Names the case within its document. It changes whenever a vote does."""
        return _key([vote.stored() for vote in sorted(self.votes)] or self.marks)

    @property
    def marks(self) -> list[Mark]:
        """The annotators' marks or, in a case without votes, the span that a lead gave."""
        own = self.latest_decision and self.latest_decision.mark
        return self.options or ([own] if own else [])


@dataclass(slots=True, kw_only=True)
class AnswerCase(_Case):
    """The answers to one question. If it is decided and `label` is None, gold has no answer.

    Its `annotators` are those who answered and those who left an optional question empty.
    """

    kind: ClassVar[Kind] = Kind.ANSWER
    extent: ClassVar[tuple[int, int]] = 0, 0
    question: str
    votes: Sequence[LabelVote] = ()
    unasked: Sequence[int] = ()  # the members from whom their own answers hid the question
    is_free_text: bool = False
    label: Frozen | None = None
    # For a set, this has each label that is decided, even while another keeps the case open.
    by_label: dict[str, bool] = field(default_factory=dict)
    labels_decided_by: str | None = None  # the rule behind `by_label` while the case is open
    is_hidden: bool = False  # Gold makes its condition false. A lead's decision then waits unused.

    @property
    def needs_lead(self) -> bool:
        """People are not expected to write alike, so free text does only if a lead's choice has lapsed."""
        if self.is_free_text:
            return bool(self.earlier) and self.open_because not in (None, WAITS)
        return bool(self.open_because)

    @property
    def options(self) -> list[Frozen]:
        return sorted({vote.said for vote in self.votes})

    @property
    def key(self) -> str:
        return _key([self.question, *sorted(self.votes)])


@dataclass(slots=True, kw_only=True)
class _LinkCase(_Case):
    """What annotators said about several passages. Only those who marked the passages have a say."""

    question: ClassVar[str] = ""
    is_free_text: ClassVar[bool] = False
    passages: Sequence[Passage] = ()  # in the order of the text
    span_cases: Sequence[SpanCase] = ()  # one for each passage, but none in a case as it once stood
    unasked: Sequence[int] = ()  # the members who lack the spans
    is_hidden: bool = False  # Gold has rejected its spans. A lead's decision then waits unused.

    @property
    def extent(self) -> tuple[int, int]:
        marks = [mark for passage in self.passages for mark in passage]
        return min(mark.start for mark in marks), max(mark.end for mark in marks)


@dataclass(slots=True, kw_only=True)
class RelationCase(_LinkCase):
    """The relations between two passages. Its `annotators` marked both, and those with no vote gave none."""

    kind: ClassVar[Kind] = Kind.RELATION
    votes: Sequence[RelationVote] = ()
    chosen: Arrows = ()  # by the latest decision
    gold: Arrows = ()

    @property
    def options(self) -> list[Arrows]:
        return sorted({vote.said for vote in self.votes})

    @property
    def key(self) -> str:
        return _key([self.kind, self.passages, self.votes])


@dataclass(slots=True, kw_only=True)
class ChainCase(_LinkCase):
    """The mentions that anyone's links connect, and how each annotator parts them into chains."""

    kind: ClassVar[Kind] = Kind.CHAIN
    votes: Sequence[ChainVote] = ()
    named: Mapping[int, Sequence[Entity]] = field(default_factory=dict)  # each member's chains with a name
    joined: Sequence["Decision"] = ()  # older decisions on some of these mentions
    chosen: tuple[Entity, ...] = ()  # by the latest decision, and those joined to it
    undoubted: tuple[Entity, ...] = ()  # the chosen chains that stay in gold while the lead is asked again
    # Each mention that is in gold is in one of these. They hold what is settled even while the case is open.
    gold: tuple[Entity, ...] = ()
    unsettled: Sequence[tuple[int, int]] = ()  # the places in `gold` of chains that may yet be one

    @property
    def options(self) -> list[Partition]:
        return sorted({vote.said for vote in self.votes})

    @property
    def key(self) -> str:
        return _key([self.kind, self.passages, self.votes])


@dataclass(slots=True, kw_only=True)
class BoundaryCase(_Case):
    """A gap that someone put a boundary in, with the gaps beside it in which others put theirs."""

    kind: ClassVar[Kind] = Kind.BOUNDARY
    question: ClassVar[str] = ""
    is_hidden: ClassVar[bool] = False
    is_free_text: ClassVar[bool] = False
    votes: Sequence[BoundaryVote] = ()
    chosen: int | None = None  # by the latest decision
    gold: int | None = None
    is_rival: bool = False  # It is a near miss of a boundary that a lead has decided.

    @property
    def options(self) -> list[int]:
        return sorted({vote.said for vote in self.votes})

    @property
    def extent(self) -> tuple[int, int]:
        offsets = self.options or [self.chosen or 0]
        return offsets[0], offsets[-1]

    @property
    def key(self) -> str:
        return _key([self.kind, self.votes or self.chosen])


LinkCase = RelationCase | ChainCase
StructureCase = RelationCase | ChainCase | BoundaryCase
Case = SpanCase | AnswerCase | StructureCase


def stored(case: Case) -> dict[str, Any]:
    """What a decision, a thread, a form or a row of the list keeps of its case."""
    passages = case.passages if isinstance(case, LinkCase) else ()
    return {
        "kind": case.kind.value,
        "question": case.question,
        "passages": [[mark.stored() for mark in passage] for passage in passages],
        "votes": [vote.stored() for vote in case.votes],
    }


def stored_case(
    kind: str,
    votes: Sequence[Sequence[Any]],
    question: str = "",
    passages: Sequence[Sequence[Sequence[Any]]] = (),
    annotators: Sequence[int] = (),
) -> Case:
    """A case as it once stood, from what `stored` gave."""
    marks = [[*map(Mark.from_stored, passage)] for passage in passages]
    match kind:
        case Kind.ANSWER:
            labels = [*map(LabelVote.from_stored, votes)]
            return AnswerCase(question=question, votes=labels, annotators=annotators)
        case Kind.RELATION:
            arrows = [*map(RelationVote.from_stored, votes)]
            return RelationCase(passages=marks, votes=arrows, annotators=annotators)
        case Kind.CHAIN:
            return ChainCase(
                passages=marks, votes=[*map(ChainVote.from_stored, votes)], annotators=annotators
            )
        case Kind.BOUNDARY:
            return BoundaryCase(votes=[*map(BoundaryVote.from_stored, votes)], annotators=annotators)
    return SpanCase(votes=[*map(SpanVote.from_stored, votes)], annotators=annotators)


def _key(content: Sequence[Any]) -> str:
    return digest(json.dumps(content))[:KEY_LENGTH]
