"""Whether coding can begin, and what holds it back."""

from collections.abc import Sequence
from typing import NamedTuple

from agreement.enough import TONES, State
from agreement.reliability.rows import Row
from common.filters import counted
from common.text import quoted_list

MOST_NAMED = 6


class Readiness(NamedTuple):
    state: State
    title: str
    detail: str
    ready: int
    total: int
    more_documents: int | None = None  # about how many would tell for all that are in doubt
    neediest: str = ""  # a sentence to append, on the variable or label that needs so many

    @property
    def sentence(self) -> str:
        return f"{self.title} {self.detail}"

    @property
    def tone(self) -> str:
        return TONES.get(self.state, "")


def readiness(rows: Sequence[Row], threshold: float, tasks: Sequence[Row] = ()) -> Readiness:
    """`tasks` are the verdicts on spans and structure. Each that has a threshold counts as a variable."""
    measured = [*tasks, *(row for row in rows if row.level)]
    counting = [own for own in measured if own.judgement.state != State.NOT_JUDGED]
    apart = [own.name for own in measured if own.judgement.state == State.NOT_JUDGED]
    uncounted = [f"No threshold applies to {quoted_list(apart)}, so judge that yourself."] * bool(apart)
    if not measured:
        return Readiness(State.UNDEFINED, "There is nothing to measure.", "Free text has no measure.", 0, 0)
    if not counting:
        return Readiness(State.NOT_JUDGED, "This round has no verdict.", uncounted[0], 0, 0)
    failing, doubtful, unknown, ready = (
        [row for row in counting if row.judgement.state == state]
        for state in State
        if state != State.NOT_JUDGED
    )
    counts = len(ready), len(counting)
    if len(ready) == len(counting):
        subject = f"All {len(ready)} variables reach" if len(ready) > 1 else f"“{ready[0].name}” reaches"
        return Readiness(
            State.ENOUGH, "Coding can begin.", " ".join([f"{subject} {threshold}.", *uncounted]), *counts
        )
    sentences = [f"{len(ready)} of {len(counting)} variables {'is' if len(ready) == 1 else 'are'} ready."]
    sentences *= len(counting) > 1
    if failing:
        sentences.append(f"Below {threshold}: {_named(failing, State.NOT_YET)}.")
    if doubtful:
        sentences.append(f"Cannot tell for {_named(doubtful, State.CANNOT_TELL)}.")
    if unknown:
        sentences.append(f"There is no figure for {_named(unknown, State.UNDEFINED)}.")
    sentences += uncounted
    if failing:
        return Readiness(State.NOT_YET, "Coding should not begin yet.", " ".join(sentences), *counts)
    needed = [own.judgement.more_documents for own in _parts(doubtful, State.CANNOT_TELL)]
    most, is_whole = max(filter(None, needed), default=None), all(needed) and not unknown
    neediest = _neediest(doubtful, most) if most else ""
    if most:
        share = "" if is_whole else f" for {len(list(filter(None, needed)))} of them"
        sentences.append(f"About {counted(most, 'more document')} would tell{share}.{neediest}")
    title = "It is too early to tell whether coding can begin."
    more = most if is_whole else None
    return Readiness(State.CANNOT_TELL, title, " ".join(sentences), *counts, more, neediest)


def _neediest(rows: Sequence[Row], most: int) -> str:
    """Nothing needs saying where a single variable without labels is in doubt."""
    if len(rows) == 1 and not rows[0].labels:
        return ""
    name = next(
        f"the label “{own.name}” of “{row.name}”" if row.labels else f"“{row.name}”"
        for row in rows
        for own in _parts([row], State.CANNOT_TELL)
        if own.judgement.more_documents == most
    )
    return f" That number is for {name}, which needs the most."


def _parts(rows: Sequence[Row], state: State) -> list[Row]:
    """The rows, with each set replaced by those of its labels that are in the state."""
    return [own for row in rows for own in row.labels or [row] if own.judgement.state == state]


def _named(rows: Sequence[Row], state: State) -> str:
    def name(row: Row) -> str:
        labels = [own.name for own in _parts([row], state)] if row.labels else []
        if len(labels) > 3:
            share = "all" if len(labels) == len(row.labels) else f"{len(labels)} of"
            return f"“{row.name}” ({share} its {len(row.labels)} labels)"
        return f"“{row.name}”" + (f" ({quoted_list(labels)})" if labels else "")

    rest = f" and {len(rows) - MOST_NAMED} more" if len(rows) > MOST_NAMED else ""
    return ", ".join(map(name, rows[:MOST_NAMED])) + rest
