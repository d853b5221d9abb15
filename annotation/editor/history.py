"""An assignment's changes, in words."""

from collections.abc import Iterable, Iterator
from textwrap import shorten
from typing import NamedTuple

from annotation.models import Assignment, Change, FlagKind


class Told(NamedTuple):
    change: Change
    what: str
    words: str = ""


def told(assignment: Assignment, changes: Iterable[Change]) -> Iterator[Told]:
    scheme, text = assignment.round.version.scheme, assignment.document.text
    categories, questions = scheme.category_names(), scheme.question_names()

    def words(part: dict[str, int]) -> str:
        return text[part["start"] : part["end"]][:200]

    for change in changes:
        match change.operation:
            case {"type": "put_span", "span": span}:
                values = "".join(f"; {name}: {value}" for name, value in span["attributes"].items())
                what = f"Marked as {categories[span['category']]}{values}"
                yield Told(change, shorten(what, 200, placeholder="…"), words(span))
            case {"type": "delete_span", "id": span_id}:
                earlier = assignment.changes.filter(revision__lt=change.revision, operation__span__id=span_id)
                last = earlier.order_by("revision").last()
                yield Told(change, "Deleted a span", words(last.operation["span"]) if last else "")
            case {"type": "answer", "question": question, "label": None}:
                yield Told(change, f"Took back the answer to {questions[question]}")
            case {"type": "answer", "question": question, "label": label}:
                yield Told(change, f"Answered {questions[question]}: {label}")
            case {"type": "put_flag", "flag": flag}:
                passage = "" if flag["start"] is None else words(flag)
                yield Told(change, f"Flagged: {FlagKind(flag['kind']).label}. {flag['comment']}", passage)
            case {"type": "skip", "reason": reason}:
                yield Told(change, f"Skipped: {reason}")
            case {"type": kind}:
                yield Told(
                    change,
                    {"delete_flag": "Removed a flag", "submit": "Submitted", "reopen": "Reopened"}[kind],
                )
