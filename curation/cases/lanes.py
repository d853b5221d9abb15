"""A case's votes as lanes: one for each thing that was said."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agreement.models import Case
from annotation.excerpts import Excerpt
from guidelines.scheme import Category


@dataclass
class Lane:
    size: int
    names: list[str]  # none while names are hidden
    choice: int | None = None  # its place in `choices`; None for those who marked nothing
    label: str = ""
    category: Category | None = None
    excerpt: Excerpt | None = None
    beyond: int = 0  # characters of its span that lie past the excerpt
    is_accepted: bool = False


def choices(votes: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """The different things said, (start, end, category) or (label,), in an order that names nobody."""
    return sorted({tuple(vote[1:]) for vote in votes})


def lanes_of(
    case: Case,
    excerpt: Excerpt,
    *,
    categories: Mapping[str, Category],
    names: Mapping[int, str],
    accepted: tuple[Any, ...] | None,
) -> list[Lane]:
    """The largest camp first. Those with no span in the case are a camp too."""

    def lane(members: list[int], **fields: Any) -> Lane:
        return Lane(len(members), sorted(names[pk] for pk in members if pk in names), **fields)

    camps = defaultdict(list)
    for member, *said in case.votes:
        camps[tuple(said)].append(member)
    lanes = []
    for choice, mark in enumerate(choices(case.votes)):
        drawn = {"label": mark[0]} if case.question else span_in(excerpt, *mark[:2])
        category = None if case.question else categories.get(mark[2])
        lanes.append(
            lane(camps[mark], choice=choice, category=category, is_accepted=mark == accepted, **drawn)
        )
    if silent := set(case.annotator_ids) - {vote[0] for vote in case.votes}:
        lanes.append(lane(list(silent), **span_in(excerpt, excerpt.offset, excerpt.offset)))
    return sorted(lanes, key=lambda lane: -lane.size)


def span_in(excerpt: Excerpt, start: int, end: int) -> dict[str, Any]:
    """The same text, with another passage marked."""
    text, first, last = excerpt.text, start - excerpt.offset, end - excerpt.offset
    marked = excerpt._replace(before=text[:first], passage=text[first:last], after=text[last:])
    return {"excerpt": marked, "beyond": max(0, last - max(first, len(text)))}
