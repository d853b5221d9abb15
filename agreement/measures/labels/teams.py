"""Alpha within parts of a team, all parts at once. Sets and numbers have it in the place of kappa."""

import numpy as np

from agreement.measures import results
from agreement.measures.labels.answers import Cells
from agreement.measures.labels.coefficients import to_all
from agreement.measures.labels.distances import Distance
from agreement.measures.results import Result, result


def alpha_of_teams(answers: Cells, within: np.ndarray, distance: Distance) -> list[Result]:
    """The groups of `answers` are teams, and `within` has each team's distances within its items."""
    between = np.bincount(answers.group, answers.weight * distance(answers), len(within))
    return list(map(_alpha, np.bincount(answers.group, answers.weight, len(within)), within, between))


def leaving_out(item: np.ndarray, to_others: np.ndarray) -> np.ndarray:
    """What leaving out each answer adds to the distances within items. Every item has two answers or more."""
    raters, sums = np.bincount(item)[item], np.bincount(item, to_others)[item]
    return np.where(raters > 2, (sums - 2 * to_others) / np.maximum(raters - 2, 1), 0) - sums / (raters - 1)


def alpha_without_each(
    counts: np.ndarray, gone: Cells, within: np.ndarray, distance: Distance
) -> list[Result]:
    """`counts` is by value. By annotator, `gone` has the answers that go and `within` the distances left."""
    remoteness, people = to_all(distance, counts), len(within)
    lost = gone.weight * (2 * remoteness[gone.value] - distance(gone))
    between = counts @ remoteness - np.bincount(gone.group, lost, people)
    # Subtraction leaves crumbs, so the values that remain are counted.
    kinds = np.count_nonzero(counts) - np.bincount(gone.group, gone.weight == counts[gone.value], people)
    answers = counts.sum() - np.bincount(gone.group, gone.weight, people)
    return list(map(_alpha, answers, within.clip(0), between * (kinds > 1)))


def _alpha(answers: float, within: float, between: float) -> Result:
    if not answers:
        return result(reason=results.TOO_FEW_ANSWERS)
    if not between > 0:
        return result(observed=0.0, expected=0.0, reason=results.ONE_LABEL)
    observed, expected = float(within / answers), float(between / answers / (answers - 1))
    return result(1 - observed / expected, observed=observed, expected=expected)
