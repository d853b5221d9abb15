"""Did agreement change from one round to the next? A verdict in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agreement import measures
from agreement.continuity import Continuity, continuity
from agreement.headlines import headlines, why_no_interval
from agreement.models import Report
from agreement.queries import Stage, measured
from common.filters import counted, figure
from guidelines.diffs import Diff, diff

# An interval that holds zero and is wider than this says little either way.
TOO_WIDE = 0.2
# With this many documents, their number is no longer what makes an interval wide.
ENOUGH_DOCUMENTS = 30
GAMMA_SETTINGS = {
    "alpha": "alpha",
    "beta": "beta",
    "position": "unit of position",
    "chance": "chance model",
    "attributes": "use of attributes",
}


@dataclass(frozen=True)
class Verdict:
    subject: str
    direction: str  # "rose", "fell", "level", "unknown" or "incomparable"
    sentence: str
    cases: Mapping[str, str] = field(default_factory=dict)  # the filter for the later round's cases


@dataclass(frozen=True)
class Step:
    before: Report
    after: Report
    verdicts: dict[str, Verdict]  # by headline key
    categories: list[Verdict]  # those that moved
    restructured: list[str]
    cautions: list[str]
    paired: bool
    settings_differ: bool

    @property
    def headline(self) -> Verdict | None:
        """The first verdict that compares anything."""
        return next((found for found in self.verdicts.values() if found.direction != "incomparable"), None)

    @property
    def diff(self) -> Diff | None:
        old, new = self.before.round.version, self.after.round.version
        return diff(old, new) if old != new else None


def steps(stages: list[Stage]) -> list[Step]:
    """Each round against the one before and, if it is a rerun of an earlier one, against that too."""
    reports, found = measured(stages), []
    for position, after in enumerate(reports[1:], 1):
        previous = reports[position - 1]
        found.append(step(previous, after))
        originals = [report for report in reports[:position] if _same("documents", report, after)]
        if originals and originals[-1] != previous:
            found.append(step(originals[-1], after))
    return found


def step(before: Report, after: Report) -> Step:
    assert before.result and after.result
    scheme = after.round.version.scheme
    lineage = continuity(before.round.version, after.round.version)
    old, new = before.result["settings"], after.result["settings"]
    differing = [name for key, name in GAMMA_SETTINGS.items() if old[key] != new[key]]
    # The kappas do not depend on gamma's settings, so they are compared in any case.
    alike = before.result | {"settings": old | {key: new[key] for key in GAMMA_SETTINGS}}
    compared = measures.compare(
        alike, after.result, categories=lineage.categories, questions=lineage.questions
    )
    changes = compared["measures"] | {q.id: compared["questions"].get(q.name) for q in scheme.questions}
    if differing:
        reason = f"The two reports differ in their {' and '.join(differing)}."
        changes["gamma"] = {"change": None, "reason": reason}
    documents = min(result["counts"]["compared_documents"] for result in (before.result, after.result))
    verdicts = {
        headline.key: verdict(headline.title, changes[headline.key], documents, headline.cases)
        for headline in headlines(after.result, scheme)
        if headline.leads and changes.get(headline.key)
    }
    categories = [
        verdict(category.name, compared["categories"][category.name], documents, {"category": category.id})
        for category in scheme.categories
        if category.name in compared["categories"]
    ]
    return Step(
        before,
        after,
        verdicts,
        categories=[found for found in categories if found.direction in ("rose", "fell")],
        restructured=lineage.sentences,
        cautions=_cautions(before, after, lineage),
        paired=_same("documents", before, after),
        settings_differ=bool(differing and scheme.categories),
    )


def verdict(
    subject: str, change: Mapping[str, Any], documents: int, cases: Mapping[str, str] | None = None
) -> Verdict:
    """`change` is from `measures.compare`, and `documents` is the size of the smaller round."""
    return Verdict(subject, *_judged(change, documents), cases or {})


def _judged(change: Mapping[str, Any], documents: int) -> tuple[str, str]:
    if change["change"] is None:
        return "incomparable", f"cannot be compared. {change['reason']}"
    course = f"from {figure(change['before'])} to {figure(change['after'])}"
    course += "" if change["exact"] else " (not exact)"
    if change["interval"] is None:
        reason = why_no_interval(change["reason"], documents)
        return "unknown", f"went {course}. Cannot tell whether that is real. {reason}"
    low, high = change["interval"]
    if low > 0 or high < 0:
        direction, noun = ("rose", "rise") if low > 0 else ("fell", "fall")
        least, most = map(figure, sorted([abs(low), abs(high)]))
        size = figure(abs(change["change"]))
        return (
            direction,
            f"{direction} by {size}, {course}. The true {noun} is likely between {least} and {most}.",
        )
    likely = f"The true change is likely between {figure(low)} and {figure(high)}."
    if high - low <= TOO_WIDE:
        return "level", f"shows no clear change, {course}. {likely}"
    if documents < ENOUGH_DOCUMENTS:
        reason = f"too few documents ({documents})"
    else:
        reason = f"agreement varies too much among the {counted(documents, 'document')}"
    return "unknown", f"went {course}. Cannot tell whether that is real: {reason}. {likely}"


def _same(what: str, before: Report, after: Report) -> bool:
    assert before.result and after.result
    return bool(before.result["measured"][what] == after.result["measured"][what])


def _cautions(before: Report, after: Report, lineage: Continuity) -> list[str]:
    cautions = []
    changed = " and the ".join(what for what in ("documents", "annotators") if not _same(what, before, after))
    if before.round.version == after.round.version:
        cautions.append(
            "Both rounds used the same version, so a difference does not come from the guideline."
        )
        cautions += [f"The {changed} changed."] if changed else []
    elif changed:
        cautions.append(f"The {changed} changed too, so a difference may not come from the guideline.")
    if quoted := after.findings.get("quoted_documents"):
        are, their = ("is an example", "its") if quoted == 1 else ("are examples", "their")
        cautions.append(
            f"{quoted:,} of these documents {are} in version {after.round.version.number}, "
            f"which gives {their} answers away."
        )
    if lineage.changes_the_task:
        cautions.append("The choice of categories or labels changed, which can move agreement by itself.")
    cautions += [
        f"The report on {report.round} is out of date." for report in (before, after) if report.is_stale
    ]
    return cautions
