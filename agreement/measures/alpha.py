"""Krippendorff's alpha, for nominal, ordinal and interval labels."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from . import results
from .intervals import Sums
from .results import Result, result

LEVELS = ("nominal", "ordinal", "interval")


class Coincidences:
    """For each unit: its number of answers, their number for each label, and the pairs that differ."""

    def __init__(self, items: Sequence[tuple[int, Mapping[Any, int]]], labels: Sequence[Any]) -> None:
        """`items` are a unit with the counts of two or more answers; `labels` holds them all, in order."""
        self.labels = labels
        index = {label: number for number, label in enumerate(labels)}
        pairs = sorted(
            {p for _, counts in items for p in combinations(sorted(map(index.__getitem__, counts)), 2)}
        )
        column = {pair: 1 + len(labels) + number for number, pair in enumerate(pairs)}
        self.one, self.other = np.array(pairs, np.int64).reshape(-1, 2).T
        self.sums = Sums(1 + len(labels) + len(pairs))
        for unit, counts in items:
            row, raters = self.sums.rows[unit], sum(counts.values())
            numbered = sorted((index[label], count) for label, count in counts.items())
            row[0] += raters
            for number, count in numbered:
                row[1 + number] += count
            for (one, first), (other, second) in combinations(numbered, 2):
                row[column[one, other]] += 2 * first * second / (raters - 1)

    def alpha(self, level: str) -> Result:
        """Its `observed` and `expected` are disagreements."""
        if not self.sums.rows:
            return result(reason=results.TOO_FEW_ANSWERS)
        totals = np.array([self.sums.totals()])
        observed, expected = (float(term[0]) for term in self._disagreements(totals, level))
        if np.count_nonzero(totals[0, 1 : 1 + len(self.labels)]) < 2:
            return result(observed=0.0, expected=0.0, reason=results.ONE_LABEL)
        return result(1 - observed / expected, observed=observed, expected=expected)

    def statistic(self, sums: np.ndarray, level: str) -> np.ndarray:
        observed, expected = self._disagreements(sums, level)
        return 1 - observed / expected

    def _disagreements(self, sums: np.ndarray, level: str) -> tuple[np.ndarray, np.ndarray]:
        total, counts, pairs = sums[:, 0], *np.split(sums[:, 1:], [len(self.labels)], axis=1)
        if level == "nominal":
            return pairs.sum(axis=1) / total, (total**2 - (counts**2).sum(axis=1)) / (total * (total - 1))
        # The ordinal distance is the interval distance between the labels' middle ranks.
        places = counts.cumsum(axis=1) - counts / 2 if level == "ordinal" else _values(self.labels)[None]
        observed = (pairs * (places[:, self.one] - places[:, self.other]) ** 2).sum(axis=1) / total
        mean = (counts * places).sum(axis=1) / total
        return observed, 2 * (counts * (places - mean[:, None]) ** 2).sum(axis=1) / (total - 1)


def _values(labels: Sequence[Any]) -> np.ndarray:
    """The labels themselves if they are distinct numbers, or else their places in the order."""
    try:
        numbers = [float(label) for label in labels]
    except (TypeError, ValueError):
        numbers = []
    usable = len(set(numbers)) == len(labels) and all(map(math.isfinite, numbers))
    return np.array(numbers if usable else range(len(labels)), float)


def krippendorff_alpha(
    items: Iterable[Iterable[Hashable]], level: str = "nominal", order: Sequence[Hashable] | None = None
) -> Result:
    """Krippendorff's alpha, from the labels that each item was given. None stands for a missing answer.

    The ordinal and interval levels need labels that are numbers, or else their `order`.

    >>> round(krippendorff_alpha([[1, 1], [2, 3, None], [3, 3]], "interval")["value"], 3)
    0.828
    """
    if level not in LEVELS:
        raise ValueError(f"level must be one of {', '.join(LEVELS)}, not {level!r}.")
    counted = (Counter(label for label in labels if label is not None) for labels in items)
    answers = [(0, counts) for counts in counted if counts.total() > 1]
    labels: list[Any] = list(dict.fromkeys(label for _, counts in answers for label in counts))
    if order is not None:
        if unknown := [label for label in labels if label not in order]:
            raise ValueError(f"The label {unknown[0]!r} is missing from the order. Add it.")
        labels = list(dict.fromkeys(order))
    elif level != "nominal":
        try:
            labels.sort(key=float)
        except (TypeError, ValueError):
            raise ValueError(f"For {level} alpha, give labels that are numbers, or their order.") from None
    return Coincidences(answers, labels).alpha(level)
