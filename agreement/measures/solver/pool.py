"""The linear relaxation of a crowd's alignment, over a changing pool of groups.

It is so degenerate that the simplex method's prices leap about. Proximal steps move them gently instead.
Nothing here has to converge for a bound to be valid: the proof charges for whatever the prices get wrong.
"""

from typing import NamedTuple

import numpy as np

from .compiling import compiled

_LEAST_STRIDE, _MOST_STRIDE = 1e-6, 0.05
_TURNS = 25
_ROUNDS = 5  # in a turn; each moves the prices once, and then sweeps over the groups
SETTLED = 0.3  # a relaxation is settled once it is known to within this share of its gap
COUNT, STEPS, RANDOM = range(3)


class Pool(NamedTuple):
    """The shares of a span's groups should sum to 1."""

    weight: np.ndarray  # between all spans; 0 between an annotator's own
    owner: np.ndarray
    prices: np.ndarray
    members: np.ndarray  # a row for each group, which is filled as far as its size
    sizes: np.ndarray
    keys: np.ndarray  # a hash of the members
    costs: np.ndarray
    shares: np.ndarray
    counters: np.ndarray  # at COUNT the groups, at STEPS the work so far, and at RANDOM a generator's state


@compiled
def add(pool: Pool, rows: np.ndarray, shares: np.ndarray) -> None:
    """Add those groups that are new, and raise the shares of all. Their rows are filled up with -1."""
    weight, _, _, members, sizes, keys, costs, held, counters = pool
    for row in range(len(rows)):
        key = size = 0
        while size < rows.shape[1] and rows[row, size] >= 0:
            mixed = (rows[row, size] + 1) * 0x2545F4914F6CDD1D
            key, size = key + (mixed ^ (mixed >> 29)) * 0x1B03738712FAD5C9, size + 1
        group = 0
        while group < counters[COUNT] and keys[group] != key:
            group += 1
        counters[STEPS] += group + 10 * size
        if group == len(keys):
            group = counters[COUNT] = _evict(pool)
        if group == counters[COUNT]:
            cost = 1.0
            for a in range(size):
                members[group, a] = rows[row, a]
                for b in range(a):
                    cost += weight[members[group, a], members[group, b]]
            sizes[group], keys[group], costs[group], held[group] = size, key, cost, 0.0
            counters[COUNT] += 1
            counters[STEPS] += size * size
        held[group] += shares[row]


@compiled
def _evict(pool: Pool) -> int:
    """Drop the unused groups that exceed their prices by more than the mean. Returns how many stay."""
    _, _, prices, members, sizes, keys, costs, shares, counters = pool
    excess, total, unused = np.empty(len(keys)), 0.0, 0
    for group in range(len(keys)):
        excess[group] = costs[group]
        for at in range(sizes[group]):
            excess[group] -= prices[members[group, at]]
        if shares[group] <= 0:
            total, unused = total + excess[group], unused + 1
    kept = 0
    for group in range(len(keys)):
        if (shares[group] > 0 or excess[group] * unused < total) and kept < len(keys) - 1:
            for at in range(sizes[group]):
                members[kept, at] = members[group, at]
            sizes[kept], keys[kept] = sizes[group], keys[group]
            costs[kept], shares[kept], kept = costs[group], shares[group], kept + 1
    counters[STEPS] += members.size
    return kept


@compiled
def rounded(pool: Pool) -> np.ndarray:
    """A group's number for each span, taking the largest shares first; -1 for the spans left over."""
    number, shares, taken = np.full(len(pool.prices), -1), pool.shares.copy(), 0
    while True:
        group = 0
        for other in range(pool.counters[COUNT]):
            if shares[other] > shares[group]:
                group = other
        if shares[group] < 0.05:
            return number
        members, free, shares[group] = pool.members[group, : pool.sizes[group]], 0, 0.0
        for span in members:
            free += number[span] < 0
        if free > 0.6 * len(members):
            for span in members:
                if number[span] < 0:
                    number[span] = taken
            taken += 1


@compiled
def relax(
    pool: Pool, stride: float, sweeps: int, target: float, allowed: int
) -> tuple[float, float, float, bool]:
    """Move prices and shares for some turns, or until the prices seem to reach `target` or are settled.

    Returns the next stride, the prices' sum, by how much that may be too high, and whether they are settled.
    """
    paid = doubt = 0.0
    settled, quiet = False, 0
    for _ in range(_TURNS):
        lacking, undercut = _settle(pool, stride, sweeps)
        undercut = max(undercut, _explore(pool))
        # A long stride moves the prices faster, and a short one the shares.
        if lacking * stride > 0.3 * undercut:
            stride = min(stride * 1.5, _MOST_STRIDE)
        elif lacking * stride < 0.02 * undercut:
            stride = max(stride / 1.5, _LEAST_STRIDE)
        paid = spent = doubt = 0.0
        for price in pool.prices:
            paid += price
        for group in range(pool.counters[COUNT]):
            spent += pool.costs[group] * pool.shares[group]
            doubt += 2 * undercut * pool.shares[group]
        settled = lacking < 0.02 and doubt / 2 + abs(spent - paid) < SETTLED * (target - max(paid, spent))
        # A proof costs many turns, so one turn that finds nothing is not trusted.
        quiet = quiet + 1 if settled or paid - doubt > target else 0
        if quiet == 2 or pool.counters[STEPS] >= allowed:
            break
    return stride, paid, doubt, settled


