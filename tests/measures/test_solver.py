import os
import shutil
import subprocess
import sys
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from agreement.measures import Settings, Span, best_alignment
from agreement.measures.solver import compiling, crowd, panels, pricing, program, relaxation
from agreement.measures.solver import solve as routing
from agreement.measures.solver.graph import link
from agreement.measures.solver.problems import Budget
from agreement.measures.solver.search import match
from agreement.measures.solver.solve import solve
from agreement.measures.spans.units import pack

from .corpora import read_corpus
from .oracles import (
    brute_force_cost,
    dissimilarity,
    every_group,
    random_settings,
    random_spans,
    unitary_disorder,
)

NO_SWEEP = Budget(sweep_steps_per_span=0, crowd_spans=0)
CROWD_ONLY = Budget(sweep_steps_per_span=0, priced_annotators=0, search_steps=0)
EXACT_ROUTES = {"sweep": Budget(), "matching and relaxation": NO_SWEEP, "branch and price": CROWD_ONLY}
STARVED = {
    "search only": NO_SWEEP._replace(priced_annotators=0, search_steps=0),
    "few pairs": Budget(pairs=0, pairs_per_span=2),
    "few pairs in all": Budget(most_pairs=10),
    "few pairs, no sweep": NO_SWEEP._replace(pairs=0, pairs_per_span=2),
    "one round of prices": NO_SWEEP._replace(pricing_rounds=1),
    "few simplex iterations": NO_SWEEP._replace(simplex_iterations=3),
    "little pricing": NO_SWEEP._replace(pricing_steps=500),
    "no time to branch": CROWD_ONLY._replace(crowd_steps=50_000),
    "no time to prove": CROWD_ONLY._replace(crowd_steps_per_span=200),
    "too many for a crowd": CROWD_ONLY._replace(crowd_annotators=3),
}


@pytest.fixture(autouse=True)
def three_make_a_crowd(monkeypatch):
    """Lets branch and price take cases that are small enough to check."""
    monkeypatch.setattr(routing, "_FEW", 2)


def solved(annotators, settings, budget):
    packed = pack([annotators], settings)
    solution = solve(packed.problems, packed.dissimilarity, budget)
    groups = {}
    for leader, (annotator, index) in zip(solution.leader, packed.origins, strict=True):
        group = groups.setdefault(leader, [None] * len(annotators))
        assert group[annotator] is None
        group[annotator] = annotators[annotator][index]
    assert sum(unitary_disorder(g, settings) for g in groups.values()) == pytest.approx(solution.cost[0])
    return solution.cost[0], solution.bound[0]


@pytest.fixture(scope="module")
def small_cases():
    random, cases = Random(1), []
    for _ in range(200):
        count, most = random.choice([(2, 6), (3, 4), (4, 3), (5, 2), (7, 1)])
        annotators, settings = random_spans(random, annotators=count, most=most), random_settings(random)
        cases.append((annotators, settings, brute_force_cost(annotators, settings)))
    return cases


@pytest.mark.parametrize("route", EXACT_ROUTES)
def test_each_route_proves_the_brute_force_optimum(small_cases, route):
    for annotators, settings, optimum in small_cases:
        cost, bound = solved(annotators, settings, EXACT_ROUTES[route])
        assert bound == cost == pytest.approx(optimum, abs=1e-7)


def test_generating_every_group_from_prices_proves_the_brute_force_optimum(small_cases, monkeypatch):
    monkeypatch.setattr(relaxation, "_GROUPS_PER_SPAN", 0)
    for annotators, settings, optimum in small_cases:
        assert solved(annotators, settings, NO_SWEEP) == pytest.approx((optimum, optimum), abs=1e-7)


@pytest.mark.parametrize("budget", STARVED)
def test_a_starved_solver_brackets_the_optimum(small_cases, budget, monkeypatch):
    monkeypatch.setattr(relaxation, "_GROUPS_PER_SPAN", 0)
    unproven = 0
    for annotators, settings, optimum in small_cases:
        cost, bound = solved(annotators, settings, STARVED[budget])
        assert bound - 1e-7 <= optimum <= cost + 1e-7
        unproven += bound < cost
    assert unproven


