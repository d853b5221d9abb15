"""Lists the groups worth considering: those from which no single span would be better off alone.

Given a price for each span, it lists only the groups whose cost less their members' prices is under a
threshold, which is how the linear relaxation asks for the groups that it lacks.
"""

import numpy as np

from .compiling import compiled
from .problems import USELESS, Candidates, Graph

_MOST_NEIGHBOURS = 1000


def list_groups(
    graph: Graph,
    components: np.ndarray,
    steps: np.ndarray,
    *,
    room: int,
    prices: np.ndarray | None = None,
    threshold: float = np.inf,
    improving: bool = False,
) -> tuple[Candidates, np.ndarray]:
    """The groups of two or more spans, by leader, and the steps left to each component that was reached.

    A component that needs more than its `steps` gets no groups and a negative remainder. Listing stops before
    a component that no longer fits in `room` groups. With `improving`, a group must beat its leader's last.
    """
    found = Candidates(np.zeros(room + 1, np.int64), np.empty(12 * room, np.int32), np.empty(room))
    left = steps.astype(np.int64)
    prices = np.zeros(len(graph.owner)) if prices is None else prices
    count, reached = _list(graph, components, left, prices, float(threshold), improving, found)
    groups = Candidates(found.first[: count + 1], found.members[: found.first[count]], found.cost[:count])
    return groups, left[:reached]


@compiled
def _list(
    graph: Graph,
    components: np.ndarray,
    steps: np.ndarray,
    prices: np.ndarray,
    threshold: float,
    improving: bool,
    found: Candidates,
) -> tuple[int, int]:
    first, neighbour, weight, owner = graph
    group_first, members, costs = found
    widest = deepest = 1
    for span in range(components[0], components[-1]):
        widest, deepest = max(widest, first[span + 1] - first[span] + 1), max(deepest, owner[span] + 2)
    widest = min(widest, _MOST_NEIGHBOURS + 1)
    deepest = min(deepest, widest + 1)
    # The leader is local span 0; its later neighbours follow, in blocks by owner.
    # All other spans share the spare number `widest`. Unsigned indices spare Numba's test for negative ones.
    local, spans = np.full(len(owner), widest, np.uint32), np.empty(widest, np.uint32)
    block, block_end = np.zeros(widest + 1, np.uint32), np.zeros(widest + 1, np.uint32)
    between = np.empty((widest, widest + 1))
    relief = np.empty((widest, deepest + 1))  # the most that blocks from b on can lower a span's pull
    pull = np.empty((deepest, widest))  # at each depth, each span's summed weight to the chosen members
    chosen, following = np.zeros(deepest, np.uint32), np.zeros(deepest, np.uint32)
    cost, paid = np.empty(deepest), np.empty(deepest)
    count = 0
    for component in range(len(steps)):
        count_before, left = count, steps[component]
        for leader in range(components[component], components[component + 1]):
            size, spans[0] = 1, leader
            for entry in range(first[leader], first[leader + 1]):
                if neighbour[entry] > leader:
                    if size == widest:
                        left = -1
                        break
                    at = size
                    while at > 1 and owner[spans[at - 1]] > owner[neighbour[entry]]:
                        spans[at], at = spans[at - 1], at - 1
                    spans[at], size = neighbour[entry], size + 1
            if left < 0:
                break
            if size == 1:
                continue
            blocks = 0
            for j in range(size):
                local[spans[j]] = j
                if j and owner[spans[j]] != owner[spans[j - 1]]:
                    blocks += 1
                block[j], block_end[blocks] = blocks, j + 1
            for i in range(size):
                for j in range(size):
                    between[i, j] = np.inf
                for b in range(blocks + 2):
                    relief[i, b] = 0
                for link in range(np.uint64(first[spans[i]]), np.uint64(first[spans[i] + 1])):
                    other = local[np.uint32(neighbour[link])]
                    between[i, other] = weight[link]
                    relief[i, block[other]] = min(relief[i, block[other]], weight[link])
                for b in range(blocks, 0, -1):
                    relief[i, b] += relief[i, b + 1]
                left -= size + first[spans[i] + 1] - first[spans[i]]
            for j in range(size):
                local[spans[j]], pull[0, j] = widest, between[0, j]
            pull[0, 0], cost[0], paid[0], following[0] = 0.0, 1.0, prices[leader], 1
            depth, limit = 0, threshold
            while depth >= 0 and left >= 0:
                new = following[depth]
                if new == size:
                    depth -= 1
                    continue
                following[depth] += 1
                left -= 1
                later, rest = block[new] + 1, block_end[block[new]]
                if pull[depth, new] + relief[new, later] >= USELESS:
                    continue
                useful, hopeful = pull[depth, new] < USELESS, True
                for d in range(depth + 1):
                    member = chosen[d]
                    total = pull[depth + 1, member] = pull[depth, member] + between[new, member]
                    useful &= total < USELESS
                    hopeful &= total + relief[member, later] < USELESS
                left -= depth
                if not hopeful:
                    continue
                depth += 1
                chosen[depth], following[depth], pull[depth, new] = new, rest, pull[depth - 1, new]
                cost[depth] = cost[depth - 1] + pull[depth, new]
                paid[depth] = paid[depth - 1] + prices[spans[new]]
                reduced = cost[depth] - paid[depth]
                if useful and reduced < limit:
                    at = group_first[count]
                    if count == len(costs) or at + depth + 1 > len(members):
                        if component:
                            return count_before, component
                        left = -1
                        break
                    for d in range(depth + 1):
                        members[at + d] = spans[chosen[d]]
                    costs[count], group_first[count + 1], count = cost[depth], at + depth + 1, count + 1
                    left -= 20
                    if improving:
                        limit = reduced
                for j in range(rest, size):
                    pull[depth, j] = pull[depth - 1, j] + between[new, j]
                left -= size - rest
                if limit < np.inf:
                    for b in range(later, blocks + 1):
                        best = 0.0
                        for j in range(block_end[b - 1], block_end[b]):
                            best = min(best, pull[depth, j] - prices[spans[j]] + relief[j, b + 1])
                        reduced += best
                    if reduced >= limit:
                        depth -= 1
        steps[component] = left
        if left < 0:
            count = count_before
    return count, len(steps)
