"""The change in agreement between two rounds, with its interval."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from . import results
from .intervals import BLOCKS, LISTED_DOCUMENTS
from .results import Result
from .scope import GAMMAS, MEASURES, ON_LABELS

_PARAMETERS = {
    "alpha": "alpha",
    "beta": "beta",
    "position": "unit of position",
    "chance": "chance model",
    "attributes": "use of attributes",
}
OLD_RESULT = "One of the reports was computed without intervals. Compute it again."
OTHER_DISTANCES = "The distances between categories differ, so gamma means something else in each round."
OTHER_QUESTION = "The two rounds do not begin with the same question, asked on the same kind of scale."
NO_EARLIER = "The earlier round has nothing that corresponds to this."
MERGED = "Several of the earlier round's were merged into this one, so no single value corresponds to it."
NO_VARIATION = "Every document changed by the same amount, so the uncertainty cannot be estimated."

Change = dict[str, Any]
Names = Mapping[str, str] | None


def compare(
    before: Mapping[str, Any], after: Mapping[str, Any], *, categories: Names = None, questions: Names = None
) -> dict[str, Any]:
    """How each measure changed between two results of `measure`, which need not have their "documents".

    `categories` and `questions` give the new names of those that were renamed or merged.
    """
    if reason := _why_not(before, after):
        nothing: dict[str, Any] = {"measures": {}, "questions": {}, "categories": {}}
        return {"comparable": False, "reason": reason, "paired": False, "shared_documents": None} | nothing
    rounds = _Rounds(before, after)
    distances = None if _same_distances(before, after, categories or {}) else OTHER_DISTANCES
    measures = {}
    for name in MEASURES:
        old, new = (own["resampling"]["same"].get(name, name) for own in (before, after))
        reason = distances if name in GAMMAS and name != "gamma_position" else None
        if name in ON_LABELS and ":" in old and ":" in new:
            kind, question = old.split(":", 1)
            reason = None if new == f"{kind}:{(questions or {}).get(question, question)}" else OTHER_QUESTION
        measures[name] = rounds.change(before["measures"][name], after["measures"][name], old, new, reason)
    gamma_k = rounds.changes("categories", "gamma_k", categories, distances)
    on_tokens = rounds.changes("categories", "fleiss_kappa_tokens", categories)
    return {
        "comparable": True,
        "reason": None,
        "paired": rounds.paired,
        "shared_documents": rounds.shared,
        "measures": measures,
        "questions": rounds.changes("questions", "fleiss_kappa", questions),
        "categories": {name: change | {"gamma_k": gamma_k[name]} for name, change in on_tokens.items()},
    }


def _why_not(before: Mapping[str, Any], after: Mapping[str, Any]) -> str | None:
    if "resampling" not in before or "resampling" not in after:
        return OLD_RESULT
    differing = [
        name for key, name in _PARAMETERS.items() if before["settings"][key] != after["settings"][key]
    ]
    if differing:
        return f"The reports differ in their {' and '.join(differing)}. Compute both with the same settings."
    return None


def _same_distances(before: Mapping[str, Any], after: Mapping[str, Any], renamed: Mapping[str, str]) -> bool:
    """Whether the categories that both rounds used are as far apart in each."""
    kept = {renamed.get(name, name) for name in before["categories"]} & after["categories"].keys()

    def distances(own: Mapping[str, Any], names: Mapping[str, str]) -> set[tuple[frozenset[str], float]]:
        named = ((frozenset(names.get(n, n) for n in pair), d) for *pair, d in own["settings"]["distances"])
        return {(pair, d) for pair, d in named if d != 1 and len(pair) == 2 and pair <= kept}

    return distances(before, renamed) == distances(after, {})


def _sampling_margin(measure: Result) -> float:
    """How far the error of its expected disorder may move a gamma. Pairing documents does not cancel it."""
    error = measure.get("expected_error")
    return error * measure["observed"] / measure["expected"] ** 2 if error else 0.0


class _Rounds:
    def __init__(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        self.before, self.after = before, after
        self.old, self.new = old, new = before["resampling"], after["resampling"]
        seen = len(set(old["keys"]) & set(new["keys"]))
        listed = max(old["count"], new["count"]) <= LISTED_DOCUMENTS
        self.paired = seen > 0
        self.shared = old["count"] if old["digest"] == new["digest"] else seen if listed else None

    def changes(
        self, part: str, measure: str, renamed: Names, reason: str | None = None
    ) -> dict[str, Change]:
        """The change in one measure for each of the later round's questions or categories."""
        sources = defaultdict(list)
        for name in self.before[part]:
            sources[(renamed or {}).get(name, name)].append(name)
        found = {}
        for name, entry in self.after[part].items():
            later, own = entry["measures"][measure], sources[name]
            if len(own) == 1:
                earlier = self.before[part][own[0]]["measures"][measure]
                found[name] = self.change(earlier, later, f"{measure}:{own[0]}", f"{measure}:{name}", reason)
            else:
                found[name] = self.change(results.result(), later, "", "", MERGED if own else NO_EARLIER)
        return found

    def change(self, before: Result, after: Result, old: str, new: str, reason: str | None) -> Change:
        found = {"before": before["value"], "after": after["value"], "change": None, "interval": None}
        found["exact"] = before["exact"] and after["exact"]
        if reason := reason or after["reason"] or before["reason"]:
            return found | {"reason": reason}
        found["change"] = change = after["value"] - before["value"]
        reasons = [own["interval_reason"] for own in (after, before) if own["interval_reason"]]
        # A round without variation, such as one of full agreement, leaves the margin to the other.
        if reasons and reasons != [results.NO_VARIATION]:
            return found | {"reason": reasons[0]}
        spread = self._margin(self.old["shifts"].get(old, {}), self.new["shifts"].get(new, {}))
        margin = math.hypot(spread, _sampling_margin(before), _sampling_margin(after))
        if not spread and abs(change) > margin + 1e-9:
            return found | {"reason": NO_VARIATION}
        return found | {"interval": [change - margin, change + margin], "reason": None}

    def _margin(self, old: Mapping[str, float], new: Mapping[str, float]) -> float:
        """What a shared document does to both rounds alike cancels out."""
        if not self.paired:
            return math.hypot(*old.values(), *new.values())
        blocked = self.old["blocked"] or self.new["blocked"]
        differences: dict[int, float] = defaultdict(float)
        for sign, shifts in (-1, old), (1, new):
            for unit, shift in shifts.items():
                differences[int(unit) % BLOCKS if blocked else int(unit)] += sign * shift
        return math.hypot(*differences.values())
