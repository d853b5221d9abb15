"""Gamma of a single document, within a pair of annotators, and with an annotator left out."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from agreement.measures import results
from agreement.measures.chance.expected import Model, chance_of, mean_disorder
from agreement.measures.chance.sampling import Samples
from agreement.measures.pooling.adding import Additive, packed, unpacked
from agreement.measures.pooling.gamma import corrected, from_sums, undefined_gamma
from agreement.measures.pooling.ground import Ground
from agreement.measures.pooling.summary import Summary, disorders_of
from agreement.measures.results import Result
from agreement.measures.spans.disorder import MOST_REALIGNED, first_samples

Row = Sequence[float]


class Part(NamedTuple):
    """What some annotators of one document add to a gamma."""

    observed: Row  # cost, number of spans and gap
    chance: Samples
    places: int


def whole(summary: Summary, model: Model) -> Part:
    own, places = disorders_of(summary), len(summary["annotators"])
    return Part((own["cost"], own["spans"], own["gap"]), chance_of(summary, model), places)


def of_pair(summary: Summary, number: int, model: Model) -> Part:
    if len(summary["annotators"]) == 2:
        return whole(summary, model)
    chance = chance_of(summary, model)["pairs"]
    return Part(_observed(summary, "pairs", number), chance[number % len(chance)], 2)


def without_each(summary: Summary, ground: Ground) -> list[Part]:
    """For each annotator, the document without them. Nothing is left of one with two."""
    places, chance = len(summary["annotators"]), chance_of(summary, ground.model)
    if places == 2:
        return []
    if places == 3:
        return [of_pair(summary, number, ground.model) for number in (2, 1, 0)]
    observed = [_observed(summary, "without", number) for number in range(places)]
    if places <= MOST_REALIGNED:
        rows = chance["without"]
        return [Part(own, rows[number % len(rows)], places - 1) for number, own in enumerate(observed)]
    # Striking a random place from an alignment saves, on average, just its share of the lone spans.
    first = first_samples(ground.settings)
    mean = sum(chance["costs"][:first]) / first
    kept = 1 - chance["singles"] / places / mean if mean else 1
    # It leaves the spans for each place as they were, so the sizes are those of the whole document.
    struck = Samples(costs=[cost * kept for cost in chance["costs"]], spans=chance["spans"], gaps=[])
    return [Part((cost, spans * places / (places - 1), gap), struck, places) for cost, spans, gap in observed]


def _observed(summary: Summary, subgroups: str, number: int) -> Row:
    return summary["subgroups"][subgroups][number] if summary["disorders"] else (0.0, 0, 0.0)


class GammaSums(Additive):
    """Cost, size and gap: as observed in the first column, then in each sample that all its parts have."""

    def __init__(self) -> None:
        self.sums: np.ndarray | None = None

    def add(self, parts: Sequence[Part], samples: int) -> None:
        if parts:
            self.add_sums(sums_of(parts, samples))

    def dumped(self) -> list[Any]:
        return [] if self.sums is None else [packed(self.sums)]

    def absorb(self, dumped: list[Any]) -> None:
        for text in dumped:
            self.add_sums(unpacked(text).reshape(3, -1))

    def add_sums(self, sums: np.ndarray) -> None:
        self.sums = sums if self.sums is None else _plus(self.sums, sums)


def _plus(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    width = min(one.shape[1], other.shape[1])
    return one[:, :width] + other[:, :width]


def sums_of(parts: Sequence[Part], samples: int) -> np.ndarray:
    samples = min(samples, *[len(part.chance["costs"]) for part in parts])
    numbers, no_gaps = list[float](), [0.0] * samples
    for (cost, spans, gap), chance, _ in parts:
        numbers += cost, *chance["costs"][:samples], spans, *chance["spans"][:samples]
        numbers += gap, *(chance["gaps"][:samples] or no_gaps)
    # NumPy is several times slower at reading a list.
    table = np.frombuffer(array("d", numbers)).reshape(len(parts), 3, -1)
    if len(parts) == 1:
        table[0, 1] /= parts[0].places
        return table[0]
    table[:, 1] /= np.array([part.places for part in parts])[:, None]
    return table.sum(axis=0)


def gamma_of(sums: np.ndarray, model: Model) -> Result:
    return from_sums(sums[:, 0].tolist(), sums[:, 1:], model)


def gamma_of_documents(sums: np.ndarray, ground: Ground, *, is_whole_text: bool) -> Result:
    """Of whole documents with spans. Their disorder is given even where chance says nothing."""
    cost, size, gap = sums[:, 0].tolist()
    is_unshufflable = ground.why_no_gamma or (is_whole_text and ground.model == "shuffle")
    if is_unshufflable or (expected := mean_disorder(sums[:, 1:], ground.model)) is None:
        reason = results.WHOLE_TEXT if is_unshufflable else results.EMPTY_SAMPLES
        return undefined_gamma(reason) | {"observed": cost / size, "exact": not gap}
    return corrected(cost / size, expected.mean, (gap / size, expected.gap), expected.error)


def gamma_after(change: GammaSums, total: GammaSums, model: Model) -> Result:
    assert total.sums is not None
    sums = total.sums.copy() if change.sums is None else _plus(total.sums, change.sums)
    sums[sums < 1e-7] = 0  # subtraction leaves crumbs
    return gamma_of(sums, model) if sums[1, 0] else undefined_gamma(results.NOTHING_LEFT)
