"""The arrays that pass between the solver's stages, and the limits on its work."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

TOLERANCE = 1e-7  # a bound this close to a cost proves it optimal
ROUNDING = 1e-12  # what arithmetic leaves of a cost of 0
USELESS = 1 - ROUNDING  # a span that adds this much to a group is as well off alone
POINT = 1e-100  # stands in for a length of 0


class Problems(NamedTuple):
    """Many documents or chance samples, end to end. Each one's spans are sorted by owner."""

    offsets: np.ndarray  # problem p has the spans from offsets[p] to offsets[p + 1]
    annotators: np.ndarray  # for each problem, counting those without a span
    start: np.ndarray
    end: np.ndarray
    category: np.ndarray
    owner: np.ndarray  # the annotator's number within the problem

    def part(self, problems: slice) -> "Problems":
        offsets = self.offsets[problems.start : problems.stop + 1]
        spans = slice(offsets[0], offsets[-1])
        return Problems(
            offsets - offsets[0], self.annotators[problems], *(field[spans] for field in self[2:])
        )

    def spans_of(self, chosen: np.ndarray) -> np.ndarray:
        """The indices of the spans of some problems, whose numbers rise."""
        is_chosen = np.zeros(len(self.annotators), bool)
        is_chosen[chosen] = True
        return np.flatnonzero(np.repeat(is_chosen, np.diff(self.offsets)))


class Dissimilarity(NamedTuple):
    alpha: float
    beta: float
    table: np.ndarray  # distances between the first categories; any later one is at 1 from all others


class Graph(NamedTuple):
    """Links the spans that may share a group. A group costs 1 plus the weights of all its pairs."""

    first: np.ndarray  # span u has the links from first[u] to first[u + 1], sorted by neighbour
    neighbour: np.ndarray
    weight: np.ndarray  # (d - 1) / C
    owner: np.ndarray

    def part(self, low: int, high: int) -> "Graph":
        """A component as a graph of its own, with its owners numbered from 0."""
        links = slice(self.first[low], self.first[high])
        owner = (np.bincount(self.owner[low:high]) > 0).cumsum()[self.owner[low:high]] - 1
        first = self.first[low : high + 1] - self.first[low]
        return Graph(first, self.neighbour[links] - np.int32(low), self.weight[links], owner)

    def sources(self) -> np.ndarray:
        """The span that each link starts from."""
        return np.repeat(np.arange(len(self.owner)), np.diff(self.first))


class Candidates(NamedTuple):
    """Groups of spans. Each starts with its leader: the member that comes first in the graph."""

    first: np.ndarray  # group g has the members from first[g] to first[g + 1]
    members: np.ndarray
    cost: np.ndarray


class Solution(NamedTuple):
    leader: np.ndarray  # for each span, the one that stands for its group
    disorder: np.ndarray  # for each leader, its group's; 0 for other spans
    cost: np.ndarray  # for each problem
    bound: np.ndarray  # equal to the cost where that is proven optimal
    effort: np.ndarray  # counted work, in units of roughly a microsecond


class Budget(NamedTuple):
    """Limits that count steps and never seconds, so that a busy machine gives the same result."""

    pairs: int = 2_000_000  # compared in one problem, beyond `pairs_per_span`
    pairs_per_span: int = 64
    most_pairs: int = 16_000_000  # however many spans there are
    sweep_steps_per_span: int = 20_000
    effort: int = 30_000_000  # on one problem's wide components; any later ones get a single descent
    # The limits from here on are for one component.
    search_steps: int = 20_000_000
    # Branch and price takes a component with at most so many annotators and spans.
    crowd_annotators: int = 300
    crowd_spans: int = 2000
    crowd_steps: int = 3_000_000_000
    crowd_steps_per_span: int = 15_000_000
    patient_annotators: int = 75  # With more annotators, a crowd's steps fall with the cube of their number.
    # The simplex method takes a component with at most so many annotators, and has the limits after that.
    priced_annotators: int = 14
    pricing_steps: int = 1_000_000_000
    steps_per_pricing: int = 150_000_000
    pricing_rounds: int = 200
    simplex_iterations: int = 200_000
    program_groups: int = 20_000
    program_nodes: int = 500


BUDGET = Budget()
SAMPLE_BUDGET = Budget(patient_annotators=40)  # there are many chance samples, and nobody looks at one


def batches(sizes: np.ndarray, limit: float) -> Iterator[slice]:
    """Consecutive items whose sizes sum to at most `limit`; a larger item is a batch of its own."""
    totals = np.cumsum(sizes)
    low = 0
    while low < len(sizes):
        high = max(low + 1, int(np.searchsorted(totals, totals[low] - sizes[low] + limit, side="right")))
        yield slice(low, high)
        low = high
