"""Aligns a component of many annotators by branch and price.

Each node of the search relaxes its alignments over a `Pool` of groups, whose prices prove a bound. Where
that leaves a gap, two spans that share a group only in part are put together in one branch, apart in the
other (Ryan and Foster 1981).
"""

from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from .graph import group_costs
from .pool import Decision, Pool, State
from .problems import TOLERANCE, Graph
from .search import complete

_RESERVE = 0.25  # the share of the steps that is kept for the last proof
_FIRST_STRIDE, _LEAST_STRIDE, _MOST_STRIDE = 0.02, 1e-6, 0.05
_SWEEPS = 40
_SETTLED = 0.3  # a node branches once its relaxation is known to within this share of its gap


class _Node(NamedTuple):
    bound: float
    number: int
    decisions: tuple[Decision, ...]
    state: State  # where its parent left off


class Crowd:
    """Starts from an alignment and a bound, and improves both for about `allowed` steps."""

    def __init__(self, graph: Graph, leader: np.ndarray, bound: float, allowed: int) -> None:
        self.graph, self.leader, self.bound, self.allowed = graph, leader, bound, allowed
        self.cost = float(group_costs(graph, leader).sum())
        self.pool = Pool(graph, leader)

    @property
    def effort(self) -> int:
        return self.pool.steps // 1000

    def solve(self) -> None:
        waiting, numbers = [_Node(self.bound, 0, (), self.pool.state())], count(1)
        while waiting and waiting[0].bound < self.cost - TOLERANCE and not self._nearly_spent():
            node = heappop(waiting)
            bound, pair = self._relax(node)
            if bound < self.cost - TOLERANCE:
                for added in [((*pair, True),), ((*pair, False),)] if pair else [()]:
                    heappush(waiting, _Node(bound, next(numbers), node.decisions + added, self.pool.state()))
        self.bound = min(self.cost, waiting[0].bound) if waiting else self.cost

    def _nearly_spent(self) -> bool:
        return self.pool.steps >= self.allowed * (1 - _RESERVE)

    def _relax(self, node: _Node) -> tuple[float, tuple[int, int] | None]:
        """A bound on the node's alignments, and the pair to decide next if the search should go on."""
        pool, bound, stride = self.pool, node.bound, _FIRST_STRIDE
        pool.resume(node.state, node.decisions)
        for turn in count(1):
            lacking, undercut = pool.settle(stride, _SWEEPS), pool.explore()
            # A long stride moves the prices faster, and a short one the shares.
            if lacking * stride > 0.3 * undercut:
                stride = min(stride * 1.5, _MOST_STRIDE)
            elif lacking * stride < 0.02 * undercut:
                stride = max(stride / 1.5, _LEAST_STRIDE)
            paid, spent = pool.totals()
            doubt, gap = undercut * pool.shares.sum(), self.cost - max(paid, spent)
            settled = lacking < 0.02 and doubt + abs(spent - paid) < _SETTLED * gap
            last = self._nearly_spent()
            if last or settled or turn % 10 == 0:
                self._round()
            if last:
                pool.settle(stride / 10, 5 * _SWEEPS)
            if last or settled or paid - doubt > self.cost - TOLERANCE:
                bound = max(bound, pool.prove(int(self.allowed * _RESERVE)))
                if last or bound >= self.cost - TOLERANCE:
                    break
                if settled and paid - bound < _SETTLED * gap and (pair := pool.undecided()):
                    return bound, pair
        return bound, None

    def _round(self) -> None:
        leader, cost, steps = complete(self.graph, self.pool.rounded())
        self.pool.steps += 5 * steps + 1_000_000
        if cost < self.cost - 1e-10:
            self.leader, self.cost = leader, cost
            self.pool.add_alignment(leader)
