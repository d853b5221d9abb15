"""The change in one measure, as a sentence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from agreement.headlines import why_no_interval
from agreement.measures.shapes import (
    Change,
)
from common.filters import counted, figure, shown_difference
from common.text import quoted_list

# An interval that holds zero and is wider than this says little either way.
TOO_WIDE = 0.2
# With this many documents, their number is no longer what makes an interval wide.
ENOUGH_DOCUMENTS = 30


@dataclass(frozen=True)
class Verdict:
    subject: str
    direction: str  # "rose", "fell", "level", "unknown" or "incomparable"
    sentence: str
    cases: Mapping[str, str]  # the filter for the later round's cases
    # The figures that were tested, which differ from the rounds' own where only a part was compared.
    before: float | None
    after: float | None
    change: float | None
    interval: list[float] | None

    @property
    def has_moved(self) -> bool:
        return self.direction in ("rose", "fell")

    @property
    def shown_change(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return shown_difference(self.before, self.after)


class Wording(NamedTuple):
    course: str
    neutral: str
    change: str
    up: tuple[str, str]  # the verb, and the noun
    down: tuple[str, str]


OVER_TIME = Wording("from {before} to {after}", "went", "change", ("rose", "rise"), ("fell", "fall"))
SIDE_BY_SIDE = Wording(
    "at {after} against {before}", "is", "difference", ("is higher", "difference"), ("is lower", "difference")
)


def verdict(
    subject: str,
    change: Change,
    documents: int,
    cases: Mapping[str, str] | None = None,
    *,
    lacks_work: bool = False,
    unit: str = "document",
    words: Wording = OVER_TIME,
) -> Verdict:
    """`change` is from `measures.compare`, and `documents` is the size of the smaller side, in `unit`s."""
    figures = change["before"], change["after"], change["change"], change["interval"]
    direction, sentence = _judged(change, documents, lacks_work, unit, words)
    return Verdict(subject, direction, sentence, cases or {}, *figures)


def headline_of(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The first verdict that compares anything, and every fall, so that no rise can hide one."""
    found = [own for own in verdicts if own.direction != "incomparable"]
    return found[:1] + [own for own in found[1:] if own.direction == "fell"]


def tally(
    variables: dict[str, Verdict],
    labels: dict[str, Verdict],
    names: dict[str, str],
    words: Wording = OVER_TIME,
) -> str:
    """A label is named where it moved and its set did not move the same way, so that no fall is hidden."""
    sentences = []
    for direction, (verb, _) in ("rose", words.up), ("fell", words.down):
        moved = [key for key, own in variables.items() if own.direction == direction]
        moved += [
            key
            for key, own in labels.items()
            if own.direction == direction and key.partition(":")[0] not in moved
        ]
        sentences += [f"Agreement {verb} on {quoted_list(names[key] for key in moved)}."] * bool(moved)
    if still := sum(own.direction in ("level", "unknown") for own in variables.values()):
        subject = "One variable shows" if still == 1 else f"{still} variables show"
        sentences.append(f"{subject} no clear {words.change}.")
    if apart := [names[key] for key, own in variables.items() if own.direction == "incomparable"]:
        sentences.append(f"Not compared: {quoted_list(apart, 4)}.")
    return " ".join(sentences)


def allowance(tests: int) -> str:
    """A sentence to append, if the ranges were widened."""
    return f" The ranges are widened against false alarms, as {tests} figures are tested at once." * (
        tests > 1
    )


def _judged(change: Change, documents: int, lacks_work: bool, unit: str, words: Wording) -> tuple[str, str]:
    before, after = change["before"], change["after"]
    if change["change"] is None or before is None or after is None:
        return "incomparable", f"cannot be compared. {change['reason']}"
    course = words.course.format(before=figure(before), after=figure(after))
    course += "" if change["exact"] else " (not exact)"
    if change["interval"] is None:
        reason = why_no_interval(change["reason"] or "", documents)
        return "unknown", f"{words.neutral} {course}. Cannot tell whether that is real. {reason}"
    low, high = change["interval"]
    if low > 0 or high < 0:
        direction, (verb, noun) = ("rose", words.up) if low > 0 else ("fell", words.down)
        least, most = map(figure, sorted([abs(low), abs(high)]))
        size = figure(abs(shown_difference(before, after)))
        return (
            direction,
            f"{verb} by {size}, {course}. The true {noun} is likely between {least} and {most}.",
        )
    likely = f"The true {words.change} is likely between {figure(low)} and {figure(high)}."
    if high - low <= TOO_WIDE:
        return "level", f"shows no clear {words.change}, {course}. {likely}"
    if lacks_work:
        reason = "skipped or unfinished documents may explain it"
    elif documents < ENOUGH_DOCUMENTS:
        reason = f"too few {unit}s ({documents})"
    else:
        reason = f"agreement varies too much among the {counted(documents, unit)}"
    return "unknown", f"{words.neutral} {course}. Cannot tell whether that is real: {reason}. {likely}"
