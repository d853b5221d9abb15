"""Did agreement differ between two pools of rounds? The verdicts, and what they rest on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from agreement.continuity import continuity
from agreement.headlines import LEADING
from agreement.measures.comparing.pools import Reading
from agreement.measures.comparing.readings import Contrast, contrast
from agreement.measures.pooling.intervals import FEWEST_UNITS
from agreement.pooled.readings import (
    MOST_COLUMNS,
    SPANS,
    Gaps,
    gaps_in,
    is_withheld,
    quoted_count,
    readings,
    tasks_of,
)
from agreement.pooled.sides import Side
from agreement.pooled.sums import Sums
from agreement.reliability.rows import WITHHELD
from agreement.structure.changes import WIDENED
from agreement.structure.families import FAMILIES
from agreement.structure.given import STARTED_DIFFERENTLY
from agreement.verdicts import OVER_TIME, SIDE_BY_SIDE, Verdict, allowance, headline_of, tally, verdict
from annotation.doubted import caution_about
from common.assistance import set_aside_sentence
from common.filters import counted
from guidelines.lineage import category_map


@dataclass(frozen=True)
class Outcome:
    before: Side
    after: Side
    verdicts: dict[str, Verdict]  # by task
    basis: dict[str, Any]
    rests_on: str
    cautions: list[str]
    paired: bool  # Both sides are the same documents.
    is_trial: bool
    tally: str  # which variables moved, if there are several

    @property
    def headline(self) -> list[Verdict]:
        """Several variables have the `tally` instead, so that the first does not speak for all."""
        shown = headline_of(own for key, own in self.verdicts.items() if key in LEADING or not self.tally)
        linked = (own for key, own in self.verdicts.items() if key in FAMILIES and own.has_moved)
        return shown + [own for own in linked if own not in shown]

    @property
    def folded(self) -> list[Verdict]:
        """The variables that did not clearly move, if there are too many to list."""
        many = self.verdicts.items() if len(self.verdicts) > MOST_COLUMNS else ()
        return [own for key, own in many if key not in LEADING and not own.has_moved]

    @property
    def in_view(self) -> list[Verdict]:
        folded = self.folded
        return [own for own in self.verdicts.values() if own not in folded]

    @property
    def merit(self) -> tuple[int, float]:
        """Sorts the outcome in which the later side did best last."""
        directions = [own.direction for own in self.verdicts.values() if self.tally]
        first = max((own.change or 0 for own in self.headline[:1]), default=-2)
        return directions.count("rose") - directions.count("fell"), first


def outcome(
    before: Side, after: Side, sums: Sums, *, arms: int | None = None, gaps: Gaps | None = None
) -> Outcome:
    """`arms` is the number of guidelines if both sides are parts of one trial. Its arms share `gaps`."""
    rounds = [*after.rounds, *before.rounds]
    gaps, found, verdicts = gaps or gaps_in(rounds), [], {}
    missing: dict[Hashable, int] = {own.pk: gaps.missing[own.pk] for own in rounds}
    everything = tasks_of(rounds, sums)
    shared = [
        task
        for task in everything
        if all(any(task.is_in(own.version.scheme) for own in side.rounds) for side in (before, after))
    ]
    tasks = shared or everything or [SPANS]  # With none in common, each says that it cannot be compared.
    linked = sum(bool(task.family) for task in tasks)
    names = {task.key: task.name for task in tasks if task.question}
    for task in tasks:
        old, new = (readings(side.rounds, sums, task) for side in (before, after))
        tests = len(names) if task.question else linked if task.family else 1
        found.append(contrast(old, new, missing, arms=arms, tests=tests))
        is_done = all(any(task.is_done_in(own, sums) for own in side.rounds) for side in (before, after))
        if shared and not is_done:
            found[-1].change["reason"] = STARTED_DIFFERENTLY
        if is_withheld(rounds, sums, task):
            found[-1].change["reason"] = WITHHELD
        verdicts[task.key] = _verdict(task.title, found[-1], arms)
    first = next((own for own in found if own.before and own.after), found[0])
    basis = _basis(first)
    waiting = sum(gaps.unfinished[own.pk] for own in rounds)
    cautions = _cautions(before, after, first, waiting, bool(arms))
    if any(sums.start(own).is_editable for own in rounds):
        cautions.append("Some of this work started from gold spans, which count as agreement if left alone.")
    cautions += filter(None, [caution_about(*rounds, doubted=gaps.doubted)])
    sentences = [_rests_on(first, basis)]
    if quoted := quoted_count(rounds, sums):
        sentences.append(f"It leaves out {counted(quoted, 'document')} that a guideline quotes as examples.")
    if set_aside := {document for round_id, document in gaps.set_aside if round_id in missing}:
        sentences.append(set_aside_sentence(len(set_aside)))
    if any(own.version.scheme.distances for own in rounds):
        sentences.append("Distances between categories are not used, since each guideline sets its own.")
    rests_on = " ".join(sentences) + allowance(len(names)) + WIDENED * (linked > 1)
    words = SIDE_BY_SIDE if arms else OVER_TIME
    moved = tally({key: verdicts[key] for key in names}, {}, names, words) if len(names) > 1 else ""
    return Outcome(
        before, after, verdicts, basis, rests_on, cautions, first.same_documents, bool(arms), moved
    )


def _count(field: str, sides: Sequence[Sequence[Reading]]) -> list[int]:
    return [len({getattr(own, field) for own in side} - {None}) for side in sides]


def _verdict(title: str, found: Contrast, arms: int | None) -> Verdict:
    documents, groups = (min(_count(field, [found.before, found.after])) for field in ("document", "group"))
    size, unit = (groups, "group") if groups > documents and not arms else (documents, "document")
    words = SIDE_BY_SIDE if arms else OVER_TIME
    return verdict(title, found.change, size, lacks_work=any(found.missing), unit=unit, words=words)


def _basis(found: Contrast) -> dict[str, Any]:
    sides = [found.before, found.after]
    return {
        "documents": _count("document", sides),
        "groups": _count("group", sides),
        "blocks": _count("block", sides),
        "annotators": [len({member for own in side for member in own.pair}) for side in sides],
        "missing": list(found.missing),
        "same_annotators": found.same_annotators,
        "by_pairs": True,
    }


def _rests_on(found: Contrast, basis: dict[str, Any]) -> str:
    def both(noun: str, is_same: bool) -> str:
        old, new = basis[f"{noun}s"]
        if is_same:
            return f"the same {counted(new, noun)}" if new > 1 else f"the same {noun}"
        return f"{counted(new, noun)} on each side" if old == new else f"{old:,} and {counted(new, noun)}"

    people = "group" if all(basis["groups"]) else "annotator"
    sentences = [
        f"This pools pairs of annotators over {both('document', found.same_documents)}, "
        f"read by {both(people, found.same_annotators)}."
    ]
    if people == "group" and found.same_annotators and found.change["interval"]:
        sentences.append(
            "Each group is set against itself, so the range of a change can be narrower than a figure's own, "
            "which also allows for how much groups differ and reaches far down from a figure near 1."
        )
    if lacking := sum(found.missing):
        sentences.append(
            f"{counted(lacking, 'reading')} had no second submission, and the range allows for the hardest "
            "having been skipped."
        )
    return " ".join(sentences)


def _cautions(before: Side, after: Side, found: Contrast, waiting: int, is_trial: bool) -> list[str]:
    cautions = [f"{counted(waiting, 'assignment is,assignments are')} not finished."] if waiting else []
    old, new = before.version, after.version
    if (
        old
        and new
        and old.scheme.categories
        and new.scheme.categories
        and old.scheme.category_names().items().isdisjoint(new.scheme.category_names().items())
        and not any(category_map(old, new).values())
    ):
        cautions.append("These guidelines share no category, so one of them may simply set an easier task.")
    if old and new and old.scheme.relations and continuity(old, new).changes_relations:
        cautions.append("The choice of relation types differs, which can move agreement by itself.")
    if is_trial:
        return cautions
    if {own.version for own in before.rounds} == {own.version for own in after.rounds} and old:
        cautions.append("Both used the same version, so a difference does not come from the guideline.")
    if found.same_documents and found.same_annotators:
        cautions.append("People remember a text that they have discussed. A trial rules that out.")
    elif not found.same_documents:
        is_few = min(_count("document", [found.before, found.after])) < FEWEST_UNITS
        why = "an easier text" if is_few else "easier texts"
        cautions.append(
            f"The documents changed too, so {why} or practice may explain it. A trial rules both out."
        )
    if not found.same_annotators:
        cautions.append("The annotators differ, so a difference may not come from the guideline.")
    return cautions
