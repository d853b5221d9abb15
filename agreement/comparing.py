"""Two rounds' reports set against each other, on the work that is alike in both."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NotRequired, TypedDict

from django.db import IntegrityError, transaction
from django.db.models import Q

from agreement.continuity import continuity
from agreement.evidence import RoundEvidence
from agreement.measures.chance.sampling import Pulse
from agreement.measures.comparing.comparison import compare_on, differing_parameters
from agreement.measures.comparing.structures import needs_like_spans
from agreement.measures.scope import GIVEN, ON_LABELS, ON_STRUCTURE
from agreement.measures.shapes import (
    AlphaChange,
    BasisCounts,
    Change,
)
from agreement.models import Comparison, Report
from agreement.queries import Stage, history, measured
from agreement.reliability.variables import is_codebook
from agreement.structure.given import STARTED_DIFFERENTLY

ON_SPANS = ("gamma", "fleiss_kappa_tokens")
KAPPAS = ("fleiss_kappa_tokens", *ON_LABELS)

Pair = tuple[Report, Report]


class ReportsCompared(TypedDict):
    """The part of what `measures.compare` gives that the pages show."""

    paired: bool
    shared_documents: int
    basis: BasisCounts
    measures: dict[str, Change]
    questions: dict[str, Change]
    categories: dict[str, Change]
    alphas: list[AlphaChange]
    relations: NotRequired[dict[str, Change]]  # by type, of F1 among the spans that both marked
    settings_differ: bool
    quoted: list[int]  # how many of each round's documents its own guideline quotes


def pairs_of(stages: list[Stage], ending_in: Report | None = None) -> list[Pair]:
    """Each round with the one before it in its guideline, and with the nearest that is like it.

    That is the round which it reruns, or else one by the same annotators. If that one started from other
    spans, the nearest such that started alike is added. Groups and trials have verdicts of their own, so
    their parts are left out.
    """
    reports, pairs = [report for report in measured(stages) if not report.round.part_of_id], list[Pair]()
    for position, after in enumerate(reports):
        if ending_in not in (None, after):
            continue
        earlier = reports[:position][::-1]
        own = [r for r in earlier if r.round.version.guideline_id == after.round.version.guideline_id]
        like = [r for r in own or earlier if _is_rerun(r, after)] or [
            r for r in own if _has_team_of(r, after)
        ]
        started_alike = [r for r in like if r.start == after.start] or [
            r for r in own if r.start == after.start
        ]
        pairs += [(before, after) for before in dict.fromkeys(own[:1] + like[:1] + started_alike[:1])]
    return pairs


def _has_team_of(one: Report, other: Report) -> bool:
    return len({(own.result or {})["measured"]["annotators"] for own in (one, other)}) == 1


def comparisons(pairs: list[Pair], pulse: Pulse = lambda: None) -> list[ReportsCompared]:
    """A comparison that is not stored yet is worked out and stored."""
    stored = Comparison.objects.filter(after__in=[after for _, after in pairs])
    known = {(row.before_id, row.after_id): row.result for row in stored}
    evidence = cache(RoundEvidence)  # A round can be in several pairs.
    for before, after in pairs:
        found = known.get((before.pk, after.pk))
        # An earlier release did not compare the alphas, which only a codebook's pages show.
        if found is None or ("alphas" not in found and is_codebook(after.round.version.scheme)):
            result = _compared(before.original or before, after.original or after, evidence, pulse)
            known[before.pk, after.pk] = result
            # Someone else may have stored it, or deleted a round, meanwhile.
            with suppress(IntegrityError), transaction.atomic():
                Comparison.objects.update_or_create(before=before, after=after, defaults={"result": result})
    return [known[before.pk, after.pk] for before, after in pairs]


def prepare_comparisons(report: Report, pulse: Pulse) -> None:
    """Compare a report that is about to be finished, so that the overview need not wait for that."""
    Comparison.objects.filter(Q(before=report) | Q(after=report)).delete()
    stages = [
        Stage(report.round, report) if stage.round == report.round else stage
        for stage in history(report.round.project, None)
    ]
    comparisons([pair for pair in pairs_of(stages) if report in pair], pulse)


def _is_rerun(original: Report, later: Report) -> bool:
    """Whether half of the later round's documents are the original's. Reports list those with low hashes."""
    old, new = original.figures["resampling"], later.figures["resampling"]
    is_cut = old["count"] > len(old["keys"])
    keys = {key for key in new["keys"] if not is_cut or key <= old["keys"][-1]}
    return 2 * len(keys.intersection(old["keys"])) >= len(keys) > 0


def _compared(
    before: Report, after: Report, evidence: Callable[[Report], RoundEvidence], pulse: Pulse
) -> ReportsCompared:
    lineage = continuity(before.round.version, after.round.version)
    # The kappas do not depend on gamma's settings, so they are compared in any case.
    differing = differing_parameters(before.figures, after.figures)
    wanted = KAPPAS if differing else ("gamma", *KAPPAS)
    has_spans = any(own.round.version.scheme.categories for own in (before, after))
    found = compare_on(
        before.figures,
        after.figures,
        evidence(before).against(after.round),
        evidence(after).against(before.round),
        categories=lineage.categories,
        questions=lineage.questions,
        attributes=lineage.attributes,
        labels=lineage.labels,
        relations=lineage.relations,
        only=(*(wanted if has_spans else ON_LABELS), *ON_STRUCTURE),
        pulse=pulse,
    )
    if differing:
        reason = f"The two reports differ in their {' and '.join(differing)}."
        found["measures"]["gamma"] |= {"change": None, "interval": None, "reason": reason}
    if before.start != after.start:
        on_spans = [
            *(own for name, own in found["measures"].items() if name in ON_SPANS or needs_like_spans(name)),
            *found["categories"].values(),
            *(own for own in found["alphas"] if "category" in own),
        ]
        for change in on_spans:
            change.update({"change": None, "interval": None, "reason": STARTED_DIFFERENTLY})
    shown = {name: own for name, own in found["measures"].items() if name in (*ON_SPANS, *ON_STRUCTURE)}
    assert found["basis"]
    compared = ReportsCompared(
        paired=found["paired"],
        shared_documents=found["shared_documents"] or 0,
        basis=found["basis"],
        measures=shown | ({GIVEN: found["given_categories"]} if "given_categories" in found else {}),
        questions=found["questions"],
        categories=found["categories"],
        alphas=found["alphas"],
        settings_differ=bool(differing),
        quoted=[own.findings.get("quoted_documents", 0) for own in (before, after)],
    )
    if "relations" in found:
        compared["relations"] = {name: own["aligned"] for name, own in found["relations"].items()}
    return compared
