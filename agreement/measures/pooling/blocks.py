"""A round's documents in blocks, whose sums are made one by one and then added up in turn."""

from collections.abc import Iterable, Iterator

from agreement.measures.chance.donors import Outline, donor_order

WORK_A_BLOCK = 40_000  # on average: about 100 short documents
_FRACTIONS = 2**16


def cut_into_blocks(outline: Iterable[Outline]) -> Iterator[tuple[list[str], int]]:
    """Each block's ids and its amount of work.

    Donors are neighbours here, so one submission changes the chance samples of only a block or two. A
    document's own hash decides whether a block ends with it, so a new one moves no other cut.
    """
    ordered = sorted(donor_order(own.id, own.length) for own in outline)
    is_small = sum(200 + length for length, _, _ in ordered) < 3 * WORK_A_BLOCK
    names, total = [], 0
    for length, hashed, name in ordered:
        names.append(name)
        total += (work := 200 + int(length))
        if not is_small and hashed % _FRACTIONS * WORK_A_BLOCK < work * _FRACTIONS:
            yield sorted(names), total
            names, total = [], 0
    if names:
        yield sorted(names), total
