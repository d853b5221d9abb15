"""What a report says of suggestions, in words."""

from typing import Any, NamedTuple

from agreement.anchoring.measuring import Anchoring, Between, Gap
from agreement.models import Report
from agreement.verdicts import TOO_WIDE
from common.filters import figure, shown_difference


class Finding(NamedTuple):
    direction: str  # "pulled", "pushed", "level" or "unknown"
    gist: str
    sentence: str


def anchoring_in(report: Report) -> dict[str, Any] | None:
    stored: Anchoring | None = report.findings.get("anchoring")
    return {**stored, **finding_of(stored["gaps"])._asdict()} if stored else None


def finding_of(gaps: list[Gap]) -> Finding:
    """Agreement with the model decides, since it is the direct sign and needs no second annotator."""
    tested = [(gap, gap["interval"]) for gap in gaps if gap["between"] == "model" and gap["interval"]]
    if not tested:
        sentence = "There is too little work on one side to tell whether the suggestions swayed people."
        return Finding("unknown", "Too little work to tell", sentence)
    gap, (low, _) = max(tested, key=lambda own: own[1][0])
    if low > 0:
        sentence = f"The suggestions pulled people towards the model. {_stated(gap)}"
        people = next(own for own in gaps if own["task"] == gap["task"] and own["between"] == "people")
        if people["interval"] and people["interval"][0] > 0:
            sentence += f" They also agreed more with each other. {_stated(people)}"
        sentence += " Gold from the assisted documents will share some of the model's mistakes."
        return Finding("pulled", "People leaned towards the model", sentence)
    gap, (_, high) = min(tested, key=lambda own: own[1][1])
    if high < 0:
        sentence = f"People agreed less with the model where they saw its suggestions. {_stated(gap)}"
        return Finding("pushed", "People leaned away from the model", sentence)
    gap, (_, high) = max(tested, key=lambda own: own[1][1])
    if high > TOO_WIDE / 2:
        sentence = f"No pull towards the model shows, but one of up to {figure(high)} could be hidden."
        return Finding("unknown", "Cannot tell yet whether people were swayed", f"{sentence} {_stated(gap)}")
    sentence = f"There is no sign that the suggestions swayed people. {_stated(gap)}"
    return Finding("level", "No sign that people were swayed", sentence)


def _stated(gap: Gap) -> str:
    whom: dict[Between, str] = {"model": "between people and the model", "people": "among people"}
    low, high = gap["interval"] or (None, None)
    before, after = gap["unassisted"], gap["assisted"]
    difference = None if before is None or after is None else shown_difference(before, after)
    return (
        f"{gap['title']} {whom[gap['between']]} is {figure(after)} with suggestions and "
        f"{figure(before)} without, a difference of {figure(difference)} "
        f"({figure(low)} to {figure(high)})."
    )
