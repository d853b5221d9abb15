"""95% intervals by the jackknife: how far a measure moves when each document or stretch is left out."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import results
from .results import Result

BLOCKS = 128  # more units than this are left out a block at a time
FEWEST_UNITS = 5
FEW_DOCUMENTS = 10  # below this, stretches are the units
LISTED_DOCUMENTS = 256

Statistic = Callable[[np.ndarray], np.ndarray]  # a measure's value for each row of sums


def unit_key(document_id: str, stretch: int = 0) -> int:
    """The same in every round, which lets two rounds' intervals pair up. Short enough for JavaScript."""
    name = f"{stretch}:{document_id}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(name, digest_size=6).digest(), "little")


class Jackknife:
    """Gives a round's measures their intervals, and keeps what `compare` needs."""

    def __init__(self, compared_ids: Sequence[str]) -> None:
        self.keys = {name: unit_key(name) for name in compared_ids}
        self.by_stretch = len(self.keys) < FEW_DOCUMENTS
        self.blocked = len(self.keys) > BLOCKS
        self.shifts: dict[str, dict[str, float]] = {}

    def unit(self, document_id: str, stretch: int = 0) -> int:
        if self.by_stretch and stretch:
            return unit_key(document_id, stretch)
        return self.keys[document_id] % BLOCKS if self.blocked else self.keys[document_id]

    def attach(self, name: str, measure: Result, sums: "Sums", statistic: Statistic, weight: int) -> Result:
        """The measure with its interval. Column `weight` of the sums tells how much each unit has to say."""
        if measure["value"] is None:
            return measure
        from scipy.special import stdtrit

        units, rows = sums.table()
        weights = rows[:, weight]
        if np.count_nonzero(weights) < FEWEST_UNITS:
            return measure | {"interval_reason": results.TOO_FEW_UNITS}
        with np.errstate(all="ignore"):
            values = statistic((rows.sum(axis=0) - rows).round(9))
        if not np.isfinite(values).all():
            return measure | {"interval_reason": results.TOO_FEW_UNITS}
        if np.ptp(values) < 1e-7:
            return measure | {"interval_reason": results.NO_VARIATION}
        # A few heavy units tell less than their number suggests.
        freedom = max(2.0, weights.sum() ** 2 / (weights**2).sum() - 1)
        shifts = (values - values.mean()) * math.sqrt(1 - 1 / len(units)) * stdtrit(freedom, 0.975)
        self.shifts[name] = dict(zip(map(str, units), shifts.round(7).tolist(), strict=True))
        return measure | {"interval": _interval(measure["value"], math.sqrt((shifts**2).sum()))}

    def stored(self) -> dict[str, Any]:
        keys = sorted(self.keys.values())
        return {
            "unit": "stretches" if self.by_stretch else "documents",
            "blocked": self.blocked,
            "count": len(keys),
            "digest": hashlib.blake2b(repr(keys).encode(), digest_size=8).hexdigest(),
            "keys": keys[:LISTED_DOCUMENTS],
            "shifts": self.shifts,
        }


class Sums:
    """Columns of numbers, added up for each unit."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.rows: dict[int, list[float]] = defaultdict(lambda: [0.0] * width)

    def add(self, unit: int, *terms: float) -> None:
        row = self.rows[unit]
        for column, term in enumerate(terms):
            row[column] += term

    def table(self) -> tuple[list[int], np.ndarray]:
        units = sorted(self.rows)
        return units, np.array([self.rows[unit] for unit in units]).reshape(-1, self.width)

    def totals(self) -> list[float]:
        return self.table()[1].sum(axis=0).tolist()


def _interval(value: float, margin: float) -> list[float]:
    """Taken on Fisher's z scale above 0, since a value near 1 can be off much further downwards than up."""
    if not 0 < value < 1:
        return [value - margin, min(1.0, value + margin)]
    centre, reach = math.atanh(value), margin / (1 - value * value)
    return [math.tanh(centre - reach), math.tanh(centre + reach)]


def gamma_statistic(sums: np.ndarray) -> np.ndarray:
    """Columns: the observed cost and size, then the same by chance."""
    return 1 - sums[:, 0] / sums[:, 1] / (sums[:, 2] / sums[:, 3])


def kappa_statistic(sums: np.ndarray) -> np.ndarray:
    """Columns: a weight, the disagreement, then each rating's share."""
    items = sums[:, 2:].sum(axis=1)
    return 1 - sums[:, 1] / items / (1 - ((sums[:, 2:] / items[:, None]) ** 2).sum(axis=1))
