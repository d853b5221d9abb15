"""pygamma-agreement's side of gamma_speed.py, which runs it in the peers' environment and reads its JSON."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import cvxpy
import numpy as np
from pygamma_agreement import CombinedCategoricalDissimilarity, Continuum, ShuffleContinuumSampler
from pygamma_agreement.continuum import _compute_fast_alignment_job as align_as_fast_gamma_does

from benchmarks.timing import timed


def spans_of(continuum: Continuum) -> list[list[tuple[float, float, str]]]:
    return [
        [(unit.segment.start, unit.segment.end, unit.annotation) for unit in continuum.iter_annotator(name)]
        for name in continuum.annotators
    ]


def run(task: str, path: str, samples: int) -> Iterator[dict[str, Any]]:
    """Draw samples. To `align` them too is the loop of `compute_gamma(fast=True)`, without its set-up."""
    np.random.seed(0)
    continuum, dissimilarity = Continuum.from_csv(path), CombinedCategoricalDissimilarity(alpha=1, beta=1)
    sampler = ShuffleContinuumSampler()
    sampler.init_sampling(continuum)
    if task == "draw":
        yield from ({"spans": spans_of(sampler.sample_from_continuum)} for _ in range(samples))
        return
    continuum.measure_best_window_size(dissimilarity)  # aligns a window, which compiles everything

    def draw_and_align() -> tuple[Continuum, float]:
        sample = sampler.sample_from_continuum
        return sample, float(align_as_fast_gamma_does(dissimilarity, sample).disorder)

    for _ in range(samples):
        cpu, wall, (sample, disorder) = timed(draw_and_align)
        yield {"spans": spans_of(sample), "disorder": disorder, "cpu": cpu, "wall": wall}


if __name__ == "__main__":
    if cvxpy.CBC not in cvxpy.installed_solvers():
        sys.exit("cylp is missing, which would slow the peer. Install benchmarks/requirements.txt.")
    for line in run(sys.argv[1], sys.argv[2], int(sys.argv[3])):
        print(json.dumps(line))
