"""Aligns a component of many annotators by branch and price.

Each node of the search relaxes its alignments over a `Pool` of groups, whose prices prove a bound. Where
that leaves a gap, two spans that share a group only in part are put together in one branch, apart in the
other (Ryan and Foster 1981).
"""

from heapq import heappop, heappush
from itertools import count
from math import fsum
from typing import NamedTuple

import numpy as np

from .compiling import compiled
from .pool import COUNT, SETTLED, STEPS, Pool, add, relax, rounded
from .pricing import cheapest
from .problems import TOLERANCE, Graph
from .search import completer

UNLINKED = 4.0  # a weight that no useful group can bear
_FINE = 1.0  # for breaking a decision; a fine relaxes the ban, so bounds hold whatever its size
_RESERVE = 0.25  # the share of the steps that is kept for the last proof
_FIRST_STRIDE = 0.02
_FIRST_SWEEPS, _MOST_SWEEPS = 3, 20  # few are quick, but can leave the prices going round in circles
_GROUPS_PER_SPAN = 3
_GROUPS_PER_PROOF = 30

Decision = tuple[int, int, bool]  # two spans, and whether they must share a group or must not


class _State(NamedTuple):
    prices: np.ndarray
    rows: np.ndarray
    shares: np.ndarray


class _Node(NamedTuple):
    bound: float
    number: int
    decisions: tuple[Decision, ...]
    state: _State | None  # where its parent left off


class Crowd:
    """Improves an alignment for about `allowed` steps, or until it is proven best.

    It starts from a group's number, or -1, for each span. With `slack`, a bound that is within that share of
    the cost is enough.
    """

    def __init__(self, graph: Graph, group: np.ndarray, allowed: int, slack: float = 0.0) -> None:
        self.graph, self.allowed, self.slack, self._complete = graph, allowed, slack, completer(graph)
        self.cost, steps = self._complete(group)
        self.weight, self.relief = _table(graph)
        self.owners, room = int(graph.owner.max()) + 1, 50 + _GROUPS_PER_SPAN * len(group)
        self.leader, rows, prices = _priced(self.weight, group, self.owners)
        self.bound = self.fines = 0.0
        self.pool = Pool(
            self.weight.copy(),
            graph.owner.astype(np.uint32),
            prices,
            members=np.zeros((room, self.owners), np.uint32),
            sizes=np.zeros(room, np.int64),
            keys=np.zeros(room, np.int64),
            costs=np.zeros(room),
            shares=np.zeros(room),
            counters=np.array([0, self.weight.size + 5 * steps, 0], np.int64),
        )
        add(self.pool, rows, np.ones(len(rows)))

    @property
    def steps(self) -> int:
        return int(self.pool.counters[STEPS])

    def solve(self) -> None:
        waiting, numbers, closed = [_Node(self.bound, 0, (), None)], count(1), np.inf
        while waiting and waiting[0].bound < self._goal() and not self._nearly_spent():
            node = heappop(waiting)
            bound, pair = self._relax(node)
            if pair is None:
                closed = min(closed, bound)
                continue
            state = self._state()
            for together in True, False:
                heappush(waiting, _Node(bound, next(numbers), (*node.decisions, (*pair, together)), state))
        self.bound = min(self.cost, closed, *(node.bound for node in waiting))

    def _goal(self) -> float:
        return self.cost * (1 - self.slack) - TOLERANCE

    def _nearly_spent(self) -> bool:
        return self.steps >= int(self.allowed * (1 - _RESERVE))

    def _relax(self, node: _Node) -> tuple[float, tuple[int, int] | None]:
        """A bound on the node's alignments, and the pair to decide next if the search should go on."""
        bound, stride, limit = node.bound, _FIRST_STRIDE, int(self.allowed * (1 - _RESERVE))
        if node.state:
            self._resume(node.state, node.decisions)
        sweeps = _FIRST_SWEEPS
        while True:
            stride, paid, doubt, settled = relax(self.pool, stride, sweeps, self._goal() - self.fines, limit)
            sweeps = min(sweeps + 1, _MOST_SWEEPS)
            paid += self.fines
            if paid - doubt <= self._goal() and self._round():
                settled = False
            last = self._nearly_spent()
            if last or settled or paid - doubt > self._goal():
                bound = max(bound, self._prove(last))
                if last or bound >= self._goal() or self._nearly_spent():
                    return bound, None
                if settled and paid - bound < SETTLED * (self.cost - paid) and (pair := self._undecided()):
                    return bound, pair

    def _prove(self, last: bool) -> float:
        """Any alignment pays every price, less what its groups undercut them. A better one has few groups."""
        pool, rows = self.pool, np.empty((_GROUPS_PER_PROOF, self.owners), np.int64)
        paid, groups = fsum(pool.prices.tolist()) + self.fines, int(self.cost + self.relief + TOLERANCE)
        enough = min(0.0, (self._goal() + TOLERANCE / 2 - paid) / groups)
        allowed = max(self.allowed - self.steps, int(self.allowed * _RESERVE))
        floor, found, steps = cheapest(
            pool.weight, pool.owner, pool.prices, enough, allowed, 30 if last else 8, rows
        )
        pool.counters[STEPS] += steps + 50_000
        add(pool, rows[:found], np.zeros(found))
        return paid + groups * floor

    def _round(self) -> bool:
        """Make an alignment from the shares, and say whether it is the best so far."""
        cost, steps = self._complete(group := rounded(self.pool))
        self.pool.counters[STEPS] += 5 * steps + 100_000
        if cost >= self.cost - 1e-10:
            return False
        self.leader, rows, _ = _priced(self.weight, group, self.owners)
        add(self.pool, rows, np.zeros(len(rows)))
        self.cost = cost
        return True

    def _undecided(self) -> tuple[int, int] | None:
        """A pair of spans that shares a group only in part. Deciding one of great weight settles most."""
        pool, together, used = self.pool, np.zeros_like(self.weight), self._used()
        for group in used:
            members = pool.members[group, : pool.sizes[group]]
            together[members[:, None], members] += pool.shares[group]
        pool.counters[STEPS] += 10_000 * len(used) + 10 * together.size
        doubt = np.triu(np.minimum(together, 1 - together), 1)
        merit = doubt * (doubt > 0.02) * (0.003 + np.abs(self.weight))
        u, v = divmod(int(merit.argmax()), len(merit))
        return (u, v) if merit[u, v] else None

    def _used(self) -> np.ndarray:
        return np.flatnonzero(self.pool.shares[: self.pool.counters[COUNT]] > 0)

    def _rows(self, groups: np.ndarray) -> np.ndarray:
        is_member = np.arange(self.owners) < self.pool.sizes[groups, None]
        return np.where(is_member, self.pool.members[groups].astype(np.int64), -1)

    def _state(self) -> _State:
        used = self._used()
        return _State(self.pool.prices.copy(), self._rows(used), self.pool.shares[used])

    def _resume(self, state: _State, decisions: tuple[Decision, ...]) -> None:
        """Go back to a state, under decisions of which the last is new. Keeping a pair together earns back
        a fine that every alignment is charged."""
        pool, known = self.pool, self._rows(np.arange(self.pool.counters[COUNT]))
        pool.weight[:], pool.prices[:], pool.counters[COUNT] = self.weight, state.prices, 0
        for u, v, together in decisions:
            pool.weight[u, v] = pool.weight[v, u] = pool.weight[u, v] + (-_FINE if together else _FINE)
        self.fines = _FINE * sum(together for _, _, together in decisions)
        if decisions[-1][2]:
            pool.prices[list(decisions[-1][:2])] -= _FINE / 2
        add(pool, state.rows, state.shares)
        add(pool, known, np.zeros(len(known)))
        pool.counters[STEPS] += self.weight.size + 100_000


