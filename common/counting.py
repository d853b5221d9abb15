from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def counts_of(values: Iterable[T]) -> dict[T, int]:
    """How often each occurs. For a handful of values, making a `Counter` takes several times as long."""
    counts: dict[T, int] = {}
    for value in values:
        counts[value] = counts.get(value, 0) + 1
    return counts
