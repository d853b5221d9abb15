"""What one annotator said in one case, and how that is stored."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from guidelines.kinds import Frozen, Value, frozen, thawed

# They are sorted by name. Marks of one category can be sorted too, since each name has values of one kind.
Attributes = tuple[tuple[str, Frozen], ...]
Pieces = tuple[tuple[int, int], ...]


class Mark(NamedTuple):
    """What a span says, whoever made it."""

    start: int
    end: int
    category: str
    attributes: Attributes = ()
    pieces: Pieces = ()

    @classmethod
    def of(cls, span: Mapping[str, Any]) -> "Mark":
        attributes, pieces = _sorted(span.get("attributes")), _paired(span.get("pieces"))
        return cls(span["start"], span["end"], span["category"], attributes, pieces)

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "Mark":
        if len(row) == 3:
            return cls(*row)
        return cls(row[0], row[1], row[2], _sorted(*row[3:4]), _paired(*row[4:]))

    def stored(self) -> list[Any]:
        """Its place, followed by its attributes and its pieces as far as it has any."""
        if not self.attributes and not self.pieces:
            return [self.start, self.end, self.category]
        return list(self.as_span().values())

    @property
    def place(self) -> tuple[int, int, str]:
        """The mark without its attributes and pieces."""
        return self.start, self.end, self.category

    @property
    def bare(self) -> "Mark":
        """The mark without its attributes, as it is scored."""
        return Mark(self.start, self.end, self.category, (), self.pieces) if self.attributes else self

    @property
    def edges(self) -> tuple[int, int, Pieces]:
        return self.start, self.end, self.pieces

    @property
    def holes(self) -> Pieces:
        """What it leaves out between its pieces."""
        return tuple((before[1], after[0]) for before, after in pairwise(self.pieces))

    def as_span(self) -> dict[str, Any]:
        span: dict[str, Any] = {"start": self.start, "end": self.end, "category": self.category}
        span["attributes"] = {name: thawed(value) for name, value in self.attributes}
        return span | {"pieces": [list(piece) for piece in self.pieces]} if self.pieces else span


class SpanVote(NamedTuple):
    member: int
    said: Mark

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "SpanVote":
        return cls(row[0], Mark.from_stored(row[1:]))

    def stored(self) -> list[Any]:
        return [self.member, *self.said.stored()]

    def brief(self) -> list[Any]:
        """As the API gives it."""
        return [self.member, *self.said.place]


class LabelVote(NamedTuple):
    member: int
    said: Frozen

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "LabelVote":
        member, said = row
        return cls(member, frozen(said))

    def stored(self) -> list[Any]:
        return [self.member, thawed(self.said)]

    def brief(self) -> list[Any]:
        return self.stored()


class Arrow(NamedTuple):
    """A relation between a case's two passages. It leads from the first to the second, unless backward."""

    type: str
    is_backward: bool = False  # A symmetric type never is.


Arrows = tuple[Arrow, ...]  # sorted
# Chains of mentions, which go by their places in a case. Both levels are sorted, and a lone mention is there.
Partition = tuple[tuple[int, ...], ...]


class Entity(NamedTuple):
    """One chain of a partition, with its name."""

    mentions: tuple[int, ...]
    name: str = ""


class RelationVote(NamedTuple):
    member: int
    said: Arrows  # nearly always one

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "RelationVote":
        return cls(row[0], tuple(Arrow(*arrow) for arrow in row[1]))

    def stored(self) -> list[Any]:
        return [self.member, [list(arrow) for arrow in self.said]]

    def brief(self) -> list[Any]:
        return self.stored()


class ChainVote(NamedTuple):
    member: int
    said: Partition  # of the mentions that the member marked

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "ChainVote":
        return cls(row[0], tuple(map(tuple, row[1])))

    def stored(self) -> list[Any]:
        return [self.member, [list(chain) for chain in self.said]]

    def brief(self) -> list[Any]:
        return self.stored()


class BoundaryVote(NamedTuple):
    member: int
    said: int  # an offset

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "BoundaryVote":
        return cls(*row)

    def stored(self) -> list[Any]:
        return list(self)

    def brief(self) -> list[Any]:
        return self.stored()


def _paired(pieces: Sequence[Sequence[int]] | None = None) -> Pieces:
    return tuple((start, end) for start, end in pieces) if pieces else ()


def _sorted(attributes: Mapping[str, Value] | None = None) -> Attributes:
    return tuple(sorted((name, frozen(own)) for name, own in attributes.items())) if attributes else ()