def program_cost(annotators, settings):
    groups, spans = every_group(annotators, settings)
    leader, optimal = program.solve_program(groups, spans, nodes=10_000)
    assert optimal
    return sum(groups[tuple(np.flatnonzero(leader == head))] for head in set(leader))


def test_the_program_gives_the_brute_force_optimum(small_cases):
    for annotators, settings, optimum in small_cases[:30]:
        if any(annotators):
            assert program_cost(annotators, settings) == pytest.approx(optimum)


def test_each_route_gives_the_optimum_of_the_unpruned_program():
    random = Random(2)
    for count, most in [(2, 25), (3, 10), (4, 6), (6, 3)] * 4:
        annotators = random_spans(random, annotators=count, most=most, length=60)
        settings = random_settings(random)
        optimum = program_cost(annotators, settings)
        for budget in EXACT_ROUTES.values():
            assert solved(annotators, settings, budget) == pytest.approx((optimum, optimum))


@pytest.mark.parametrize(("count", "most", "length"), [(2, 60, 400), (3, 40, 400), (3, 12, 30), (5, 12, 200)])
def test_the_sweep_gives_the_optimum_of_the_relaxation(count, most, length):
    random = Random(count)
    for _ in range(8):
        annotators = random_spans(random, annotators=count, most=most, length=length)
        settings = random_settings(random)
        assert solved(annotators, settings, Budget()) == pytest.approx(solved(annotators, settings, NO_SWEEP))


def test_the_sweep_holds_many_spans_ahead():
    """Each of the first annotator's spans may take a long one that the sweep reaches only at the end."""
    short = [Span(i, i + 1 + i / 7, str(i % 2)) for i in range(3)]
    long = [Span(i / 3, 40 + i, str(i % 3)) for i in range(25)]
    only_sweep = Budget(sweep_steps_per_span=10**7, search_steps=0, crowd_spans=0, priced_annotators=0)
    for annotators in [short, long], [short, long, [], []]:
        settings = Settings(alpha=0.5)
        optimum = program_cost(annotators, settings)
        assert solved(annotators, settings, only_sweep) == pytest.approx((optimum, optimum))


def test_a_problem_fares_alike_in_any_batch():
    random = Random(6)
    teams = [random_spans(random, annotators=2 + n % 3, most=random.choice([2, 25])) for n in range(18)]
    packed = pack(teams, Settings())
    together = solve(packed.problems, packed.dissimilarity)
    for number, (low, high) in enumerate(pairwise(packed.problems.offsets)):
        alone = solve(packed.problems.part(slice(number, number + 1)), packed.dissimilarity)
        assert (alone.leader + low).tolist() == together.leader[low:high].tolist()
        assert (alone.cost[0], alone.effort[0]) == (together.cost[number], together.effort[number])


def test_a_fractional_relaxation_goes_to_the_program(monkeypatch):
    calls, original = [], program.solve_program
    monkeypatch.setattr(program, "solve_program", lambda *given: calls.append(1) or original(*given))
    random = Random(3)
    for _ in range(60):
        annotators = random_spans(random, annotators=3, most=25, length=90)
        cost, _ = solved(annotators, Settings(), Budget(sweep_steps_per_span=10**7))
        assert solved(annotators, Settings(), NO_SWEEP) == pytest.approx((cost, cost))
    assert calls


