"""What every rule yields, and the choice of its examples."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q

from agreement.models import Report
from guidelines.scheme import Question

FALSE_ALARMS = 0.01  # the chance of one that a rule allows itself, over all that it compares
FEWEST_CASES = 5
MOST_OF_A_KIND = 3
EXAMPLES_KEPT = 12  # more than are shown, since a reader may be blind to some
CANDIDATES = 400

Filters = dict[str, Any]  # the case browser's query parameters


@dataclass(kw_only=True)
class Advice:
    kind: str
    title: str
    text: str
    action: str
    stake: float = 0.0  # roughly, the share of the disagreement that it accounts for
    facts: dict[str, Any] = field(default_factory=dict)
    links: list[tuple[str, Filters]] = field(default_factory=list)
    cases: Q | None = None

    def stored(self, report: Report) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "cases"}
        return fields | {"examples": _examples(report, self.cases) if self.cases else []}


def about(question: Question | None, **filters: Any) -> Filters:
    return filters | ({"question": question.id} if question else {})


def of_question(question: Question | None) -> str:
    """Words that name a question, unless it has only the name that an import gives by default."""
    return f" for “{question.name}”" if question and question.name != "label" else ""


def listed(names: Iterable[str], most: int = 8) -> str:
    quoted = [f"“{name}”" for name in names]
    *first, last = quoted if len(quoted) <= most else [*quoted[:most], f"{len(quoted) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def _examples(report: Report, wanted: Q) -> list[int]:
    """Cases from different documents, in which as little else as possible goes on."""
    differences = ("is_missed", "differs_in_boundary", "differs_in_category", "leading", "trailing")
    fields = ("document", "id", "categories", *differences)
    rows = report.cases.filter(wanted).order_by("document", "number").values_list(*fields)[:CANDIDATES]
    seen, ranked = Counter[int](), []
    plainest = sorted(rows, key=lambda row: (_clutter(row), row[0]))
    for place, row in enumerate(plainest):
        ranked.append((seen[row[0]], place, row[1]))
        seen[row[0]] += 1
    return [pk for *_, pk in sorted(ranked)[:EXAMPLES_KEPT]]


def _clutter(row: tuple[Any, ...]) -> int:
    return int(row[2].count("|")) + sum(map(bool, row[3:]))
