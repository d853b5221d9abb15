"""Solves a wide component through its linear relaxation, generating groups from the spans' prices.

The relaxation is nearly always integral. Where it is not, its prices rule out all but a few groups, and the
integer program chooses among those.
"""

import highspy
import numpy as np

from .candidates import list_groups
from .graph import group_costs
from .problems import TOLERANCE, Budget, Candidates, Graph

_PRICE_TOLERANCE = 1e-9
_ROOM = 500_000
_GROUPS_PER_SPAN = 50
_STEPS_PER_SPAN = 10_000


class Relaxation:
    """Starts from an alignment and a bound, and improves both for as long as the budget lasts."""

    def __init__(self, graph: Graph, leader: np.ndarray, bound: float, budget: Budget) -> None:
        self.graph, self.budget, self.spans = graph, budget, len(leader)
        self.leader, self.bound = leader, bound
        costs = group_costs(graph, leader)
        self.cost = float(costs.sum())
        self.steps, self.iterations = budget.pricing_steps, budget.simplex_iterations
        self.groups: dict[tuple[int, ...], float] = {}
        self.model = highspy.Highs()
        self.model.setOptionValue("output_flag", False)
        self.model.setOptionValue("presolve", "off")
        self.model.setOptionValue("dual_feasibility_tolerance", _PRICE_TOLERANCE)
        ones, none = np.ones(self.spans), np.empty(0, np.int32)
        self.model.addRows(self.spans, ones, ones, 0, none, none, np.empty(0))
        members: dict[int, list[int]] = {}
        for span, head in enumerate(leader.tolist()):
            members.setdefault(head, []).append(span)
        self.start = {tuple(own): float(costs[head]) for head, own in members.items()}
        self.singles: dict[tuple[int, ...], float] = {(span,): 1.0 for span in range(self.spans)}
        self._add(self.singles | self.start)

    @property
    def effort(self) -> int:
        pricing = self.budget.pricing_steps - self.steps
        return pricing // 300 + 30 * (self.budget.simplex_iterations - self.iterations) + 5 * len(self.groups)

    def solve(self) -> None:
        self._add_all_if_few()
        for _ in range(self.budget.pricing_rounds):
            if (prices := self._prices()) is None or (found := self._list(prices, 0, improving=True)) is None:
                return
            floor = self._floor(prices, found)
            self.bound = max(self.bound, floor)
            if self._proven():
                return
            if not self._add(_by_members(found)):
                self._close_gap(prices, floor)
                return

    def _add_all_if_few(self) -> None:
        """One relaxation over every group is quicker than many rounds, unless spans are in very many."""
        steps = min(self.steps, _STEPS_PER_SPAN * self.spans)
        room = min(_ROOM, _GROUPS_PER_SPAN * self.spans)
        found, _ = list_groups(self.graph, np.array([0, self.spans]), np.array([steps]), room=room)
        self._add(_by_members(found))

    def _proven(self) -> bool:
        return self.cost - self.bound <= TOLERANCE

    def _add(self, groups: dict[tuple[int, ...], float]) -> bool:
        new = {members: cost for members, cost in groups.items() if members not in self.groups}
        if new:
            self.groups.update(new)
            first = np.cumsum([0, *map(len, new)], dtype=np.int32)
            rows = np.array([span for members in new for span in members], np.int32)
            costs, lower, upper = np.array(list(new.values())), np.zeros(len(new)), np.full(len(new), np.inf)
            self.model.addCols(len(new), costs, lower, upper, len(rows), first[:-1], rows, np.ones(len(rows)))
        return bool(new)

    def _prices(self) -> np.ndarray | None:
        """Solve the relaxation over the groups known so far, and keep its solution if that is whole."""
        self.model.setOptionValue("simplex_iteration_limit", max(0, self.iterations))
        self.model.run()
        self.iterations -= self.model.getInfo().simplex_iteration_count
        if self.model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        solution = self.model.getSolution()
        values = np.array(solution.col_value)
        if np.abs(values - values.round()).max() < 1e-6:
            leader, known = np.arange(self.spans), list(self.groups)
            for index in np.flatnonzero(values > 0.5):
                leader[list(known[index])] = known[index][0]
            self._consider(leader)
        return np.minimum(solution.row_dual, 1.0)

    def _list(self, prices: np.ndarray, threshold: float, *, improving: bool = False) -> Candidates | None:
        allowed = min(self.steps, self.budget.steps_per_pricing)
        found, left = list_groups(
            self.graph,
            np.array([0, self.spans]),
            np.array([allowed]),
            room=_ROOM if improving else self.budget.program_groups,
            prices=prices,
            threshold=threshold,
            improving=improving,
        )
        self.steps -= allowed - max(0, int(left[0]))
        return found if left[0] >= 0 else None

    def _floor(self, prices: np.ndarray, found: Candidates) -> float:
        """Any alignment pays every price, and each span leads at most one group that costs less than that."""
        cheapest = np.zeros(self.spans)
        if len(found.cost):
            reduced = found.cost - np.add.reduceat(prices[found.members], found.first[:-1])
            np.minimum.at(cheapest, found.members[found.first[:-1]], reduced)
        return float(prices.sum() + cheapest.sum())

    def _consider(self, leader: np.ndarray | None) -> None:
        if leader is not None and (cost := float(group_costs(self.graph, leader).sum())) < self.cost - 1e-10:
            self.leader, self.cost = leader, cost

    def _close_gap(self, prices: np.ndarray, floor: float) -> None:
        """An alignment within a margin of `floor` has no group that exceeds its prices by that margin."""
        from .program import solve_program

        margin = min(self.cost - floor, 0.02)
        while not self._proven() and (found := self._list(prices, margin + TOLERANCE)) is not None:
            groups = self.singles | self.start | _by_members(found)
            leader, optimal = solve_program(groups, self.spans, self.budget.program_nodes)
            self.iterations -= 300 + len(groups)
            self._consider(leader)
            if not optimal:
                return
            self.bound = max(self.bound, min(self.cost, floor + margin))
            margin = min(self.cost - floor, 4 * margin)


def _by_members(found: Candidates) -> dict[tuple[int, ...], float]:
    first, members = found.first.tolist(), found.members.tolist()
    return {
        tuple(sorted(members[low:high])): cost
        for low, high, cost in zip(first, first[1:], found.cost.tolist(), strict=False)
    }