@pytest.mark.parametrize("seed", [1, 10, 78, 85, 111, 122])  # those whose relaxation is fractional
def test_branching_finds_the_optimum_of_the_program_or_brackets_it_if_cut_short(monkeypatch, seed):
    depths, resume = [], crowd.Crowd._resume
    monkeypatch.setattr(crowd.Crowd, "_resume", lambda *given: depths.append(len(given[2])) or resume(*given))
    random = Random(seed)
    annotators = [
        [
            Span(start := random.random() * 40, start + random.uniform(3, 9), random.choice("ABC"))
            for _ in range(8)
        ]
        for _ in range(5)
    ]
    optimum, bound = solved(annotators, Settings(), NO_SWEEP)
    assert bound == optimum
    assert solved(annotators, Settings(), CROWD_ONLY) == pytest.approx((optimum, optimum), abs=1e-7)
    assert max(depths) > 0
    results = [solved(annotators, Settings(), CROWD_ONLY._replace(crowd_steps=2**n)) for n in range(20, 27)]
    assert all(bound - 1e-7 <= optimum <= cost + 1e-7 for cost, bound in results)
    assert any(bound < cost for cost, bound in results)


def crowd_of(annotators, settings):
    """The crowd of all the spans, and their numbers in `every_group`."""
    packed = pack([annotators], settings)
    linked = link(packed.problems, packed.dissimilarity, Budget())
    before = np.cumsum([0, *map(len, annotators)])
    numbers = [before[packed.origins[span][0]] + packed.origins[span][1] for span in linked.origin]
    return crowd.Crowd(linked.graph.part(0, len(numbers)), np.full(len(numbers), -1), 10**9), np.array(
        numbers
    )


@pytest.mark.parametrize("allowed", [10**9, 30_000])
def test_any_prices_prove_the_floor_that_listing_every_group_gives(allowed):
    random, loose, undercut = Random(5), 0, 0
    for _ in range(20):
        starts = [(random.randint(0, 9), random.randint(10, 19)) for _ in range(7)]
        annotators = [[Span(s, s + random.randint(3, 9), random.choice("AB")) for s in own] for own in starts]
        settings = random_settings(random)
        priced, numbers = crowd_of(annotators, settings)
        prices = np.array([random.uniform(0, 0.5) for _ in range(14)])
        costs = every_group(annotators, settings)[0]
        least = min(0, *(cost - prices[list(members)].sum() for members, cost in costs.items()))
        rows = np.empty((5, 7), np.int64)
        # It starts just above the least, since a floor far below 0 is given up when time runs short.
        floor, found, _ = pricing.cheapest(
            priced.weight, priced.pool.owner, prices[numbers], min(0.0, least + 0.1), allowed, 8, rows
        )
        assert floor <= least + 1e-9
        loose += floor < least - 1e-7
        undercut += found > 0
    assert undercut > 5
    assert bool(loose) == (allowed < 10**9)


