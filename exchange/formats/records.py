"""What every format is read into, and how problems in a file are collected."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

# The question that a bare `label` answers.
DEFAULT_QUESTION = "label"
# Who made annotations that name nobody.
DEFAULT_ANNOTATOR = "imported"
# The key in the metadata of a document whose name stands in for its text.
PLACEHOLDER_TEXT = "placeholder_text"
MOST_PROBLEMS = 100


@dataclass(slots=True)
class Span:
    """Offsets are Unicode code points, end exclusive."""

    start: int
    end: int
    category: str
    attributes: dict[str, str | bool] = field(default_factory=dict)


@dataclass(slots=True)
class Annotation:
    """One annotator's submission. No spans means that they found nothing."""

    annotator: str
    spans: list[Span] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    round: str | None = None
    guideline_version: int | None = None


@dataclass(slots=True)
class Record:
    """A document. `place` says where in which file it was found, for messages."""

    id: str | None
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    place: str = ""


class BadInput(ValueError):
    """A file could not be read. `problems` has a line for each cause, with its place."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class Problems:
    """Collects what is wrong, so that a file is mended in one go instead of a line at a time."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, place: str, cause: str) -> None:
        self._note(f"{place}: {cause}")

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """A file that cannot be read does not keep the others' problems from being found."""
        try:
            yield
        except BadInput as bad:
            if len(self.lines) >= MOST_PROBLEMS:
                raise
            for line in bad.problems:
                self._note(line)

    def _note(self, line: str) -> None:
        self.lines.append(line)
        if len(self.lines) >= MOST_PROBLEMS:
            raise BadInput([*self.lines, f"Reading stopped after {MOST_PROBLEMS} problems."])

    def raise_if_any(self) -> None:
        if self.lines:
            raise BadInput(self.lines)
