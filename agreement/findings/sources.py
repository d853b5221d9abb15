"""Splits the observed disorder into missed spans, boundaries and categories."""

from collections import Counter
from itertools import combinations
from typing import Any

from agreement import measures
from agreement.measures.positions import placed
from agreement.models import Case

KINDS = ("missed", "boundary", "category")


class Sources:
    def __init__(self, settings: measures.Settings) -> None:
        self.settings = settings
        self.costs = dict.fromkeys(KINDS, 0.0)
        self.cases = Counter[str]()
        self.size = 0.0  # the spans of an average annotator

    def add(self, text: str, cases: list[Case], annotators: int) -> list[float]:
        """Count one document's cases of spans. Returns what the boundaries cost in each."""
        pairs, boundaries = annotators * (annotators - 1) / 2, []
        for case, places in zip(cases, self._places(text, cases), strict=True):
            missed = 1 - len(places) * (len(places) - 1) / 2 / pairs
            boundary = self.settings.alpha * _apart(places) / pairs if case.differs_in_boundary else 0.0
            # What remains is the categories' distance, with that of their attributes where those count.
            category = case.disorder - missed - boundary
            self.costs["missed"] += missed
            self.costs["boundary"] += boundary
            self.costs["category"] += category if category > 1e-12 else 0.0
            self.cases["missed"] += case.is_missed
            self.cases["boundary"] += case.differs_in_boundary
            self.cases["category"] += case.differs_in_category
            self.size += len(places) / annotators
            boundaries.append(boundary)
        return boundaries

    def stored(self) -> dict[str, Any]:
        if not self.size:
            return {}
        return {kind: {"disorder": self.costs[kind] / self.size, "cases": self.cases[kind]} for kind in KINDS}

    def _places(self, text: str, cases: list[Case]) -> list[list[Any]]:
        """Each case's starts and ends, in the unit that gamma used."""
        if self.settings.position == "characters":
            return [[vote[1:3] for vote in case.votes] for case in cases]
        groups = [measures.Submission("", [measures.Span(*vote[1:]) for vote in c.votes]) for c in cases]
        moved = placed(measures.Document("", text, groups), self.settings)
        return [[span[:2] for span in group.spans] for group in moved.submissions]


def _apart(places: list[Any]) -> float:
    return sum(
        ((abs(start - other_start) + abs(end - other_end)) / length) ** 2
        for (start, end), (other_start, other_end) in combinations(places, 2)
        if (length := end - start + other_end - other_start)
    )
