"""What is kept of one document between the work on it and the pooling."""

from collections.abc import Sequence
from typing import TypedDict

from .disorder import Chance, Disorders
from .subgroups import Rows
from .token_kappa import TokenTallies


class Summary(TypedDict):
    """A document's sufficient statistics: every measure can be pooled from these alone."""

    id: str
    length: float
    annotators: list[str]
    marked: list[int]  # each annotator's number of spans
    spans: dict[str, int]  # by category
    answers: dict[str, list[str | None]]  # by question, each annotator's label
    tokens: list[TokenTallies]  # by stretch; none with fewer than two submissions
    disorders: Disorders | None  # None without spans, too
    subgroups: dict[str, Rows]  # "pairs", in the order of itertools.combinations, and "without"
    matches: list[list[int]]  # for each pair
    shuffle: Chance | None
    corpus: Chance | None  # the only part that depends on other documents


def outline_of(summaries: Sequence[Summary]) -> list[tuple[str, float, int]]:
    return [(summary["id"], summary["length"], len(summary["annotators"])) for summary in summaries]


def disorders_of(summary: Summary) -> Disorders:
    disorders = summary["disorders"]
    assert disorders is not None
    return disorders