@compiled
def _settle(pool: Pool, stride: float, sweeps: int) -> tuple[float, float]:
    """The method of multipliers, by coordinate descent on the shares.

    Returns how far from 1 a span's shares still are, and the most by which a group undercuts its prices.
    """
    _, _, prices, members, sizes, _, costs, shares, counters = pool
    lacking, count, steps = np.ones(len(prices)), counters[COUNT], 0
    visited = np.empty(count, np.uint32)
    for group in range(count):
        visited[group] = group
        for at in range(sizes[group] if shares[group] > 0 else 0):
            lacking[members[group, at]] -= shares[group]
    for _ in range(_ROUNDS):
        for span in range(len(prices)):
            prices[span] += stride * lacking[span]
        used = count
        for sweep in range(sweeps):  # the first visits every group, and the others only those in use
            due, used = used, 0
            for place in range(due):
                group = visited[place] if sweep else np.uint32(place)  # type: ignore[assignment]
                excess, size = -costs[group], sizes[group]
                for at in range(size):
                    excess += prices[members[group, at]]
                change = max(-shares[group], excess / (stride * size))
                if change:
                    shares[group] += change
                    for at in range(size):
                        prices[members[group, at]] -= stride * change
                        lacking[members[group, at]] -= change
                    steps += 2 * size
                visited[used] = group
                used += shares[group] > 0
                steps += 10 + size
    most = undercut = 0.0
    for span in range(len(prices)):
        most = max(most, abs(lacking[span]))
    for group in range(count):
        excess = -costs[group]
        for at in range(sizes[group]):
            excess += prices[members[group, at]]
        undercut = max(undercut, excess)
    counters[STEPS] += steps
    return most, undercut


@compiled
def _random(counters: np.ndarray, below: int) -> int:
    counters[RANDOM] = (counters[RANDOM] * 1103515245 + 12345) & 0x7FFFFFFF
    return counters[RANDOM] * below >> 31


@compiled
def _explore(pool: Pool) -> float:
    """Search near the groups in use for some that undercut their prices. Returns the deepest undercut.

    Each search makes a group take one more span, and then improves it one annotator at a time.
    """
    weight, owner, prices, members, sizes, _, costs, shares, counters = pool
    spans, owners = len(prices), members.shape[1]
    searches = 5 + spans // 7
    used, count = np.empty(counters[COUNT], np.int64), 0
    for group in range(counters[COUNT]):
        used[count] = group
        count += shares[group] > 0
    rows, found, deepest = np.full((searches, owners), -1), 0, 0.0
    pull, pick = np.empty(spans + 1), np.empty(owners, np.uint32)
    for _ in range(searches):
        group = used[_random(counters, count)]
        for span in range(spans):
            pull[span] = -prices[span]
        pull[spans], total = 0.0, costs[group]  # the place after the spans stands for picking nothing
        for annotator in range(owners):
            pick[annotator] = spans
        for at in range(sizes[group]):
            member = members[group, at]
            pick[owner[member]], total = member, total - prices[member]
            for span in range(spans):
                pull[span] += weight[member, span]
        new = -1
        for _ in range(6):  # of a few random spans, it takes the one that it minds least
            tried = _random(counters, spans)
            if pick[owner[tried]] != tried and (new < 0 or pull[tried] < pull[new]):
                new = tried
        if new < 0:
            continue
        annotator = held = owner[new]
        moves = 0
        while annotator >= 0:
            old, pick[annotator] = pick[annotator], new
            total += pull[new] - pull[old]
            for span in range(spans if new < spans else 0):
                pull[span] += weight[new, span]
            for span in range(spans if old < spans else 0):
                pull[span] -= weight[old, span]
            while True:
                gain, annotator, moves = 1e-11, -1, moves + 1
                for span in range(spans):
                    other = owner[span]
                    if pull[pick[other]] - min(pull[span], 0.0) > gain and other != held:
                        gain, annotator = pull[pick[other]] - min(pull[span], 0.0), other
                        new = span if pull[span] < 0 else spans
                if annotator >= 0 or held < 0 or total < -1e-10:
                    break
                held = -1
        counters[STEPS] += spans * (2 * moves + sizes[group] // 4)
        if total < -1e-10:
            size = 0
            for member in pick:
                if member < spans:
                    rows[found, size], size = member, size + 1
            found, deepest = found + 1, max(deepest, -total)
    add(pool, rows[:found], np.zeros(found))
    return deepest
