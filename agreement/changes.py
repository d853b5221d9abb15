"""Did agreement change from one round to the next? A verdict in words."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from agreement import measures
from agreement.headlines import headlines
from agreement.models import Report
from agreement.queries import Stage
from common.filters import figure

# An interval that holds zero and is wider than this says little either way.
TOO_WIDE = 0.2


@dataclass(frozen=True)
class Verdict:
    subject: str
    direction: str  # "rose", "fell", "level" or "unknown"
    sentence: str


@dataclass(frozen=True)
class Step:
    before: Report
    after: Report
    verdicts: list[Verdict] = field(default_factory=list)
    categories: list[Verdict] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    paired: bool = False


def steps(stages: list[Stage]) -> list[Step]:
    measured = [r for _, r in stages if r and r.result and r.result["counts"]["compared_documents"]]
    return [step(before, after) for before, after in pairwise(measured)]


def step(before: Report, after: Report) -> Step:
    assert before.result and after.result
    old, new = before.round.version.scheme, after.round.version.scheme
    compared = measures.compare(
        before.result,
        after.result,
        categories=_renamed(old.category_names(), new.category_names()),
        questions=_renamed(old.question_names(), new.question_names()),
    )
    if not compared["comparable"]:
        return Step(before, after, cautions=[compared["reason"]])
    by_key = compared["measures"] | {q.id: compared["questions"].get(q.name) for q in new.questions}
    verdicts = [
        verdict(headline.title, by_key[headline.key])
        for headline in headlines(after.result, new)
        if headline.leads and by_key.get(headline.key)
    ]
    categories = [verdict(name, change) for name, change in compared["categories"].items()]
    same = {key: value == before.result["measured"][key] for key, value in after.result["measured"].items()}
    cautions = [
        f"The {what} changed too, so a difference may not come from the guideline."
        for what in ("documents", "annotators")
        if not same[what]
    ]
    moved = [found for found in categories if found.direction in ("rose", "fell")]
    return Step(before, after, verdicts, moved, cautions, paired=same["documents"])


def verdict(subject: str, change: dict[str, Any]) -> Verdict:
    if change["change"] is None:
        return Verdict(subject, "unknown", f"cannot be compared. {change['reason']}")
    course = f"from {figure(change['before'])} to {figure(change['after'])}"
    course += "" if change["exact"] else " (not exact)"
    low, high = change["interval"] or (-1, 1)
    if low > 0 or high < 0:
        direction = "rose" if low > 0 else "fell"
        least, most = sorted([abs(low), abs(high)])
        sentence = f"{direction} by {figure(abs(change['change']))}, {course}."
        return Verdict(
            subject, direction, f"{sentence} The true change is likely {figure(least)} to {figure(most)}."
        )
    if high - low > TOO_WIDE:
        return Verdict(
            subject, "unknown", f"went {course}. Cannot tell whether that is real: too few documents."
        )
    likely = f"The true change is likely {figure(low)} to {figure(high)}."
    return Verdict(subject, "level", f"shows no clear change, {course}. {likely}")


def _renamed(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    return {name: new[id_] for id_, name in old.items() if id_ in new}
