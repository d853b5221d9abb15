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
_PASSES = 10
# The rows of the table that each node works in. The last is 0 between uses.
_STRAIN, _TRUST, _FIELD, _LEVEL, _HELP, _OWN, _BEST = range(7)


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
    # Depth d holds a group of d members, and by owner the live spans, which may still join it.
    pulls, reliefs = np.zeros((owners + 1, spans)), np.zeros((owners + 1, spans))
    lives, counts = np.empty((owners + 1, spans), np.uint32), np.empty(owners + 1, np.int64)
    members, values = np.empty(owners, np.uint32), np.empty(owners + 1)
    work, lowest, strain = np.zeros((7, spans)), np.zeros((2, owners)), np.zeros(spans)
    counts[0], values[0] = _by_owner(weight, owner, prices, owners, lives[0]), 1.0
    steps, filled = spans * spans, 0
    for v in lives[0, : counts[0]]:
        pulls[0, v] = -prices[v]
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
                member, count, spent = _narrow(
                    weight, owner, members[:depth], live[:count], pull, relief, work
                )
                steps += spent
                if count:
                    fine = _fine(weight[member], -pull[member], live[:count], pull, relief, owners)
                    needed = floor - _SLACK - values[depth] - fine * pull[member]
                    count, spent = _prune(
                        weight, owner, live[:count], pull, relief, member, fine, needed, work, lowest
                    )
                    steps += spent
            counts[depth], branch, most = count, -1, -1.0  # type: ignore[assignment]
            for i in range(count):
                merit = work[_STRAIN, live[i]] * (1.0 if work[_OWN, live[i]] < 0 else 1e-3)
                if merit > most:
                    branch, most = np.int64(live[i]), merit
            depth -= branch < 0  # type: ignore[assignment]
    return floor - _SLACK, min(filled, len(found)), steps


@compiled
def _by_owner(
    weight: np.ndarray, owner: np.ndarray, prices: np.ndarray, owners: int, live: np.ndarray
) -> int:
    """List the spans and count them. Of an annotator's spans with equal weights, the dearest is enough."""
    count = 0
    for annotator in range(owners):
        first = count
        for v in range(len(owner)):
            if owner[v] == annotator:
                live[count] = v
                for place in range(first, count + 1):
                    alike = 0
                    while alike < len(owner) and weight[v, alike] == weight[live[place], alike]:
                        alike += 1
                    if alike == len(owner):
                        count += place == count
                        live[place] = v if prices[v] > prices[live[place]] else live[place]
                        break
    return count


@compiled
def _extent(spans: np.ndarray) -> tuple[np.uint64, np.uint64]:
    """The range that holds the spans. Unsigned indices let the loops over it be vectorised."""
    first = last = spans[0]
    for span in spans:
        first, last = min(first, span), max(last, span)
    return np.uint64(first), np.uint64(last + 1)


