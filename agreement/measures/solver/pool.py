"""The linear relaxation of a crowd's alignment, over a changing pool of groups.

It is so degenerate that the simplex method's prices leap about. Proximal steps move them gently instead.
Nothing here has to converge for a bound to be valid: `prove` charges for whatever the prices get wrong.
"""

from typing import NamedTuple

import numpy as np

from .compiling import compiled
from .pricing import Options, cheapest, descend
from .problems import Graph

_UNLINKED = 4.0  # a weight that no useful group can bear
_FINE = 1.0  # for breaking a decision; a fine relaxes the ban, so bounds hold whatever its size
_GROUPS_PER_OPTION = 6
_SEARCHES_PER_SPAN = 0.35

Decision = tuple[int, int, bool]  # two options, and whether they must share a group or must not


class State(NamedTuple):
    prices: np.ndarray
    groups: np.ndarray
    shares: np.ndarray


class Pool:
    """A group is a row of options, one from each block. The shares of a span's groups should sum to 1."""

    def __init__(self, graph: Graph, leader: np.ndarray) -> None:
        self.options, self.option = _options(graph)
        self.unfined, self.nothing = self.options.weight.copy(), self.options.begins[:-1]
        self.random = np.random.RandomState(0)
        self.steps, self.fines = self.unfined.size, 0.0
        self.groups = self._rows(leader)
        self.costs = _costs(self.options, self.groups)
        self.shares, self.prices = np.ones(len(self.groups)), np.zeros(len(self.unfined))
        for row in self.groups:
            members = row[row != self.nothing]
            self.prices[members] = self.unfined[np.ix_(members, members)].sum(axis=1) / 2
            self.prices[members[0]] += 1

    def state(self) -> State:
        used = self.shares > 0
        return State(self.prices.copy(), self.groups[used], self.shares[used])

    def resume(self, state: State, decisions: tuple[Decision, ...]) -> None:
        """Go back to a state, under decisions of which the last is new. Keeping a pair together earns back
        a fine that every alignment is charged."""
        weight, known = self.options.weight, self.groups
        weight[:] = self.unfined
        for u, v, together in decisions:
            weight[u, v] = weight[v, u] = weight[u, v] + (-_FINE if together else _FINE)
        self.fines = _FINE * sum(together for _, _, together in decisions)
        self.prices, self.groups, self.shares = state.prices.copy(), state.groups, state.shares.copy()
        if decisions and decisions[-1][2]:
            self.prices[list(decisions[-1][:2])] -= _FINE / 2
        self.costs = _costs(self.options, self.groups)
        self._add(np.concatenate([known, self._rows(np.arange(len(self.option)))]))
        self.steps += weight.size

    def totals(self) -> tuple[float, float]:
        """The sum of the prices and the cost of the shares, which meet at the relaxation's optimum."""
        return float(self.prices.sum()) + self.fines, float((self.costs * self.shares).sum()) + self.fines

    def settle(self, stride: float, sweeps: int) -> float:
        """Move prices and shares towards the optimum. Returns how far from 1 a span's shares still are."""
        lacking, steps = _proximal(
            self.groups, self.nothing, self.costs, self.shares, self.prices, stride, sweeps
        )
        self.steps += steps
        return float(np.abs(lacking).max())

    def explore(self) -> float:
        """Search near the groups in use for some that undercut their prices. Returns the deepest undercut."""
        used = np.flatnonzero(self.shares >= min(self.shares.max(), 1e-9))
        searches = 10 + int(_SEARCHES_PER_SPAN * len(self.option))
        rows = self.groups[used[self.random.randint(len(used), size=searches)]]
        # Of a few random spans, each row is made to take the one that it minds least.
        tried = self.option[self.random.randint(len(self.option), size=(searches, 3))]
        pull = self.options.weight[tried[:, :, None], rows[:, None, :]].sum(axis=2) - self.prices[tried]
        forced, reduced = tried[np.arange(searches), pull.argmin(axis=1)], np.empty(searches)
        self.steps += descend(self.options, self.prices, rows, forced, reduced) + 15 * rows.size
        self._add(rows[reduced < -1e-10])
        return max(0.0, -float(self._reduced().min()))

    def prove(self, allowed: int) -> float:
        """Any alignment pays every price, and each span leads at most one group that costs less than that."""
        rows, floors = np.tile(self.nothing, (len(self.prices), 1)), np.zeros(len(self.prices))
        self.steps += cheapest(self.options, self.prices, allowed, rows, floors)
        self._add(rows[(rows != self.nothing).any(axis=1)])
        return float(self.prices.sum() + floors.sum()) + self.fines

    def undecided(self) -> tuple[int, int] | None:
        """A pair of spans that shares a group only in part. Deciding one of great weight settles most."""
        together = np.zeros_like(self.unfined)
        for group in np.flatnonzero(self.shares > 0):
            members = self.groups[group][self.groups[group] != self.nothing]
            together[np.ix_(members, members)] += self.shares[group]
            self.steps += 20_000
        self.steps += 10 * together.size
        doubt = np.triu(np.minimum(together, 1 - together), 1)
        merit = doubt * (doubt > 0.02) * (0.003 + np.abs(self.unfined))
        u, v = divmod(int(merit.argmax()), len(merit))
        return (u, v) if merit[u, v] else None

    def rounded(self) -> np.ndarray:
        """A group's number for each span, taking the largest shares first; -1 for the spans left over."""
        group = np.full(len(self.prices), -1)
        largest = np.argsort(-self.shares, kind="stable")[: len(self.option)]
        for number, row in enumerate(self.groups[largest[self.shares[largest] > 0.05]]):
            members = row[row != self.nothing]
            free = members[group[members] < 0]
            if len(free) > 0.6 * len(members):
                group[free] = number
        return group[self.option]

    def add_alignment(self, leader: np.ndarray) -> None:
        self._add(self._rows(leader))

    def _rows(self, leader: np.ndarray) -> np.ndarray:
        heads, group = np.unique(leader, return_inverse=True)
        rows = np.tile(self.nothing, (len(heads), 1))
        rows[group, self.options.block[self.option]] = self.option
        return rows

    def _reduced(self) -> np.ndarray:
        return self.costs - self.prices[self.groups].sum(axis=1)

    def _add(self, rows: np.ndarray) -> None:
        """Add the groups that are new. A full pool drops the unused ones that exceed their prices most."""
        groups = np.concatenate([self.groups, rows])
        _, firsts = np.unique(groups.view(f"V{groups.strides[0]}").ravel(), return_index=True)
        new = groups[np.sort(firsts[firsts >= len(self.groups)])]
        self.groups = np.concatenate([self.groups, new])
        self.costs = np.concatenate([self.costs, _costs(self.options, new)])
        self.shares = np.concatenate([self.shares, np.zeros(len(new))])
        self.steps += 10 * groups.size + new.size * len(self.nothing) // 4 + 200_000
        if len(self.groups) > (room := _GROUPS_PER_OPTION * len(self.prices)):
            slack = np.where(self.shares > 0, -np.inf, self._reduced())
            kept = np.sort(np.argsort(slack, kind="stable")[: 2 * room // 3])
            self.groups, self.costs, self.shares = self.groups[kept], self.costs[kept], self.shares[kept]


def _options(graph: Graph) -> tuple[Options, np.ndarray]:
    """The graph as a full table with the busiest annotator first, and each span's place in it."""
    counts = np.bincount(graph.owner)
    busiest_first = np.argsort(-counts, kind="stable")
    rank = np.argsort(busiest_first)[graph.owner]
    option = np.argsort(np.argsort(rank, kind="stable")) + rank + 1
    begins = np.concatenate([[0], np.cumsum(counts[busiest_first] + 1)])
    weight = np.zeros((begins[-1], begins[-1]))
    weight[np.ix_(option, option)] = _UNLINKED * (rank[:, None] != rank)
    weight[option[graph.sources()], option[graph.neighbour]] = graph.weight
    return Options(begins, np.repeat(np.arange(len(counts)), np.diff(begins)), weight), option


@compiled
def _costs(options: Options, rows: np.ndarray) -> np.ndarray:
    costs = np.empty(len(rows))
    for row in range(len(rows)):
        costs[row] = 1.0
        for a in range(rows.shape[1]):
            if rows[row, a] != options.begins[a]:
                for b in range(a):
                    costs[row] += options.weight[rows[row, a], rows[row, b]]
    return costs


@compiled
def _proximal(
    groups: np.ndarray,
    nothing: np.ndarray,
    costs: np.ndarray,
    shares: np.ndarray,
    prices: np.ndarray,
    stride: float,
    sweeps: int,
) -> tuple[np.ndarray, int]:
    """The method of multipliers, by coordinate descent on the shares. Returns what each span's shares lack
    of 1, and the steps taken."""
    first, members = np.empty(len(groups) + 1, np.int64), np.empty(groups.size, np.uint32)
    lacking = np.ones(len(prices))
    first[0] = at = 0
    for b in range(len(nothing)):
        lacking[nothing[b]] = 0.0
    for g in range(len(groups)):
        for b in range(len(nothing)):
            if groups[g, b] != nothing[b]:
                members[at], at = groups[g, b], at + 1
                lacking[groups[g, b]] -= shares[g]
        first[g + 1] = at
    steps = 2 * groups.size
    for sweep in range(sweeps):
        outer = sweep % 5 == 0  # the four sweeps between visit only the groups in use
        for u in range(len(prices) if outer else 0):
            prices[u] += stride * lacking[u]
        for g in range(len(groups)):
            if outer or shares[g] > 0:
                excess = -costs[g]
                for at in range(first[g], first[g + 1]):
                    excess += prices[members[at]]
                change = max(-shares[g], excess / (stride * (first[g + 1] - first[g])))
                if change:
                    shares[g] += change
                    for at in range(first[g], first[g + 1]):
                        prices[members[at]] -= stride * change
                        lacking[members[at]] -= change
                steps += 10 + 2 * (first[g + 1] - first[g])
    return lacking, steps
