"""Splits the observed disorder into missed spans, boundaries and categories."""

from collections import Counter
from itertools import combinations
from typing import Any

from agreement.findings.listed import Listed
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.summary import Summary
from curation.cases.case import SpanCase

KINDS = ("missed", "boundary", "category")


class Sources(Additive):
    """The costs are those of gamma's alignment. The counts are of the cases that their links open."""

    SUMS = ("costs", "cases", "size")

    def __init__(self) -> None:
        self.costs = dict.fromkeys(KINDS, 0.0)
        self.cases = Counter[str]()
        self.size = 0.0  # the spans of an average annotator

    def add(self, summary: Summary) -> None:
        if own := summary["disorders"]:
            # What remains is the categories' distance, with that of their attributes where those count.
            category = own["cost"] - own["missed"] - own["boundary"]
            self.costs["missed"] += own["missed"]
            self.costs["boundary"] += own["boundary"]
            self.costs["category"] += category if category > 1e-12 else 0.0
            self.size += own["spans"] / len(summary["annotators"])

    def count(self, row: Listed) -> None:
        self.cases["missed"] += row.is_missed
        self.cases["boundary"] += row.differs_in_boundary
        self.cases["category"] += row.differs_in_category

    def stored(self) -> dict[str, Any]:
        if not self.size:
            return {}
        return {kind: {"disorder": self.costs[kind] / self.size, "cases": self.cases[kind]} for kind in KINDS}


def boundary_cost(case: SpanCase) -> float:
    """What the differences in position add to the case's disorder, at a weight of 1."""
    apart = sum(
        ((abs(u.start - v.start) + abs(u.end - v.end)) / (u.end - u.start + v.end - v.start or 1)) ** 2
        for (_, u), (_, v) in combinations(case.votes, 2)
    )
    return apart / (len(case.annotators) * (len(case.annotators) - 1) / 2)