@compiled
def _narrow(
    weight: np.ndarray,
    owner: np.ndarray,
    members: np.ndarray,
    live: np.ndarray,
    pull: np.ndarray,
    relief: np.ndarray,
    work: np.ndarray,
) -> tuple[int, int, int]:
    """Work out each span's relief, and its strain: the sum of its positive weights to the live spans.

    Returns the member that can bear least of them, how many stay live, at the front of `live`, and the steps.
    """
    (low, high), (first, stop) = _extent(live), _extent(members)
    low, high, strain, best = min(low, first), max(high, stop), work[_STRAIN], work[_BEST]
    steps = len(live) * (40 + np.int64(high - low) // 2)
    for u in range(low, high):
        relief[u] = strain[u] = 0.0
    for i, v in enumerate(live):
        closes = 1.0 if i + 1 == len(live) or owner[live[i + 1]] != owner[v] else 0.0
        for u in range(low, high):
            least = min(best[u], weight[v, u])  # only one span of each annotator can join
            relief[u] += closes * least
            best[u] = least - closes * least
            strain[u] += max(weight[v, u], 0.0)
    tightest, most = members[0], -1.0
    for member in members:
        room = -pull[member] - relief[member]
        if room < -_SLACK:
            return member, 0, steps  # type: ignore[return-value]
        if strain[member] > most * (room + 1e-9):
            tightest, most = member, strain[member] / (room + 1e-9)
    room, kept = -pull[tightest] - relief[tightest] + _SLACK, 0
    for v in live:
        live[kept] = v
        kept += (weight[tightest, v] < room) & (pull[v] + relief[v] < 0)
    return tightest, kept, steps  # type: ignore[return-value]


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

    With x = 1 for a span that joins, and any *trust* t from 0 to 1, a positive weight counts at least
    t(u) t(v) (x(u) + x(v) - 1) times. A negative one is shared out between its two spans, each of which is
    credited its part even if the other stays out; the span on the lower *level* gets more. That leaves each
    annotator to choose alone. Each pass fits trusts and levels so that no span gains much by joining.
    """
    strain, trust, field, level = work[_STRAIN], work[_TRUST], work[_FIELD], work[_LEVEL]
    helped, own, best = work[_HELP], work[_OWN], work[_BEST]
    low, high = _extent(live)
    for v in live:
        own[v] = pull[v] + fine * weight[member, v] + relief[v] / 2
        trust[v], field[v], level[v] = 1.0, strain[v], 0.0
    bound, steps = -np.inf, 0
    for turn in range(_PASSES):
        for v in live:
            lowest[0, owner[v]] = lowest[1, owner[v]] = 0.0
        for v in live:
            lowest[1, owner[v]] = min(lowest[1, owner[v]], max(lowest[0, owner[v]], own[v]))
            lowest[0, owner[v]] = min(lowest[0, owner[v]], own[v])
        plain = hope = 0.0
        for v in live:
            behind = own[v] - lowest[1 if own[v] == lowest[0, owner[v]] else 0, owner[v]]
            excess = behind + (trust[v] * field[v] if turn else 0.0)
            level[v] += max(-1.0, min(1.0, excess / (relief[v] - 1e-12)))
            trust[v] = min(1.0, np.sqrt((trust[v] + 1e-3) * max(0.0, -behind) / (field[v] + 1e-12)))
            if own[v] == lowest[0, owner[v]]:
                hope += min(-own[v], (min(-behind, strain[v]) - relief[v]) / 2)
        for v in live:
            plain += lowest[0, owner[v]]
            lowest[0, owner[v]] = 0.0
        steps += 30 * len(live)
        if plain >= needed or plain + hope < needed:
            return 0 if plain >= needed else len(live), steps
        for u in range(low, high):
            field[u] = helped[u] = 0.0
        for i, v in enumerate(live):
            share, above = trust[v], level[v] + 0.5
            closes = 1.0 if i + 1 == len(live) or owner[live[i + 1]] != owner[v] else 0.0
            for u in range(low, high):
                least = min(best[u], weight[v, u] * max(0.0, min(1.0, above - level[u])))
                helped[u] += closes * least
                best[u] = least - closes * least
            for u in range(low, high if share > 0 else low):
                field[u] += share * max(weight[v, u], 0.0)
        steps += len(live) * (10 + np.int64(high - low) // 2)  # type: ignore[assignment]
        before, bound = bound, 0.0
        for v in live:
            own[v] = pull[v] + fine * weight[member, v] + helped[v]
            absorbed = trust[v] * field[v]
            least = min(lowest[0, owner[v]], own[v] + absorbed)
            bound += least - lowest[0, owner[v]] - absorbed / 2
            lowest[0, owner[v]] = least
        if bound >= needed:
            return 0, steps
        if bound - before < (needed - bound) / 4:
            break
    kept = 0
    for v in live:
        live[kept] = v
        kept += bound + own[v] + trust[v] * field[v] - lowest[0, owner[v]] < needed
    return kept, steps