@compiled
def _table(graph: Graph) -> tuple[np.ndarray, float]:
    """The weights between all spans, and the most by which they bring a cost below its number of groups."""
    first, neighbour, weights, owner = graph
    weight, lowest, relief = np.empty((len(owner), len(owner))), np.zeros(len(owner)), 0.0
    for u in range(len(owner)):
        for v in range(len(owner)):
            weight[u, v] = 0.0 if owner[u] == owner[v] else UNLINKED
        for entry in range(first[u], first[u + 1]):
            v = neighbour[entry]
            weight[u, v], lowest[owner[v]] = weights[entry], min(lowest[owner[v]], weights[entry])
        for other in range(len(owner)):
            relief -= lowest[other] / 2
            lowest[other] = 0.0
    return weight, relief


@compiled
def _priced(weight: np.ndarray, group: np.ndarray, owners: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each span's leader, the numbered groups as rows, and prices that share out each group's cost."""
    spans, count = len(group), 0
    leader, rows, prices = np.full(spans, -1), np.full((spans, owners), -1), np.zeros(spans)
    for head in range(spans):
        if leader[head] < 0:
            size, pairs = 0, 0.0
            for span in range(head, spans):
                if group[span] == group[head]:
                    leader[span], rows[count, size], size = head, span, size + 1
            for u in rows[count, :size]:
                for v in rows[count, :size]:
                    prices[u] += weight[u, v]
                    pairs += weight[u, v] / 2
            for u in rows[count, :size]:
                prices[u] += (1 - pairs) / size
            count += 1
    return leader, rows[:count], prices
