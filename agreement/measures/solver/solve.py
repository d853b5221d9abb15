"""Takes each component to the cheapest method that solves it: the sweep, matching, or a relaxation."""

from collections.abc import Callable

import numpy as np

from .bounds import counting_bound, pairwise_bound
from .candidates import list_groups
from .graph import group_costs, link
from .problems import BUDGET, TOLERANCE, Budget, Dissimilarity, Graph, Problems, Solution, batches
from .search import search
from .small_teams import solve_small_teams
from .sweep import sweep

_PAIRS_AT_ONCE = 4_000_000
_GROUPS_AT_ONCE = 1_000_000
_GROUPS_PER_SPAN = 50
_FEW = 6  # annotators, for whom the simplex method is quickest, even from a poor start
# Groups are not listed in a component that has more annotators than this, and more links for each span too.
_TOO_MANY_TO_LIST = 14
_PANEL_ANNOTATORS = 20  # with more, panels of them give a far better bound than pairs do
_NEAR_ENOUGH = 0.98  # panels would not improve on a bound that is this share of the cost


def solve(
    problems: Problems,
    dissimilarity: Dissimilarity,
    budget: Budget = BUDGET,
    pulse: Callable[[], None] = lambda: None,
) -> Solution:
    """The best alignment of each of one or more problems, whose results do not depend on one another."""
    found, unsolved = solve_small_teams(problems, dissimilarity, budget)
    if not len(unsolved):
        return found
    sizes = np.diff(problems.offsets)[unsolved]
    for part in batches(np.minimum(sizes * sizes, budget.pairs) + sizes, _PAIRS_AT_ONCE):
        own = unsolved[part]
        spans, offsets = problems.spans_of(own), np.append(0, np.cumsum(sizes[part]))
        batch = Problems(offsets, problems.annotators[own], *(field[spans] for field in problems[2:]))
        solved = _solve_batch(batch, dissimilarity, budget, pulse)
        found.leader[spans], found.disorder[spans] = spans[solved.leader], solved.disorder
        found.cost[own], found.bound[own], found.effort[own] = solved.cost, solved.bound, solved.effort
    return found


