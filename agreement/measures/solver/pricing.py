"""Finds the groups of a crowd that cost less than their members' prices, or proves that there are none.

Such a group picks one option for each annotator: a span or nothing. That is the lowest state of a Markov
random field, so message passing (Tourani and others 2018) gives the bounds for a branch-and-bound search.
"""

from typing import NamedTuple

import numpy as np

from .compiling import compiled

_SLACK = 1e-11  # a group must undercut the best so far by this much
_PASSES = 12
_DIVISIVE = 0.05  # no one weight counts for more in choosing what to branch on


class Options(NamedTuple):
    """A component's spans in blocks by annotator. Each block opens with the option of picking nothing."""

    begins: np.ndarray  # block b has the options from begins[b] to begins[b + 1]
    block: np.ndarray  # each option's
    weight: np.ndarray  # between all options; 0 within a block and for picking nothing


@compiled
def descend(
    options: Options, prices: np.ndarray, picks: np.ndarray, forced: np.ndarray, reduced: np.ndarray
) -> int:
    """Put an option into each row of `picks` and improve the row, one annotator at a time.

    Writes each row's cost less its prices into `reduced`, and returns the steps taken.
    """
    begins, block, weight = options
    pull, steps = np.empty(len(block)), 0
    for row in range(len(picks)):
        pick, held, total = picks[row], block[forced[row]], 1.0
        pick[held] = forced[row]
        for u in range(len(block)):
            pull[u] = -prices[u]
        for b in range(len(pick)):
            if pick[b] != begins[b]:
                total += pull[pick[b]]
                for u in range(len(block)):
                    pull[u] += weight[pick[b], u]
                steps += len(block) // 4
        while True:
            gain, new = _SLACK, -1
            for b in range(len(pick)):
                if b != held:
                    for u in range(begins[b], begins[b + 1]):
                        if pull[pick[b]] - pull[u] > gain:
                            gain, new = pull[pick[b]] - pull[u], u
            steps += 2 * len(block)
            if new >= 0:
                old, pick[block[new]], total = pick[block[new]], new, total - gain
                for u in range(len(block)):
                    pull[u] += weight[new, u] - weight[old, u]
            elif held >= 0 and total > -_SLACK:
                held = -1
            else:
                break
        reduced[row] = total
    return steps


@compiled
def cheapest(
    options: Options, prices: np.ndarray, allowed: int, picks: np.ndarray, floors: np.ndarray
) -> int:
    """For each span, the cheapest group in which no earlier block has a span, if it undercuts its prices.

    Writes the group into the span's row of `picks`, and a proven floor on its cost less its prices into
    `floors`. Floors loosen near `allowed` steps, and at twice that prove nothing. Returns the steps.
    """
    begins, block, weight = options
    count, blocks = len(block), len(begins) - 1
    stack, known = np.empty((blocks + 2, count), np.bool_), np.empty(blocks + 2)
    live, edges, pick = np.empty(count, np.int64), np.empty(blocks + 1, np.int64), np.empty(blocks, np.int64)
    belief, messages = np.empty(count), np.empty((blocks, count))
    steps = 0
    for leader in range(count):
        if leader == begins[block[leader]]:
            continue
        if steps > 2 * allowed:
            floors[leader] = -np.inf
            break
        for u in range(count):
            nothing = u == begins[block[u]]
            stack[0, u] = u == leader or block[u] > block[leader] or (nothing and block[u] < block[leader])
        messages.fill(0.0)
        best, depth, known[0], stop = 0.0, 0, -np.inf, steps + (allowed - steps) // 8
        while depth >= 0 and (steps < stop or known[depth] == -np.inf):
            alive, bound, branch = stack[depth], known[depth], -1
            free, base, spent = _narrow(options, prices, alive, live, edges, pick, belief)
            steps += spent
            size = edges[max(free, 0)]
            for a in range(free):
                for i in range(size):
                    belief[live[i]] += messages[block[live[edges[a]]], live[i]]
            if free <= 0:
                bound = base
            for passes in range(_PASSES if free > 0 else 0):
                _pass_messages(options, live, edges, free, belief, messages)
                steps += 2 * size * size + 20 * free * free
                before, total = bound, base
                for a in range(free):
                    lowest = live[edges[a]]
                    for i in range(edges[a], edges[a + 1]):
                        if belief[live[i]] < belief[lowest]:
                            lowest = live[i]
                    pick[block[lowest]] = lowest
                    total += belief[lowest]
                bound = max(bound, total)
                if bound >= best - _SLACK or (passes and bound - before < 0.1 * (best - bound)):
                    break
            if bound < best - _SLACK:
                value = 1.0
                for a in range(blocks):
                    value -= prices[pick[a]]
                    for b in range(a):
                        value += weight[pick[a], pick[b]]
                if value < best - _SLACK:
                    best = value
                    for a in range(blocks):
                        picks[leader, a] = pick[a]
            if free > 0 and bound < best - _SLACK:
                strongest = -1.0
                for i in range(size):
                    u = live[i]
                    if u != pick[block[u]] and total + belief[u] - belief[pick[block[u]]] >= best - _SLACK:
                        alive[u] = False
                for a in range(free):
                    # Each block offers its most promising span, and the most divisive of those is decided.
                    u = live[edges[a + 1] - 1]
                    for i in range(edges[a], edges[a + 1]):
                        if live[i] != begins[block[u]] and belief[live[i]] < belief[u]:
                            u = live[i]
                    strength = 0.0
                    for i in range(size):
                        strength += min(abs(weight[u, live[i]]), _DIVISIVE) * alive[live[i]]
                    if strength > strongest:
                        strongest, branch = strength, u
            if branch < 0:
                depth -= 1
                continue
            for u in range(count):
                stack[depth + 1, u] = alive[u] and (u == branch or block[u] != block[branch])
            alive[branch], known[depth], known[depth + 1], depth = False, bound, bound, depth + 1
        for level in range(depth + 1):
            best = min(best, known[level])
        floors[leader] = best - _SLACK
    return steps


