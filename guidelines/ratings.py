"""What the team can rate a version on, after Gius, Reiter and Willand."""

from dataclasses import dataclass
from typing import NamedTuple


class Criterion(NamedTuple):
    field: str
    title: str
    question: str


CRITERIA = [
    Criterion("coverage", "Conceptual coverage", "Does it capture the ideas that it sets out to?"),
    Criterion("applicability", "Applicability", "How easily can you apply it to a text?"),
    Criterion("usefulness", "Usefulness", "How much do its annotations help to understand the texts?"),
]
SCALE = range(1, 6)


class Score(NamedTuple):
    criterion: Criterion
    mean: float
    lowest: int
    highest: int


@dataclass(frozen=True)
class RatingSummary:
    raters: int
    scores: list[Score]
