"""Finds the group of a crowd that undercuts its members' prices most, or proves that none does.

This is branch and bound over the spans. A span's *pull* is what it would add to the group so far, less its
price, and its *relief* is the most by which the undecided spans can lower that. In the cheapest group no
member's pull is positive, or the group would be cheaper without it. So each member can bear only so many
distant others, which keeps the search short.
"""

import numpy as np

from .compiling import compiled

_SLACK = 1e-11  # a group must undercut the best so far by this much
_DIVISIVE = 0.05  # no one weight counts for more in choosing the span to begin with
_HOPELESS = -0.25  # a floor this low is not worth proving
_PASSES = 4
_STRAIN, _TRUST, _FIELD, _HELP, _OWN = range(5)  # the rows of the table that each node works in


@compiled
def cheapest(
    weight: np.ndarray,
    owner: np.ndarray,
    prices: np.ndarray,
    floor: float,
    allowed: int,
    pace: int,
    found: np.ndarray,
) -> tuple[float, int, int]:
    """A proven floor, no higher than the one given, on any group's cost less its members' prices.

    The floor is lowered for each group under it, which is written into a row of `found`, and whenever one
    span's search has taken one part in `pace` of the steps left. Returns it, the rows filled and the steps.
    """
    spans, owners = len(owner), found.shape[1]
    # Depth d holds a group of d members, and the spans that may still join it.
    pulls, reliefs = np.zeros((owners + 1, spans)), np.zeros((owners + 1, spans))
    lives, counts = np.empty((owners + 1, spans), np.uint32), np.empty(owners + 1, np.int64)
    members, values = np.empty(owners, np.uint32), np.empty(owners + 1)
    work, lowest, strain = np.zeros((5, spans)), np.zeros((2, owners)), np.zeros(spans)
    counts[0], values[0], steps, filled = spans, 1.0, spans * spans, 0
    for v in range(spans):
        pulls[0, v], lives[0, v] = -prices[v], v
        for u in range(spans):
            reliefs[0, u] += min(weight[v, u], 0.0)
            strain[u] += min(max(weight[v, u], 0.0), _DIVISIVE)
    while counts[0]:
        branch = np.int64(lives[0, 0])
        for i in range(counts[0]):
            if strain[lives[0, i]] > strain[branch]:
                branch = np.int64(lives[0, i])
        for u in range(spans):
            reliefs[0, u] -= min(weight[branch, u], 0.0)
            strain[u] -= min(max(weight[branch, u], 0.0), _DIVISIVE)
        depth, stop = 0, steps + (allowed - steps) // pace
        while branch >= 0 or depth:
            if branch >= 0:
                # The span joins the group at the next depth, and is ruled out at this one.
                for u in range(spans):
                    pulls[depth + 1, u] = pulls[depth, u] + weight[branch, u]
                kept = rest = 0
                for i in range(counts[depth]):
                    v = lives[depth, rest] = lives[depth + 1, kept] = lives[depth, i]
                    rest += v != branch
                    kept += (owner[v] != owner[branch]) & (pulls[depth + 1, v] + reliefs[depth, v] < 0)
                members[depth], values[depth + 1] = branch, values[depth] + pulls[depth, branch]
                counts[depth], counts[depth + 1], depth = rest, kept, depth + 1
                if values[depth] < floor - _SLACK:
                    for at in range(owners):
                        found[filled % len(found), at] = members[at] if at < depth else -1
                    floor, filled = values[depth], filled + 1
            if steps > stop:
                floor, stop = 1.25 * floor - 0.002, steps + (allowed - steps) // pace
                if floor < _HOPELESS:
                    return -np.inf, min(filled, len(found)), steps
            live, pull, relief, count = lives[depth], pulls[depth], reliefs[depth], counts[depth]
            steps += spans
            if count:
                steps += count * (40 + (np.int64(live[count - 1]) - live[0]) // 2)
                member, count = _narrow(weight, members[:depth], live[:count], pull, relief, work[_STRAIN])
                if count:
                    fine = _fine(weight[member], -pull[member], live[:count], pull, relief, owners)
                    needed = floor - _SLACK - values[depth] - fine * pull[member]
                    count, spent = _prune(
                        weight, owner, live[:count], pull, relief, member, fine, needed, work, lowest
                    )
                    steps += spent
            counts[depth], branch, most = count, -1, -1.0
            for i in range(count):
                merit = work[_STRAIN, live[i]] * (1.0 if work[_OWN, live[i]] < 0 else 1e-3)
                if merit > most:
                    branch, most = np.int64(live[i]), merit
            depth -= branch < 0
    return floor - _SLACK, min(filled, len(found)), steps


@compiled
def _narrow(
    weight: np.ndarray,
    members: np.ndarray,
    live: np.ndarray,
    pull: np.ndarray,
    relief: np.ndarray,
    strain: np.ndarray,
) -> tuple[int, int]:
    """Sum the negative weights to the live spans into `relief`, and the positive ones into `strain`.

    Returns the member that can bear least of them, and how many stay live, at the front of `live`.
    """
    first, last = live[0], live[-1]
    for member in members:
        first, last = min(first, member), max(last, member)
    low, high = np.uint64(first), np.uint64(last + 1)  # unsigned indices let the loops be vectorised
    for u in range(low, high):
        relief[u] = strain[u] = 0.0
    for v in live:
        for u in range(low, high):
            relief[u] += min(weight[v, u], 0.0)
            strain[u] += max(weight[v, u], 0.0)
    tightest, most = members[0], -1.0
    for member in members:
        room = -pull[member] - relief[member]
        if room < -_SLACK:
            return member, 0
        if strain[member] > most * (room + 1e-9):
            tightest, most = member, strain[member] / (room + 1e-9)
    room, kept = -pull[tightest] - relief[tightest] + _SLACK, 0
    for v in live:
        live[kept] = v
        kept += (weight[tightest, v] < room) & (pull[v] + relief[v] < 0)
    return tightest, kept


@compiled
def _fine(
    burden: np.ndarray, room: float, live: np.ndarray, pull: np.ndarray, relief: np.ndarray, owners: int
) -> float:
    """A Lagrange multiplier for one member's limit: about the least at which it can bear all who would join.

    Any value that is not negative gives a valid bound.
    """
    fine, stride = 0.7 * np.sqrt(owners), 4.0
    for turn in range(5):
        load, tried = 0.0, fine if turn else 0.0
        for v in live:
            load += burden[v] * (pull[v] + relief[v] / 2 + tried * burden[v] < 0)
        if turn:
            fine, stride = fine * stride if 0.75 * load > room else fine / stride, np.sqrt(stride)
        elif load <= 4 * room:
            return 0.0
    return fine


@compiled
def _prune(
    weight: np.ndarray,
    owner: np.ndarray,
    live: np.ndarray,
    pull: np.ndarray,
    relief: np.ndarray,
    member: int,
    fine: float,
    needed: float,
    work: np.ndarray,
    lowest: np.ndarray,
) -> tuple[int, int]:
    """Keep the live spans with which the group could add less than `needed`. Returns how many, and the steps.

    With x = 1 for a span that joins, and any trust t from 0 to 1, a positive weight counts at least
    t(u) t(v) (x(u) + x(v) - 1) times. Of a negative one, u is credited the share (1 + t(v) - t(u)) / 2 even
    if v stays out. That leaves each annotator to choose alone. Each pass fits the trusts to what the spans
    can absorb.
    """
    strain, trust, field, helped, own = work[_STRAIN], work[_TRUST], work[_FIELD], work[_HELP], work[_OWN]
    low, high = np.uint64(live[0]), np.uint64(live[-1] + 1)
    for v in live:
        own[v] = pull[v] + fine * weight[member, v] + relief[v] / 2
        trust[v], field[v] = 1.0, strain[v]
    bound, steps = -np.inf, 0
    for _ in range(_PASSES):
        for v in live:
            lowest[0, owner[v]] = lowest[1, owner[v]] = 0.0
        for v in live:
            lowest[1, owner[v]] = min(lowest[1, owner[v]], max(lowest[0, owner[v]], own[v]))
            lowest[0, owner[v]] = min(lowest[0, owner[v]], own[v])
        plain = spare = 0.0
        for v in live:
            capacity = max(0.0, lowest[1, owner[v]] - own[v])
            trust[v] = min(1.0, np.sqrt((trust[v] + 1e-3) * capacity / (field[v] + 1e-12)))
            spare += capacity
        for v in live:
            plain += lowest[0, owner[v]]
            lowest[0, owner[v]] = 0.0
        steps += 30 * len(live)
        # The positive weights win back half of the capacities at best.
        if plain >= needed or plain + spare / 2 < needed:
            return 0 if plain >= needed else len(live), steps
        for u in range(low, high):
            field[u] = helped[u] = 0.0
        for v in live:
            share = trust[v]
            if share > 0:
                for u in range(low, high):
                    helped[u] += share * min(weight[v, u], 0.0)
                    field[u] += share * max(weight[v, u], 0.0)
                steps += np.int64(high - low) // 2 + 10
        before, bound = bound, 0.0
        for v in live:
            own[v] = pull[v] + fine * weight[member, v] + ((1 - trust[v]) * relief[v] + helped[v]) / 2
            absorbed = trust[v] * field[v]
            least = min(lowest[0, owner[v]], own[v] + absorbed)
            bound += least - lowest[0, owner[v]] - absorbed / 2
            lowest[0, owner[v]] = least
        if bound >= needed:
            return 0, steps
        if bound - before < (needed - bound) / 2:
            break
    kept = 0
    for v in live:
        live[kept] = v
        kept += bound + own[v] + trust[v] * field[v] - lowest[0, owner[v]] < needed
    return kept, steps