@compiled
def _narrow(
    options: Options,
    prices: np.ndarray,
    alive: np.ndarray,
    live: np.ndarray,
    edges: np.ndarray,
    pick: np.ndarray,
    pull: np.ndarray,
) -> tuple[int, float, int]:
    """Fix the blocks with one option left, and drop spans that any group would be cheaper without.

    The options of free block a end up in `live`, from edges[a] to edges[a + 1]. Returns the number of free
    blocks (-1 if a block has no option), the fixed part's cost less its prices, and the steps taken.
    """
    begins, block, weight = options
    for u in range(len(block)):
        pull[u] = -prices[u]
    pick.fill(-1)
    base, steps, changed, free = 1.0, 0, True, 0
    while changed:
        free = size = edges[0] = 0
        for b in range(len(pick)):
            if pick[b] >= 0:
                continue
            for u in range(begins[b], begins[b + 1]):
                if alive[u]:
                    live[size], size = u, size + 1
            if size == edges[free]:
                return -1, np.inf, steps
            if size > edges[free] + 1:
                edges[free + 1], free = size, free + 1
                continue
            pick[b], size = live[size - 1], size - 1
            if pick[b] != begins[b]:
                base += pull[pick[b]]
                for u in range(len(block)):
                    pull[u] += weight[pick[b], u]
                steps += len(block) // 4
        changed = False
        for i in range(size):
            u = live[i]
            if u != begins[block[u]]:
                least = pull[u]
                for a in range(free):
                    nearest = np.inf
                    for j in range(edges[a], edges[a + 1]):
                        nearest = min(nearest, weight[u, live[j]])
                    least += nearest
                steps += size + 4 * free
                if least >= 0:
                    alive[u], changed = False, True
        steps += 2 * len(block)
    return free, base, steps


@compiled
def _pass_messages(
    options: Options, live: np.ndarray, edges: np.ndarray, free: int, belief: np.ndarray, messages: np.ndarray
) -> None:
    """Move the weights between each two blocks into their beliefs, whose lowest then add up to a bound."""
    _, block, weight = options
    for a in range(free):
        for b in range(a + 1, free):
            to_a, to_b = block[live[edges[b]]], block[live[edges[a]]]
            for j in range(edges[b], edges[b + 1]):
                belief[live[j]] -= messages[to_b, live[j]]
                messages[to_b, live[j]] = np.inf
            for i in range(edges[a], edges[a + 1]):
                u, lowest = live[i], np.inf
                belief[u] -= messages[to_a, u]
                for j in range(edges[b], edges[b + 1]):
                    lowest = min(lowest, weight[u, live[j]] + belief[live[j]])
                half = (lowest - belief[u]) / 2
                for j in range(edges[b], edges[b + 1]):
                    messages[to_b, live[j]] = min(messages[to_b, live[j]], weight[u, live[j]] - half)
            for i in range(edges[a], edges[a + 1]):
                u, lowest = live[i], np.inf
                for j in range(edges[b], edges[b + 1]):
                    lowest = min(lowest, weight[u, live[j]] - messages[to_b, live[j]])
                messages[to_a, u] = lowest
                belief[u] += lowest
            for j in range(edges[b], edges[b + 1]):
                belief[live[j]] += messages[to_b, live[j]]
