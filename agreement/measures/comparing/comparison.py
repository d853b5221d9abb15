"""The change in agreement between two rounds, on the work that is alike in both."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agreement.measures import results
from agreement.measures.chance.sampling import Pulse
from agreement.measures.comparing.answers import AnswerChanges, Renamed
from agreement.measures.comparing.basis import Basis, Teams, annotators_of, basis_of, compared
from agreement.measures.comparing.differences import Differences
from agreement.measures.comparing.evidence import Evidence, unpacked
from agreement.measures.comparing.pairwise import gamma_between_pairs
from agreement.measures.comparing.structures import StructureChanges
from agreement.measures.inputs import Settings
from agreement.measures.interrupts import plain_interrupts
from agreement.measures.parameters import PARAMETERS
from agreement.measures.pooling.intervals import LISTED_DOCUMENTS, Jackknife
from agreement.measures.rounds import pooled_measures
from agreement.measures.scope import (
    ATTRIBUTES,
    GAMMAS,
    GIVEN,
    MEASURES,
    ON_LABELS,
    ON_STRUCTURE,
    Only,
    scope_of,
)
from agreement.measures.shapes import BasisCounts, Compared, Figures

LARGEST_TEAM = 5  # that is aligned again as a whole; a larger one would take minutes, and goes by pairs
MOST_SAMPLES = 100
OLD_RESULT = "One of the reports was computed without intervals. Compute it again."
NO_EVIDENCE = (
    "The rounds differ in their documents or annotators, and one report does not hold the submissions that "
    "are needed to compare like with like. Compute it again."
)
OTHER_DISTANCES = "The distances between categories differ, so gamma means something else in each round."
OTHER_QUESTION = "The two rounds do not begin with the same question, asked on the same kind of scale."
OTHER_SIZES = (
    "This measure depends on how many annotate a document, and the rounds are compared pair by pair."
)

Names = Mapping[str, str] | None
AttributeNames = Mapping[str, Mapping[str, str]] | None
LabelNames = Mapping[Any, Mapping[str, str]] | None


@plain_interrupts()
def compare(
    before: Figures,
    after: Figures,
    *,
    categories: Names = None,
    questions: Names = None,
    attributes: AttributeNames = None,
    labels: LabelNames = None,
    relations: Names = None,
) -> Compared:
    """How each measure changed between two results of `measure`, which need not have their "documents".

    Where the rounds differ in their documents or annotators, both are measured again on what they have in
    common. `categories`, `questions` and `relations` give the new names of those that were renamed or merged.
    `attributes` does so under each category's earlier name, and `labels` under that of each question, or
    under the pair of a category and its attribute.
    """
    if "resampling" not in before or "resampling" not in after:
        return _incomparable(OLD_RESULT)
    if differing := differing_parameters(before, after):
        return _incomparable(
            f"The reports differ in their {' and '.join(differing)}. Compute both with the same settings."
        )
    if all("evidence" in own["resampling"] for own in (before, after)):
        earlier, later = (unpacked(own["resampling"]["evidence"]) for own in (before, after))
        return compare_on(
            before,
            after,
            earlier,
            later,
            categories=categories,
            questions=questions,
            attributes=attributes,
            labels=labels,
            relations=relations,
        )
    return _as_they_stand(
        before,
        after,
        Renamed(categories or {}, questions or {}, attributes or {}, labels or {}, relations or {}),
    )


def compare_on(
    before: Figures,
    after: Figures,
    earlier: Evidence,
    later: Evidence,
    *,
    categories: Names = None,
    questions: Names = None,
    attributes: AttributeNames = None,
    labels: LabelNames = None,
    relations: Names = None,
    only: Only = None,
    pulse: Pulse = lambda: None,
) -> Compared:
    """`compare`, for results whose submissions are kept elsewhere. `only` limits what is measured again."""
    renamed = Renamed(categories or {}, questions or {}, attributes or {}, labels or {}, relations or {})
    measured = (name for name, own in before["questions"].items() if own.get("kind") != "text")
    heirs = {name: renamed.questions.get(name, name) for name in measured}
    old, new = compared(earlier.teams), compared(later.teams)
    basis = basis_of(old, new, {name: heir for name, heir in heirs.items() if heir in after["questions"]})
    is_whole = earlier.is_current and later.is_current and (basis.before, basis.after) == (old, new)
    missing = [0, 0] if basis.paired else [earlier.missing, later.missing]
    shares = [count / (count + len(teams) or 1) for count, teams in zip(missing, (old, new), strict=True)]
    has_gamma = all(own["measures"]["gamma"]["value"] is not None for own in (before, after))
    largest = max((len(team) for teams in (basis.before, basis.after) for team in teams.values()), default=0)
    by_pairs = has_gamma and (only is None or "gamma" in only)
    by_pairs &= basis.sizes_differ or (not is_whole and largest > LARGEST_TEAM)
    if measured_again := by_pairs or not is_whole:
        basis = basis.sampled()
        samples = min(MOST_SAMPLES, *(own["settings"]["samples"] or MOST_SAMPLES for own in (before, after)))
        before = _measured_again(before, earlier, basis.before, samples, by_pairs, only, pulse)
        after = _measured_again(after, later, basis.after, samples, by_pairs, only, pulse)
    differences = Differences(before, after, basis.paired, (shares[0], shares[1]))
    counts = _described(basis, old, new, missing, by_pairs=by_pairs, measured_again=measured_again)
    found = _changes(differences, renamed, by_pairs)
    return found | {"shared_documents": len(old.keys() & new.keys()), "basis": counts}


def differing_parameters(before: Figures, after: Figures) -> list[str]:
    old, new = dict(before["settings"]), dict(after["settings"])
    return [own.noun for name, own in PARAMETERS.items() if own.noun and old[name] != new[name]]


def _incomparable(reason: str) -> Compared:
    return Compared(
        comparable=False,
        reason=reason,
        paired=False,
        shared_documents=None,
        basis=None,
        measures={},
        questions={},
        categories={},
        alphas=[],
    )


def _as_they_stand(before: Figures, after: Figures, renamed: Renamed) -> Compared:
    """Without the submissions, only the counts can show that two rounds are alike."""
    old, new = before["resampling"], after["resampling"]
    counts = before["counts"], after["counts"]
    is_complete = all(own["documents"] == own["compared_documents"] > 0 for own in counts)
    sizes = {own["submissions"] / (own["documents"] or 1) for own in counts}
    paired = old["digest"] == new["digest"]
    if len(sizes) > 1 or not (paired or (is_complete and set(old["keys"]).isdisjoint(new["keys"]))):
        return _incomparable(NO_EVIDENCE)
    is_listed = max(old["count"], new["count"]) <= LISTED_DOCUMENTS
    changes = _changes(Differences(before, after, paired, (0, 0)), renamed, by_pairs=False)
    return changes | {"shared_documents": old["count"] if paired else 0 if is_listed else None, "basis": None}


def _measured_again(
    whole: Figures, evidence: Evidence, teams: Teams, samples: int, by_pairs: bool, only: Only, pulse: Pulse
) -> Figures:
    """The measures that the whole round has, on a part of its work."""
    stored: dict[str, Any] = dict(whole["settings"])
    stored["distances"] = {(one, other): value for one, other, value in stored["distances"]}
    stored["samples"] = samples
    settings = Settings(**stored)
    asked = {name for name, own in whole["measures"].items() if own["reason"] != results.NOT_ASKED}
    asked &= set(MEASURES + ON_STRUCTURE if only is None else only)
    if GIVEN in whole:
        asked.add(GIVEN)
    if any(own.get("attributes") for own in whole["categories"].values()):
        asked.add(ATTRIBUTES)
    method = repr(settings), sorted(asked), by_pairs
    return evidence.recall(
        teams, method, lambda: _measured(evidence, teams, settings, asked, by_pairs, pulse)
    )


def _measured(
    evidence: Evidence, teams: Teams, settings: Settings, asked: set[str], by_pairs: bool, pulse: Pulse
) -> Figures:
    documents = evidence.documents(teams)
    scope = scope_of(asked.difference(GAMMAS) if by_pairs else asked, settings)
    found = pooled_measures(
        documents,
        evidence.questions,
        settings,
        scope,
        lambda share: pulse(),
        evidence.attributes,
        evidence.structure,
    )
    if by_pairs and "gamma" in asked:
        jackknife = Jackknife(list(teams))
        gamma = gamma_between_pairs(documents, replace(settings, chance="mix"), jackknife, pulse)
        found["measures"] |= {"gamma": gamma, "gamma_mix": gamma}
        found["resampling"]["same"] |= {"gamma": "gamma", "gamma_mix": "gamma"}
        found["resampling"]["shifts"] |= jackknife.shifts
        found["resampling"]["stretches"] = found["resampling"].get("stretches", {}) | jackknife.stretches
    found["documents"] = []
    return found


def _changes(differences: Differences, renamed: Renamed, by_pairs: bool) -> Compared:
    before, after = differences.before, differences.after
    categories, questions, answers = (
        renamed.categories,
        renamed.questions,
        AnswerChanges(differences, renamed),
    )
    distances = None if _same_distances(before, after, categories) else OTHER_DISTANCES
    sizes = OTHER_SIZES if by_pairs else None
    measures = {}
    for name in MEASURES:
        old, new = (own["resampling"]["same"].get(name, name) for own in (before, after))
        reason = distances if name in GAMMAS and name != "gamma_position" else None
        if name in (*GAMMAS, "fleiss_kappa_marked_tokens") and name not in ("gamma", "gamma_mix"):
            reason = reason or sizes
        if name in ON_LABELS and ":" in old and ":" in new:
            kind, question = old.split(":", 1)
            reason = None if new == f"{kind}:{questions.get(question, question)}" else OTHER_QUESTION
        absent = results.result(reason=results.NOT_ASKED)
        earlier, later = (own["measures"].get(name, absent) for own in (before, after))
        measures[name] = differences.of(earlier, later, old, new, reason, by_ends=name == ON_LABELS[1])
    gamma_k = differences.of_categories("gamma_k", categories, distances or sizes)
    on_tokens = differences.of_categories("fleiss_kappa_tokens", categories)
    linked = StructureChanges(differences, categories, renamed.relations)
    found: Compared = {
        "comparable": True,
        "reason": None,
        "paired": differences.paired,
        "shared_documents": None,
        "basis": None,
        "measures": measures | linked.measures(),
        "questions": answers.questions(),
        "categories": {name: change | {"gamma_k": gamma_k[name]} for name, change in on_tokens.items()},
        "alphas": list(answers.alphas()),
    }
    if "relations" in after:
        found["relations"] = linked.relations()
    if "given_categories" in after:
        found["given_categories"] = linked.given_categories()
    return found


def _described(
    basis: Basis, old: Teams, new: Teams, missing: list[int], *, by_pairs: bool, measured_again: bool
) -> BasisCounts:
    return {
        "documents": [len(basis.before), len(basis.after)],
        "all_documents": [len(old), len(new)],
        "annotators": [len(annotators_of(teams)) for teams in (basis.before, basis.after)],
        "all_annotators": [len(annotators_of(teams)) for teams in (old, new)],
        "submissions": [sum(map(len, teams.values())) for teams in (basis.before, basis.after)],
        "all_submissions": [sum(map(len, teams.values())) for teams in (old, new)],
        "missing": missing,
        "same_annotators": basis.same_annotators,
        "by_pairs": by_pairs,
        "measured_again": measured_again,
    }


def _same_distances(before: Figures, after: Figures, renamed: Mapping[str, str]) -> bool:
    """Whether the categories that both rounds used are as far apart in each."""
    kept = {renamed.get(name, name) for name in before["categories"]} & after["categories"].keys()

    def distances(own: Figures, names: Mapping[str, str]) -> set[tuple[frozenset[str], float]]:
        named = ((frozenset(names.get(n, n) for n in pair), d) for *pair, d in own["settings"]["distances"])
        return {(pair, d) for pair, d in named if d != 1 and len(pair) == 2 and pair <= kept}

    return distances(before, renamed) == distances(after, {})