def _solve_batch(
    problems: Problems, dissimilarity: Dissimilarity, budget: Budget, pulse: Callable[[], None]
) -> Solution:
    graph, origin, components, incomplete = link(problems, dissimilarity, budget)
    count, sizes = len(problems.annotators), np.diff(problems.offsets)
    problem_of_span = np.repeat(np.arange(count), sizes)
    problem_of = problem_of_span[components[:-1]]
    leader = np.arange(len(origin))
    allowed = np.diff(components) * budget.sweep_steps_per_span
    allowed[_is_crowded(graph, components)] = -1
    left = _sweep_all(graph, components, allowed, leader)
    effort = 1.0 + sizes + np.bincount(problem_of, (allowed - left) // 200, count)
    gap, used = np.zeros((2, count))
    hurried = budget._replace(search_steps=0, crowd_spans=0, priced_annotators=0)
    for component in np.flatnonzero(left < 0):
        low, high, problem = components[component], components[component + 1], problem_of[component]
        pulse()
        limits = budget if used[problem] < budget.effort else hurried
        own, unproven, spent = _solve_wide(graph.part(low, high), limits, prove=not incomplete[problem])
        leader[low:high] = own + low
        gap[problem] += unproven
        used[problem] += spent
    costs = group_costs(graph, leader)
    cost = np.bincount(problem_of_span, costs, count).astype(float)
    for problem in np.flatnonzero(incomplete):
        owner = problems.owner[problems.offsets[problem] : problems.offsets[problem + 1]]
        gap[problem] = cost[problem] - counting_bound(owner, problems.annotators[problem])
    leaders, disorders = np.empty_like(leader), np.empty_like(costs)
    leaders[origin], disorders[origin] = origin[leader], costs
    return Solution(leaders, disorders, cost, np.where(gap > TOLERANCE, cost - gap, cost), effort + used)


def _sweep_all(graph: Graph, components: np.ndarray, allowed: np.ndarray, leader: np.ndarray) -> np.ndarray:
    """Solve what the sweep can. Returns the steps left to each component, negative where it is unsolved."""
    left, done = allowed.copy(), 0
    while (allowed[done:] >= 0).any():
        # A very long component gets more room, which it does not share: others must fare alike in any batch.
        room = max(_GROUPS_AT_ONCE, _GROUPS_PER_SPAN * int(components[done + 1] - components[done]))
        stop = done + 1 if room > _GROUPS_AT_ONCE else len(allowed)
        groups, steps = list_groups(graph, components[done : stop + 1], allowed[done:stop], room=room)
        sweep(components[done:], groups, steps, leader, np.empty(len(leader)))
        left[done : done + len(steps)] = steps
        done += len(steps)
    return left


def _is_crowded(graph: Graph, components: np.ndarray) -> np.ndarray:
    """For each component, whether so many annotators' spans are linked that listing groups is a waste."""
    crowded = np.diff(graph.first[components]) > _TOO_MANY_TO_LIST * np.diff(components)
    for own in np.flatnonzero(crowded):
        owners = np.count_nonzero(np.bincount(graph.owner[components[own] : components[own + 1]]))
        crowded[own] = owners > _TOO_MANY_TO_LIST
    return crowded


def _solve_wide(graph: Graph, budget: Budget, *, prove: bool) -> tuple[np.ndarray, float, int]:
    """Each span's leader, by how much the alignment may exceed the optimum, and the effort spent."""
    owners, spans = int(graph.owner.max()) + 1, len(graph.owner)
    priced = prove and 2 < owners <= budget.priced_annotators
    if prove and _FEW < owners <= budget.crowd_annotators and spans <= budget.crowd_spans:
        leader, cost, bound, effort = _solve_crowd(graph, owners, budget)
    else:
        bound = max(0.0, pairwise_bound(graph)) if prove else 0.0
        # A method that proves its result needs only a fair start.
        searching = 0 if priced and owners <= _FEW else budget.search_steps
        leader, steps = search(graph, searching, bound + TOLERANCE)
        cost, effort = float(group_costs(graph, leader).sum()), 500 + steps // 150
    if priced and cost - bound > TOLERANCE:
        from .relaxation import Relaxation

        relaxation = Relaxation(graph, leader, bound, budget)
        relaxation.solve()
        leader, cost, bound = relaxation.leader, relaxation.cost, relaxation.bound
        effort += relaxation.effort
    return leader, cost - bound if cost - bound > TOLERANCE else 0.0, effort


def _solve_crowd(graph: Graph, owners: int, budget: Budget) -> tuple[np.ndarray, float, float, int]:
    """Each span's leader, the cost, a bound on it, and the effort spent."""
    # These are imported late because most rounds need neither, and each takes time to load or compile.
    from .crowd import Crowd
    from .panels import panels_bound

    unplaced = np.full(len(graph.owner), -1)
    allowed = min(budget.crowd_steps, budget.crowd_steps_per_span * len(unplaced))
    crowd = Crowd(graph, unplaced, allowed * min(owners, budget.patient_annotators) ** 3 // owners**3)
    if crowd.relief > crowd.cost:  # Where nearly all spans attract each other, pairs are often proof enough.
        crowd.bound = max(0.0, pairwise_bound(graph))
    crowd.solve()
    bound, steps = crowd.bound, crowd.steps
    if owners > _PANEL_ANNOTATORS and bound < _NEAR_ENOUGH * crowd.cost:
        by_panels, spent = panels_bound(crowd)
        bound, steps = max(bound, by_panels), steps + spent
    elif owners <= _PANEL_ANNOTATORS and crowd.cost - bound > TOLERANCE:
        bound = max(bound, pairwise_bound(graph))
    return crowd.leader, crowd.cost, bound, 500 + steps // 1000
