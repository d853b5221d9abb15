"""Bounds the cost of a crowd that is too large to prove, by aligning small panels of its annotators.

An alignment of the crowd is one of each panel too, with no more groups. If every pair of annotators meets in
some panels, which share its weights out among them, the crowd costs at least the mean of the panels' optima.
"""

import numpy as np

from .crowd import UNLINKED, Crowd
from .problems import Graph

_ORDERS = (3, 5, 7, 11, 13, 17)
_MOST_ANNOTATORS, _MOST_SPANS = 20, 170  # in the average panel
_STEPS_PER_PAIR = 3000


def panels_bound(crowd: Crowd) -> tuple[float, int]:
    """A bound on the crowd's cost, and the steps taken."""
    owner = crowd.graph.owner
    panels = _panels(np.bincount(owner))
    scale = len(panels) / (panels[:, :, None] & panels[:, None, :]).sum(axis=0)
    # The panels of a larger crowd take longer and say less, so their last few per cent are not worth proving.
    slack, total, steps = min(0.1, max(0.005, (len(owner) / 4000) ** 2)), 0.0, 0
    for panel in panels:
        spans = np.flatnonzero(panel[owner])
        if not len(spans):
            continue
        own, weight = owner[spans], crowd.weight[spans[:, None], spans]
        linked = (weight < UNLINKED) & (own[:, None] != own)
        weight *= scale[own[:, None], own]
        linked &= weight < UNLINKED  # taking a higher weight as this one only lowers the bound
        graph = Graph(
            np.append(0, np.cumsum(linked.sum(axis=1))),
            linked.nonzero()[1].astype(np.int32),
            weight[linked],
            np.unique(own, return_inverse=True)[1],
        )
        start = np.unique(crowd.leader[spans], return_inverse=True)[1]
        small = Crowd(graph, start, 1_000_000 + _STEPS_PER_PAIR * weight.size, slack)
        small.solve()
        total, steps = total + small.bound, steps + small.steps + 30 * weight.size + 300_000
    return total / len(panels), steps


def _panels(counts: np.ndarray) -> np.ndarray:
    """For each panel, which annotators it has. They are the lines of an affine plane, so any two points meet.

    The busiest annotator is in them all, since no alignment has fewer groups than they have spans.
    """
    least = max(len(counts) / _MOST_ANNOTATORS, counts.sum() / _MOST_SPANS)
    order = next((order for order in _ORDERS if order >= least), _ORDERS[-1])
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    x, y = np.divmod(rank % order**2, order)
    directions = [x, *((y + slope * x) % order for slope in range(order))]
    return np.array([line == number for line in directions for number in range(order)]) | (rank == 0)
