"""The best alignment of one document's spans."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, TypedDict

import numpy as np

from agreement.measures.inputs import DEFAULTS, Document, Settings, Span, Submission
from agreement.measures.interrupts import plain_interrupts
from agreement.measures.solver.problems import Solution
from agreement.measures.spans.units import Packed, pack


class Group(TypedDict):
    """A unitary alignment. Each span is [its annotator, its index among that annotator's spans]."""

    disorder: float
    spans: list[list[Any]]


class Alignment(TypedDict):
    groups: list[Group]
    cost: float
    bound: float  # no alignment costs less
    disorder: float | None  # the cost for each span of an average annotator; None without spans
    exact: bool


@plain_interrupts()
def best_alignment(
    spans_by_annotator: Mapping[str, Sequence[Span]] | Sequence[Sequence[Span]], settings: Settings = DEFAULTS
) -> Alignment:
    """Group the spans of two or more annotators so that the disorder is smallest.

    The groups, in the order of the text, refer to annotators by their key in a mapping or their index in a
    sequence. Of an annotator's identical spans only the first appears.

    >>> best_alignment({"Ada": [Span(0, 4, "Person")], "Tom": [Span(0, 4, "Place")]})["groups"]
    [{'disorder': 1.0, 'spans': [['Ada', 0], ['Tom', 0]]}]
    """
    from agreement.measures.solver.solve import solve

    named: dict[Any, Sequence[Span]] = dict(
        spans_by_annotator.items()
        if isinstance(spans_by_annotator, Mapping)
        else enumerate(spans_by_annotator)
    )
    if len(named) < 2:
        raise ValueError("An alignment needs two or more annotators. Include those who marked nothing.")
    if settings.position != "characters":
        raise ValueError("Positions in tokens need the text. Use measure(), whose result has the alignments.")
    Document("to align", "", [Submission(name, spans) for name, spans in named.items()]).check()
    packed = pack([list(named.values())], settings)
    solution = solve(packed.problems, packed.dissimilarity)
    (groups,) = read_groups(packed, solution)
    names = list(named)
    for group in groups:
        group["spans"] = [[names[submission], span] for submission, span in group["spans"]]
    cost, bound, spans = float(solution.cost[0]), float(solution.bound[0]), len(packed.origins)
    disorder = cost * len(named) / spans if spans else None
    return Alignment(groups=groups, cost=cost, bound=bound, disorder=disorder, exact=bound == cost)


def read_groups(packed: Packed, solution: Solution) -> list[list[Group]]:
    """Each problem's groups, in the order of the text."""
    offsets, _, start, end, _, _ = packed.problems
    problem = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    in_text = solution.leader[np.lexsort((end, start, problem))]
    # A group comes where its first span does.
    leaders = in_text[np.sort(np.unique(in_text, return_index=True)[1])]
    group = np.empty(len(problem), np.int64)
    group[leaders] = np.arange(len(leaders))
    members = packed.origins[np.lexsort((packed.origins[:, 0], group[solution.leader]))].tolist()
    bounds = pairwise([0, *np.cumsum(np.bincount(solution.leader)[leaders]).tolist()])
    groups: list[Group] = [
        {"disorder": disorder, "spans": members[low:high]}
        for disorder, (low, high) in zip(solution.disorder[leaders].tolist(), bounds, strict=True)
    ]
    first = np.searchsorted(problem[leaders], np.arange(len(offsets)))
    return [groups[low:high] for low, high in pairwise(first.tolist())]
