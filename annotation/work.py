"""The stored shape of what one annotator says about one document."""

from typing import NotRequired, TypedDict


class Span(TypedDict):
    """Offsets are code points, end exclusive. `id` is unique within the work, so others can point to it."""

    id: str
    start: int
    end: int
    category: str  # a Category.id
    attributes: NotRequired[dict[str, str | bool]]  # by Attribute.name


class Work(TypedDict):
    spans: list[Span]
    answers: dict[str, str]  # Question.id to label


def empty_work() -> Work:
    return {"spans": [], "answers": {}}
