"""Pools chance samples into the expected disorder, and decides how many of them are enough."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from agreement.measures.chance.donors import has_enough_donors
from agreement.measures.chance.sampling import Samples
from agreement.measures.inputs import Settings
from agreement.measures.pooling.ledger import Ledger, Row
from agreement.measures.pooling.summary import Summary
from agreement.measures.scope import Scope
from agreement.measures.spans.disorder import FIRST_SAMPLES, Chance

MOST_SAMPLES = 3000
PRECISION = 0.02
# What all the samples of a round may cost, in units of roughly a microsecond, before precision gives way.
SAMPLING_EFFORT = 60_000_000
MOST_STORED_SAMPLES = 3_000_000  # of all documents together, under each chance model

Model = Literal["mix", "shuffle", "corpus"]
MODELS: tuple[Model, ...] = get_args(Model)
BORROWING: tuple[Model, ...] = ("mix", "corpus")


class Expected(NamedTuple):
    mean: float
    gap: float
    error: float | None  # half the width of the mean's 95% interval


def models_of(ledger: Ledger, scope: Scope) -> list[Model]:
    """The chance models under which a round is measured."""
    models = [model for model in MODELS if f"gamma_{model}" in scope]
    if "corpus" in models and not has_enough_donors(
        len(ledger.compared), _most_places(ledger.rows("places"))
    ):
        models.remove("corpus")
    return models


def _most_places(rows: Sequence[Row]) -> int:
    return max((row.names[0] for row in rows), default=0)


class Drawn:
    """The chance samples of the documents that gamma pools under one model."""

    def __init__(self, ledger: Ledger, model: Model) -> None:
        self.ledger, self.model = ledger, model
        aligned, in_part = ledger.total("aligned") or (0, 0)
        sampled, unmarked, self.effort = map(int, ledger.total("sampled", model) or (0, 0, 0))
        self.documents = int(aligned) + unmarked
        self.most_places = _most_places(ledger.rows("sampled", model))
        lengths = (len(row.values) for row in ledger.rows("costs", model, "gamma"))
        self.held = min(lengths, default=0) if sampled == self.documents else 0
        # Whether all spans cover their whole text, and the model has no other text to take them to.
        self.unshufflable = not in_part and (model == "shuffle" or (model == "mix" and self.documents == 1))

    def sums(self, samples: int, measure: str = "gamma") -> np.ndarray:
        """The costs, sizes and gaps of the first samples, as `pooled` gives them."""
        sums = np.zeros((3, samples))
        for total, kind in zip(sums, ("costs", "sizes", "gaps"), strict=True):
            for row in self.ledger.rows(kind, self.model, measure):
                total += row.values[:samples]
        return sums


def sampled(summaries: Iterable[Summary], model: Model) -> list[Summary]:
    """The documents that gamma pools: those with spans, and those without whose chance samples have some."""
    return [summary for summary in summaries if summary["disorders"] or summary[model]]


def chance_of(summary: Summary, model: Model) -> Chance:
    chance = summary[model]
    assert chance is not None
    return chance


def pooled(documents: Iterable[tuple[Samples, int]], samples: int) -> np.ndarray:
    """The costs, sizes and gaps of the first samples, summed over documents that have so many places."""
    costs, sizes, gaps = sums = np.zeros((3, samples))
    for own, places in documents:
        costs += own["costs"][:samples]
        sizes += np.divide(own["spans"][:samples], places)
        if own["gaps"]:
            gaps += own["gaps"][:samples]
    return sums


def mean_disorder(sums: np.ndarray, model: Model) -> Expected | None:
    """The mean disorder of pooled samples, leaving out any in which no span was drawn."""
    costs, sizes, gaps = sums
    if model == "mix":
        return _weighted_by_size(costs, sizes, gaps)
    drawn = sizes > 0
    disorders = costs[drawn] / sizes[drawn]
    if not (count := len(disorders)):
        return None
    mean = float(disorders.sum()) / count
    squares = float(((disorders - mean) ** 2).sum())
    error = 1.96 * math.sqrt(squares / (count - 1) / count) if count > 1 else None
    return Expected(mean, float((gaps[drawn] / sizes[drawn]).sum()) / count, error)


def _weighted_by_size(costs: np.ndarray, sizes: np.ndarray, gaps: np.ndarray) -> Expected | None:
    """Mixed samples differ in size. Unweighted, the small ones would count too much on a few texts."""
    if not (size := float(sizes.sum())):
        return None
    mean, count = float(costs.sum()) / size, len(sizes)
    squares = float(((costs - mean * sizes) ** 2).sum())
    error = 1.96 * math.sqrt(squares * count / (count - 1)) / size if count > 1 else None
    return Expected(mean, float(gaps.sum()) / size, error)


def samples_needed(drawn: Drawn, settings: Settings) -> int:
    """Replays the stopping rule from its start, so that samples beyond those it asks for change nothing."""
    if not drawn.documents:
        return 0
    samples = settings.samples or FIRST_SAMPLES
    if settings.samples or drawn.unshufflable:
        return samples
    while samples <= drawn.held:
        expected = mean_disorder(drawn.sums(samples), drawn.model)
        if expected is None or expected.error is None:
            wanted = 2 * samples
        elif expected.error <= PRECISION * expected.mean:
            break
        else:
            shortfall = expected.error / (PRECISION * expected.mean)
            wanted = max(samples + 10, math.ceil(samples * shortfall**2))
        affordable = SAMPLING_EFFORT * FIRST_SAMPLES // max(1, drawn.effort)
        wanted = min(wanted, affordable, MOST_SAMPLES, MOST_STORED_SAMPLES // drawn.documents)
        if wanted <= samples:
            break
        samples = wanted
    return samples
