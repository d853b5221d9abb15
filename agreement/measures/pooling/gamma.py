"""A round's gamma and its relatives."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from agreement.measures import results
from agreement.measures.chance.expected import Drawn, Model, mean_disorder, samples_needed
from agreement.measures.inputs import Settings
from agreement.measures.pooling.intervals import Jackknife, Sums, gamma_statistic
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.results import Result, result
from agreement.measures.spans.categorial import ALL
from agreement.measures.spans.disorder import first_samples, position_samples
from agreement.measures.structures.terms import added


def undefined_gamma(reason: str) -> Result:
    return result(reason=reason) | {"expected_error": None, "bounds": None}


def corrected(observed: float, expected: float, gaps: Sequence[float], error: float | None = None) -> Result:
    """Gamma from two disorders, each of which may exceed its optimum by so much."""
    exact = not any(gaps)
    if expected < 1e-9:
        return undefined_gamma(results.NO_CHANCE_DISORDER) | {
            "observed": observed,
            "expected": 0.0,
            "exact": exact,
        }
    bounds = {
        "observed": [max(0.0, observed - gaps[0]), observed],
        "expected": [max(0.0, expected - gaps[1]), expected],
    }
    measure = result(1 - observed / expected, observed=observed, expected=expected, exact=exact)
    return measure | {"expected_error": error, "bounds": None if exact else bounds}


def from_sums(observed: Sequence[float], chance: np.ndarray, model: Model) -> Result:
    """Gamma from the observed cost, size and gap, and the same for each pooled sample."""
    cost, size, gap = observed
    if not size:
        return undefined_gamma(results.NO_SPANS)
    if (expected := mean_disorder(chance, model)) is None:
        return undefined_gamma(results.EMPTY_SAMPLES)
    found = corrected(cost / size, expected.mean, (gap / size, expected.gap), expected.error)
    return found | {"samples": chance.shape[1]}


class PooledGamma:
    """The documents that gamma pools, under one chance model."""

    def __init__(self, ledger: Ledger, model: Model, settings: Settings) -> None:
        self.ledger, self.model, self.settings = ledger, model, settings
        self.drawn = Drawn(ledger, model)
        self.samples, self.unshufflable = samples_needed(self.drawn, settings), self.drawn.unshufflable
        if self.drawn.held < self.samples:
            raise ValueError("These summaries lack chance samples. Complete them before pooling.")

    def _value(self, observed: float, gap: float, chance: np.ndarray) -> Result:
        if self.unshufflable:
            return undefined_gamma(results.WHOLE_TEXT) | {"observed": observed, "exact": not gap}
        if (expected := mean_disorder(chance, self.model)) is None:
            return undefined_gamma(results.EMPTY_SAMPLES) | {"observed": observed, "exact": not gap}
        return corrected(observed, expected.mean, (gap, expected.gap), expected.error)

    def gamma(self, jackknife: Jackknife) -> Result:
        cost, size, gap, _ = self.ledger.total("disorder")
        found = self._value(cost / size, gap / size, self.drawn.sums(self.samples)) | {
            "samples": self.samples
        }
        sums = self._by_unit("gamma", self.samples, jackknife)
        return jackknife.attach(f"gamma_{self.model}", found, sums, gamma_statistic, 1)

    def position(self, jackknife: Jackknife) -> Result:
        if not self.settings.alpha or self.unshufflable:
            return undefined_gamma(results.WHOLE_TEXT if self.unshufflable else results.NO_POSITION)
        samples = position_samples(self.drawn.most_places, self.samples)
        sums, gap = self._by_unit("position", samples, jackknife), self.ledger.total("disorder")[3]
        found = from_sums([*sums.totals()[:2], gap], self.drawn.sums(samples, "position"), self.model)
        return jackknife.attach("gamma_position", found, sums, gamma_statistic, 1)

    def _stretches(self, measure: str) -> dict[str, list[list[float]]]:
        """By group, each stretch's size and cost. A group in which nothing was marked has one, of nothing."""
        found: dict[str, list[list[float]]] = {}
        for row in sorted(self.ledger.rows("observed", measure), key=lambda row: row.stretch):
            found.setdefault(row.document, []).append(row.values)
        return defaultdict(lambda: [[0.0, 0.0]], found)

    def _by_unit(self, measure: str, samples: int, jackknife: Jackknife) -> Sums:
        sums, stretches = Sums(4), self._stretches(measure)
        costs, sizes = (self.ledger.rows(kind, self.model, measure) for kind in ("costs", "sizes"))
        for both in zip(costs, sizes, strict=True):
            document, means = both[0].document, [sum(row.values[:samples]) / samples for row in both]
            add_stretches(sums, document, 1, stretches[document], means, jackknife)
        return sums

    def categorial(self, jackknife: Jackknife) -> dict[str, Result]:
        """Gamma-cat and each gamma-k, by their keys in the categorial sums."""
        sums: dict[str, Sums] = defaultdict(lambda: Sums(4))
        # Variance, covariance and variance of the chance weight and distance, which add up over documents.
        spreads: dict[str, list[float]] = defaultdict(lambda: [0.0] * 3)
        samples, stretches = self.samples, self._stretches("gamma")
        exact = not self.ledger.total("disorder")[2] and not self.drawn.sums(samples)[2].any()
        for document, stretch, (key,), (weight, distance) in self.ledger.rows("observed", "categorial"):
            sums[key].add(jackknife.unit(document, stretch), distance, weight)
        start = 5 * (samples - first_samples(self.settings))
        for document, _, (key,), values in self.ledger.rows("categorial", self.model):
            weight, distance, *spread = values[start : start + 5]
            if not weight:  # It occurs only in spare samples.
                continue
            spreads[key] = added(spreads[key], spread)
            total = sum(size for size, _ in stretches[document])
            for number, (size, _) in enumerate(stretches[document]):
                if share := (size / total if total else 1) / samples:
                    sums[key].add(jackknife.unit(document, number), 0, 0, distance * share, weight * share)

        def of(key: str) -> Result:
            distance, weight, chance_distance, chance_weight = sums[key].totals()
            if not weight or self.unshufflable:
                return undefined_gamma(results.WHOLE_TEXT if self.unshufflable else results.NO_ALIGNED_SPANS)
            if not (chance_distance and chance_weight):
                return undefined_gamma(results.NO_CHANCE_CONFUSION) | {"observed": distance / weight}
            expected, (weights, both, distances) = chance_distance / chance_weight, spreads[key]
            squares = max(0.0, distances - 2 * expected * both + expected**2 * weights)
            error = (
                1.96 * math.sqrt(squares / (samples - 1) / samples) / chance_weight if samples > 1 else None
            )
            found = corrected(distance / weight, expected, (0, 0), error)
            name = "gamma_cat" if key == ALL else f"gamma_k{key}"
            found |= {"exact": exact, "samples": samples}
            return jackknife.attach(name, found, sums[key], gamma_statistic, 1)

        return {key: of(key) for key in sorted({ALL, *sums})}


def add_stretches(
    sums: Sums,
    document_id: str,
    places: int,
    observed: Sequence[Sequence[float]],
    chance: Sequence[float],
    jackknife: Jackknife,
) -> None:
    """Chance samples know no stretches, so each gets a part of them in proportion to its spans."""
    total = sum(spans for spans, _ in observed)
    for number, (spans, cost) in enumerate(observed):
        if share := spans / total if total else 1 / len(observed):
            unit = jackknife.unit(document_id, number)
            sums.add(unit, cost, spans / places, chance[0] * share, chance[1] / places * share)
