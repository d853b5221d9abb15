"""pygamma-agreement's side of gamma_speed.py, which runs it in the peers' environment and reads its JSON."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import cvxpy
import numpy as np
from pyannote.core import Segment
from pygamma_agreement import CombinedCategoricalDissimilarity, Continuum, ShuffleContinuumSampler
from pygamma_agreement.continuum import _compute_fast_alignment_job as align_as_fast_gamma_does

from benchmarks.timing import timed


def spans_of(continuum: Continuum) -> list[list[tuple[float, float, str]]]:
    return [
        [(unit.segment.start, unit.segment.end, unit.annotation) for unit in continuum.iter_annotator(name)]
        for name in continuum.annotators
    ]


def run(task: str, path: str, samples: int) -> Iterator[dict[str, Any]]:
    """`draw` samples, `align` them one at a time as `fast=True` does, or compute a whole `gamma`."""
    np.random.seed(0)
    continuum, sampler = Continuum.from_csv(path), ShuffleContinuumSampler()
    sampler.init_sampling(continuum)
    if task == "draw":
        yield from ({"spans": spans_of(sampler.sample_from_continuum)} for _ in range(samples))
        return
    dissimilarity = compiled_dissimilarity()
    if task == "gamma":
        cpu, wall, found = timed(continuum.compute_gamma, dissimilarity, samples, sampler=sampler, fast=True)
        yield {
            "cpu": cpu,
            "wall": wall,
            "spans": spans_of(continuum),
            "disorder": float(found.observed_disorder),
        }
        return
    continuum.measure_best_window_size(dissimilarity)

    def draw_and_align() -> tuple[Continuum, float]:
        sample = sampler.sample_from_continuum
        return sample, float(align_as_fast_gamma_does(dissimilarity, sample).disorder)

    for _ in range(samples):
        cpu, wall, (sample, disorder) = timed(draw_and_align)
        yield {"spans": spans_of(sample), "disorder": disorder, "cpu": cpu, "wall": wall}


@cache
def compiled_dissimilarity() -> CombinedCategoricalDissimilarity:
    """A small gamma compiles everything, which is no part of any time."""
    small, dissimilarity = Continuum(), CombinedCategoricalDissimilarity(alpha=1, beta=1)
    for number in range(40):
        small.add("ab"[number % 2], Segment(number, number + 2), "xyz"[number % 3])
    small.compute_gamma(dissimilarity, 2, sampler=ShuffleContinuumSampler())
    small.get_fast_alignment(dissimilarity, 2)
    return dissimilarity


if __name__ == "__main__":
    if cvxpy.CBC not in cvxpy.installed_solvers():
        sys.exit("cylp is missing, which would slow the peer. Install benchmarks/requirements.txt.")
    for request in json.loads(sys.argv[1]):
        for line in run(*request):
            print(json.dumps(line | {"path": request[1]}))