def test_the_cheapest_group_is_found_under_any_weights_where_members_bear_few_others():
    """Weights of both signs between 16 spans, of which some share an annotator."""
    random, subsets = np.random.RandomState(0), (np.arange(2**16)[:, None] >> np.arange(16) & 1).astype(float)
    for trial in range(40):
        owner = (np.arange(16) if trial % 2 else random.permutation(16) // 2).astype(np.uint32)
        at, rivals = random.rand(16), (owner[:, None] == owner) & ~np.eye(16, dtype=bool)
        noise = np.triu(random.uniform(random.choice([-0.03, -0.1]), 0.03, (16, 16)), 1)
        weight = ((at[:, None] - at) ** 2 * random.choice([0.3, 1, 3]) + noise + noise.T) * ~rivals
        prices = random.uniform(random.choice([-0.2, 0.15]), 0.45, 16)
        values = 1 + (subsets @ (weight + 99 * rivals) * subsets).sum(axis=1) / 2 - subsets @ prices
        floor, *_ = pricing.cheapest(weight, owner, prices, 0.0, 10**9, 8, np.empty((5, 16), np.int64))
        assert floor == pytest.approx(min(0, values.min()), abs=1e-9)


def scattered(random, annotators, most):
    """Marks as chance places them on one line, by people of whom some mark nothing."""
    starts = [random.sample(range(0, 60, 5), random.randint(0, most)) for _ in range(annotators)]
    return [[Span(s, s + random.choice([4, 9, 14]), random.choice("ABC")) for s in own] for own in starts]


@pytest.mark.parametrize("settings", [Settings(), Settings(beta=0), Settings(alpha=0)])
def test_crowds_whose_spans_mostly_attract_are_proven_quickly(settings):
    random, lean = Random(8), Budget(crowd_steps=200_000_000)
    labels = [[Span(0, 50, c) for c in random.sample("ABCD", random.choice([0, 1, 1, 2]))] for _ in range(30)]
    long = [
        [Span(s := random.randint(0, 30), s + random.randint(15, 40), random.choice("AB"))] for _ in labels
    ]
    sentences = [
        [Span(s, s + 20, random.choice("AB")) for s in (0, 20, 40) if random.random() < 0.6] for _ in labels
    ]
    for annotators in labels, long, sentences:
        cost, bound = solved(annotators, settings, lean)
        assert bound == cost


def test_panels_bound_the_optimum_closely():
    random, shares = Random(6), []
    for count, most in [(8, 1), (9, 3), (12, 4), (30, 3), (40, 2)] * 2:
        whole, _ = crowd_of(scattered(random, count, most), random_settings(random))
        whole.solve()
        assert whole.bound == pytest.approx(whole.cost, abs=1e-7)
        shares.append(panels.panels_bound(whole)[0] / whole.cost)
    assert max(shares) <= 1 + 1e-9
    assert np.median(shares) > 0.85


def test_a_crowd_too_large_to_prove_is_bounded_within_a_tenth():
    cost, bound = solved(scattered(Random(7), 100, 3), Settings(), Budget(crowd_steps=10**8))
    assert 0.9 * cost < bound < cost


def test_real_crowds_have_the_optimum_of_the_simplex_method_and_the_program(shared):
    for document in read_corpus(shared / "data/d2t-eval-iaa.jsonl"):
        annotators = [submission.spans for submission in document.submissions[:9]]
        optimum, bound = solved(annotators, Settings(), NO_SWEEP)
        assert bound == optimum
        assert solved(annotators, Settings(), CROWD_ONLY) == pytest.approx((optimum, optimum))


def test_28_annotators_are_aligned_exactly(shared):
    for document in read_corpus(shared / "data/d2t-eval-iaa.jsonl"):
        cost, bound = solved([submission.spans for submission in document.submissions], Settings(), Budget())
        assert bound == cost


SMALL = Budget(pairs=5000, search_steps=10**5, crowd_steps=10**7, pricing_steps=10**6, simplex_iterations=300)
SHAPES = {
    "many annotators": [[Span(i % 17, 20 + i % 13, "AB"[i % 2])] for i in range(150)],
    "a crowd": [[Span(i * j % 23, 25 + j, "AB"[(i + j) % 2]) for j in range(i % 4)] for i in range(30)],
    "nested": [[Span(i + a / 4, 1000 - i, "AB"[a % 2]) for i in range(300)] for a in range(3)],
    "stacked": [[Span(0, 9, str(i + a)) for i in range(300)] for a in range(3)],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("alpha", "beta"), [(1, 1), (0, 1), (1, 0), (10**6, 10**6), (1e-9, 10**6)])
def test_any_shape_and_weights_end_in_an_alignment_with_a_bound(shape, alpha, beta):
    cost, bound = solved(SHAPES[shape], Settings(alpha=alpha, beta=beta), SMALL)
    assert 0 <= bound <= cost <= sum(map(len, SHAPES[shape]))


def test_code_is_compiled_where_no_cache_can_be_written(tmp_path):
    shutil.copy(compiling.__file__, tmp_path)
    (blocked := tmp_path / "__pycache__").touch()  # a file blocks a folder even for root
    script = tmp_path / "double.py"
    script.write_text(
        "from compiling import compiled\n@compiled\ndef f(x): return 2 * x\nprint(f(21), len(f.signatures))"
    )
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    run = subprocess.run([sys.executable, script], env=os.environ | homes, capture_output=True, text=True)
    assert run.stdout == "42 1\n", run.stderr


def test_cached_code_follows_a_change_in_another_file_that_it_calls(tmp_path):
    shutil.copy(compiling.__file__, tmp_path)
    head = "from compiling import compiled\n"
    (tmp_path / "middle.py").write_text(f"{head}from inner import f\n@compiled\ndef g(): return f()")
    (tmp_path / "outer.py").write_text(
        f"{head}from middle import g\n@compiled\ndef h(): return g()\nprint(h())"
    )
    for value in 1, 22:
        (tmp_path / "inner.py").write_text(f"{head}@compiled\ndef f(): return {value}")
        run = subprocess.run([sys.executable, tmp_path / "outer.py"], capture_output=True, text=True)
        assert run.stdout == f"{value}\n", run.stderr


def test_matching_agrees_with_scipy():
    random = np.random.default_rng(0)
    for _ in range(200):
        gains = random.integers(-5, 9, size=random.integers(1, 12, 2)).astype(float)
        rows, columns = gains.shape
        first, column = np.arange(rows + 1) * columns, np.tile(np.arange(columns), rows)
        held, ceiling, _ = match(first, column, gains.ravel(), columns)
        best = gains.clip(0)[linear_sum_assignment(gains.clip(0), maximize=True)].sum()
        assert gains.ravel()[held[held >= 0]].sum() == ceiling == best
        assert len(set(column[held[held >= 0]])) == (held >= 0).sum()


def test_two_annotators_too_crowded_to_sweep_are_matched_exactly():
    random = Random(4)
    ours, theirs = (
        [Span(random.random() * 50, 60 + random.random() * 50, "A") for _ in range(150)] for _ in "ab"
    )
    costs = np.array([[dissimilarity(u, v, Settings()) for v in theirs] for u in ours])
    found = best_alignment([ours, theirs])
    assert found["exact"]
    assert found["cost"] == pytest.approx(costs[linear_sum_assignment(costs)].sum())


def test_a_pile_of_spans_past_the_budget_is_aligned_but_not_exact():
    pile = [[Span(i + shift, 100_000 + i, str(shift)) for i in range(1500)] for shift in (0, 0.25, 0.5)]
    found = best_alignment([pile[0], pile[1], pile[2][:1400]])
    assert not found["exact"]
    assert 0 < found["bound"] < found["cost"]
    assert len({tuple(span) for group in found["groups"] for span in group["spans"]}) == 4400


def test_a_crowd_that_nearly_agrees_is_exact():
    crowd = [[Span(10 + i % 3, 30, "A"), Span(5000, 5020 + i % 2, "AB"[i % 7 == 0])] for i in range(60)]
    found = best_alignment(crowd)
    assert found["exact"]
    assert [len(group["spans"]) for group in found["groups"]] == [60, 60]


def test_groups_name_their_spans_in_the_order_of_the_text():
    found = best_alignment(
        {"Tom": [Span(50, 54, "B"), Span(0, 4, "A"), Span(0, 4, "A")], "Ada": [Span(0, 6, "A")]}
    )
    assert found["groups"] == [
        {"disorder": pytest.approx(0.04), "spans": [["Tom", 1], ["Ada", 0]]},
        {"disorder": 1.0, "spans": [["Tom", 0]]},
    ]
    assert found["disorder"] == pytest.approx(1.04 / 1.5)


def test_no_spans_align_to_nothing():
    assert best_alignment([[], []]) == {"groups": [], "cost": 0, "bound": 0, "disorder": None, "exact": True}
    with pytest.raises(ValueError, match="two or more annotators"):
        best_alignment([[Span(0, 1, "A")]])


def test_points_align_only_with_the_same_point_unless_position_is_ignored():
    points = [[Span(3, 3, "A"), Span(8, 8, "A")], [Span(3, 3, "A"), Span(9, 9, "A")]]
    assert best_alignment(points)["cost"] == 2
    assert best_alignment(points, Settings(alpha=0))["cost"] == 0
