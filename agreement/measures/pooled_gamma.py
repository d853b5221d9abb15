"""A round's gamma and its relatives."""

import math
from collections import defaultdict
from collections.abc import Sequence

from . import results
from .categorial import ALL
from .disorder import first_samples, position_samples
from .expected import Model, chance_of, expected_disorder, holds, samples_needed, unshufflable
from .inputs import Settings
from .intervals import Jackknife, Sums, gamma_statistic
from .results import Result, result
from .summary import Summary, disorders_of


def undefined_gamma(reason: str) -> Result:
    return result(reason=reason) | {"expected_error": None, "bounds": None}


def corrected(observed: float, expected: float, gaps: Sequence[float], error: float | None = None) -> Result:
    """Gamma from two disorders, each of which may exceed its optimum by so much."""
    exact = not any(gaps)
    if expected < 1e-9:
        known = {"observed": observed, "expected": 0.0, "exact": exact}
        return undefined_gamma(results.NO_CHANCE_DISORDER) | known
    bounds = {
        "observed": [max(0.0, observed - gaps[0]), observed],
        "expected": [max(0.0, expected - gaps[1]), expected],
    }
    measure = result(1 - observed / expected, observed=observed, expected=expected, exact=exact)
    return measure | {"expected_error": error, "bounds": None if exact else bounds}


def from_sums(sums: Sequence[float]) -> Result:
    """Gamma from the observed cost and size, the same by chance, and the unproven parts of the two costs."""
    cost, size, chance_cost, chance_size, gap, chance_gap = sums
    if not size:
        return undefined_gamma(results.NO_SPANS)
    if not chance_size:
        return undefined_gamma(results.EMPTY_SAMPLES)
    return corrected(cost / size, chance_cost / chance_size, (gap / size, chance_gap / chance_size))


class PooledGamma:
    """The documents that have spans to compare, under one chance model."""

    def __init__(self, aligned: Sequence[Summary], model: Model, settings: Settings) -> None:
        self.aligned, self.model, self.settings = aligned, model, settings
        self.samples = samples_needed(aligned, model, settings)
        self.unshufflable = unshufflable(aligned, model)
        if not holds(aligned, model, self.samples):
            raise ValueError("These summaries lack chance samples. Complete them before pooling.")

    def value(self, aligned: Sequence[Summary]) -> Result:
        """Gamma of some of the documents together."""
        observations = [disorders_of(summary) for summary in aligned]
        size = math.fsum(disorders_of(s)["spans"] / len(s["annotators"]) for s in aligned)
        observed = math.fsum(own["cost"] for own in observations) / size
        gap = math.fsum(own["gap"] for own in observations) / size
        known = {"observed": observed, "exact": not gap}
        if unshufflable(aligned, self.model):
            return undefined_gamma(results.WHOLE_TEXT) | known
        expected = expected_disorder(aligned, self.model, self.samples)
        if expected is None:
            return undefined_gamma(results.EMPTY_SAMPLES) | known
        return corrected(observed, expected.mean, (gap, expected.gap), expected.error)

    def chance_means(self, summary: Summary, samples: int | None = None) -> list[float]:
        """A document's mean cost, number of spans and unproven cost by chance."""
        chance, samples = chance_of(summary, self.model), samples or self.samples
        return [
            sum(terms[:samples]) / samples for terms in (chance["costs"], chance["spans"], chance["gaps"])
        ]

    def gamma(self, jackknife: Jackknife) -> Result:
        sums = Sums(4)
        for summary in self.aligned:
            observed = [(stretch["spans"], stretch["cost"]) for stretch in disorders_of(summary)["stretches"]]
            _add_stretches(sums, summary, observed, self.chance_means(summary), jackknife)
        found = self.value(self.aligned) | {"samples": self.samples}
        return jackknife.attach(f"gamma_{self.model}", found, sums, gamma_statistic, 1)

    def position(self, jackknife: Jackknife) -> Result:
        if not self.settings.alpha or self.unshufflable:
            return undefined_gamma(results.WHOLE_TEXT if self.unshufflable else results.NO_POSITION)
        sums, gaps = Sums(4), [0.0, 0.0]
        for summary in self.aligned:
            own, chance = disorders_of(summary), chance_of(summary, self.model)["position"]
            _add_stretches(sums, summary, [s["position"] for s in own["stretches"]], chance, jackknife)
            gaps = [gaps[0] + own["position_gap"], gaps[1] + chance[2]]
        samples = position_samples(max(len(summary["annotators"]) for summary in self.aligned), self.settings)
        found = from_sums(sums.totals() + gaps) | {"samples": samples}
        return jackknife.attach("gamma_position", found, sums, gamma_statistic, 1)

    def categorial(self, jackknife: Jackknife) -> dict[str, Result]:
        """Gamma-cat and each gamma-k, by their keys in the categorial sums."""
        sums: dict[str, Sums] = defaultdict(lambda: Sums(4))
        exact, samples = True, first_samples(self.settings)
        for summary in self.aligned:
            own, chance = disorders_of(summary), chance_of(summary, self.model)
            exact &= not own["gap"] and not any(chance["gaps"][:samples])
            for number, stretch in enumerate(own["stretches"]):
                unit, share = jackknife.unit(summary["id"], number), stretch["spans"] / own["spans"]
                for key, (weight, distance) in stretch["categorial"].items():
                    sums[key].add(unit, distance, weight)
                for key, (weight, distance) in chance["categorial"].items() if share else ():
                    sums[key].add(unit, 0, 0, distance * share, weight * share)

        def of(key: str) -> Result:
            distance, weight, chance_distance, chance_weight = sums[key].totals()
            if not weight or self.unshufflable:
                return undefined_gamma(results.WHOLE_TEXT if self.unshufflable else results.NO_ALIGNED_SPANS)
            if not (chance_distance and chance_weight):
                return undefined_gamma(results.NO_CHANCE_CONFUSION) | {"observed": distance / weight}
            found = corrected(distance / weight, chance_distance / chance_weight, (0, 0))
            name = "gamma_cat" if key == ALL else f"gamma_k{key}"
            found |= {"exact": exact, "samples": samples}
            return jackknife.attach(name, found, sums[key], gamma_statistic, 1)

        return {key: of(key) for key in sorted({ALL, *sums})}


def _add_stretches(
    sums: Sums,
    summary: Summary,
    observed: Sequence[Sequence[float]],
    chance: Sequence[float],
    jackknife: Jackknife,
) -> None:
    """Chance samples know no stretches, so each gets a part of them in proportion to its spans."""
    places, total = len(summary["annotators"]), disorders_of(summary)["spans"]
    for number, (spans, cost) in enumerate(observed):
        if share := spans / total:
            unit = jackknife.unit(summary["id"], number)
            sums.add(unit, cost, spans / places, chance[0] * share, chance[1] / places * share)
