"""Which of a document's marks are readings of the same passage.

Gamma's alignment does not serve for this. It depends on a report's settings, joins spans that do not touch,
and parts identical spans where that lowers the total disorder.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from curation.cases.votes import Mark
from guidelines.scheme import Scheme

# Any two overlapping spans of one category are nearer than this. Spans of two categories must overlap well.
FARTHEST = 1.5
ATTRIBUTE_WEIGHT = 0.5
# A mark is compared with only this many later ones, so that thousands of nested spans take no quadratic time.
MOST_COMPARED = 60

Distances = Mapping[tuple[str, str], float]


@dataclass(slots=True, eq=False)
class Group:
    marks: list[Mark]
    members: set[int]
    is_decided: bool = False
    is_rival: bool = False  # It would have joined a decided group, which takes nothing new.


def distances_of(scheme: Scheme) -> Distances:
    return {pair: d.value for d in scheme.distances for pair in ((d.first, d.second), (d.second, d.first))}


def dissimilarity(one: Mark, other: Mark, distances: Distances) -> float:
    """Gamma's dissimilarity, with equal weights, positions in characters, and attributes counted."""
    moved = abs(one.start - other.start) + abs(one.end - other.end)
    position = moved / (one.end - one.start + other.end - other.start or 1)
    if one.pieces != other.pieces:
        position = max(position, _share_left_out_by_one(one, other))
    if one.category != other.category:
        return position**2 + distances.get((one.category, other.category), 1.0)
    if one.attributes == other.attributes:
        return position**2
    differing = {name for name, _ in set(one.attributes) ^ set(other.attributes)}
    given = {name for name, _ in one.attributes + other.attributes}
    return position**2 + ATTRIBUTE_WEIGHT * len(differing) / (len(given) or 1)


def _share_left_out_by_one(one: Mark, other: Mark) -> float:
    """Of the characters that the two reach over, the share that lies between the pieces of only one."""
    in_both = sum(max(0, min(b, d) - max(a, c)) for a, b in one.holes for c, d in other.holes)
    in_one = sum(end - start for start, end in one.holes + other.holes) - 2 * in_both
    return in_one / (max(one.end, other.end) - min(one.start, other.start))


def undecided_groups(
    voters: Mapping[Mark, Collection[int]],
    decided: Sequence[Sequence[Mark]],
    distances: Distances,
    fixed: Collection[Mark] = (),
) -> list[Group]:
    """Group the marks that are in no `decided` case, the nearest first. No member is twice in a group.

    A mark whose edges were `fixed` joins only those with the same edges.
    """
    group_of = {mark: Group([mark], set(members)) for mark, members in voters.items()}
    for marks in decided:
        closed = Group(list(marks), {member for mark in marks for member in voters[mark]}, is_decided=True)
        group_of.update(dict.fromkeys(marks, closed))
    rivals = []
    for _, *pair in sorted(_near_pairs(sorted(voters), distances)):
        if fixed and pair[0].edges != pair[1].edges and any(mark in fixed for mark in pair):
            continue
        one, other = group_of[pair[0]], group_of[pair[1]]
        if one.is_decided:
            one, other = other, one
        if one.is_decided or not one.members.isdisjoint(other.members):
            continue
        if other.is_decided:
            rivals.append((one.marks[0], other))
        else:
            one.marks += other.marks
            one.members |= other.members
            group_of.update(dict.fromkeys(other.marks, one))
    for mark, closed in rivals:
        group_of[mark].is_rival |= group_of[mark].members.isdisjoint(closed.members)
    return [group for group in dict.fromkeys(group_of.values()) if not group.is_decided]


def _near_pairs(ordered: list[Mark], distances: Distances) -> Iterator[tuple[float, Mark, Mark]]:
    for index, one in enumerate(ordered):
        for later in islice(range(index + 1, len(ordered)), MOST_COMPARED):
            if (other := ordered[later]).start >= one.end:
                break
            if (apart := dissimilarity(one, other, distances)) <= FARTHEST:
                yield apart, one, other
