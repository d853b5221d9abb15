"""Timing and reporting for the benchmarks. It needs only the standard library, so a peer can use it too."""

import os
import platform
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple


class Timed(NamedTuple):
    cpu: float  # seconds, of all the process's threads together
    wall: float
    value: Any


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> Timed:
    cpu, wall = time.process_time(), time.perf_counter()
    value = work(*arguments, **options)
    return Timed(time.process_time() - cpu, time.perf_counter() - wall, value)


def in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    """Run `work` where nothing earlier has raised the peak of memory."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def hardware() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, "
        f"Python {platform.python_version()}, load average {os.getloadavg()[0]:.1f}"
    )


def verdict(work: str, figure: str, target: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {work}: {figure} (target: {target})", flush=True)
    return met
