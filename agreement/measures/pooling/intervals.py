"""95% intervals by the jackknife: how far a measure moves when each document or stretch is left out."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from agreement.measures import results
from agreement.measures.results import Result
from agreement.measures.shapes import Resampling

BLOCKS = 128  # more units than this are left out a block at a time
FEWEST_UNITS = 5
FEW_DOCUMENTS = 10  # below this, stretches are the units
LISTED_DOCUMENTS = 256
# Documents differ as wholes if they vary this many times as much as their stretches would explain.
UNLIKE_WHOLES = 2

Statistic = Callable[[np.ndarray], np.ndarray]  # a measure's value for each row of sums


@lru_cache(maxsize=2**17)  # A report asks several times for each document's.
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
        self.stretches: dict[str, str] = {}  # by the unit of a later stretch, that of its document's first

    def unit(self, document_id: str, stretch: int = 0) -> int:
        if self.by_stretch and stretch:
            self.stretches[str(unit := unit_key(document_id, stretch))] = str(self.keys[document_id])
            return unit
        return self.keys[document_id] % BLOCKS if self.blocked else self.keys[document_id]

    def attach(
        self, name: str | None, measure: Result, sums: "Sums", statistic: Statistic, weight: int
    ) -> Result:
        """The measure with its interval. Column `weight` of the sums tells how much each unit has to say.

        A measure that has a `name` can be compared with another round's.
        """
        if measure["value"] is None:
            return measure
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
        shifts = self.keep(name, units, values, weights)
        return measure | {"interval": around(measure["value"], margin_of(shifts, self.stretches))}

    def keep(
        self, name: str | None, units: list[int], left_out: np.ndarray, weights: np.ndarray
    ) -> dict[str, float]:
        """Each unit's shift, from the measure's value without it."""
        from scipy.special import stdtrit

        scale = math.sqrt(1 - 1 / len(units)) * stdtrit(freedom_of(weights), 0.975)
        shifts = ((left_out - left_out.mean()) * scale).round(9).tolist()
        by_unit = dict(zip(map(str, units), shifts, strict=True))
        if name:
            self.shifts[name] = by_unit
        return by_unit

    def stored(self, same: dict[str, str]) -> Resampling:
        keys = sorted(self.keys.values())
        return {
            "unit": "stretches" if self.by_stretch else "documents",
            "blocked": self.blocked,
            "count": len(keys),
            "digest": hashlib.blake2b(repr(keys).encode(), digest_size=8).hexdigest(),
            "keys": keys[:LISTED_DOCUMENTS],
            "shifts": self.shifts,
            "stretches": self.stretches,
            "same": same,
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


def freedom_of(weights: np.ndarray) -> float:
    """A few heavy units tell less than their number suggests."""
    return max(2.0, float(weights.sum() ** 2 / (weights**2).sum() - 1))


def margin_of(
    shifts: Mapping[str, float], stretches: Mapping[str, str], *, by_document: bool = False
) -> float:
    """Half the width of a 95% interval, from each unit's shift.

    Stretches stand in for documents only while the documents do not differ as wholes, and not `by_document`.
    """
    margin, documents = math.hypot(*shifts.values()), defaultdict(list)
    for unit, shift in shifts.items() if stretches else ():
        documents[stretches.get(unit, unit)].append(shift)
    if not 1 < len(documents) < len(shifts):
        return margin
    from scipy.special import stdtrit

    shares = np.array([len(own) / len(shifts) for own in documents.values()])
    between = math.sqrt((np.array([sum(own) for own in documents.values()]) ** 2 / (1 - shares)).sum())
    if not by_document and between**2 < UNLIKE_WHOLES * margin**2:
        return margin
    freedom = max(2.0, 1 / (shares**2).sum() - 1)
    return max(margin, between * stdtrit(freedom, 0.975) / stdtrit(len(shifts) - 1, 0.975))


def around(value: float, margin: float) -> list[float]:
    """Taken on Fisher's z scale above 0, since a value near 1 can be off much further downwards than up."""
    if not 0 < value < 1:
        return [value - margin if value < -1 else max(-1.0, value - margin), min(1.0, value + margin)]
    centre, reach = math.atanh(value), margin / (1 - value * value)
    return [math.tanh(centre - reach), math.tanh(centre + reach)]


def gamma_statistic(sums: np.ndarray) -> np.ndarray:
    """Columns: the observed cost and size, then the same by chance."""
    return 1 - sums[:, 0] / sums[:, 1] / (sums[:, 2] / sums[:, 3])


def kappa_statistic(sums: np.ndarray) -> np.ndarray:
    """Columns: a weight, the disagreement, then each rating's share."""
    items = sums[:, 2:].sum(axis=1)
    return 1 - sums[:, 1] / items / (1 - ((sums[:, 2:] / items[:, None]) ** 2).sum(axis=1))
