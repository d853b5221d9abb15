"""How long `accordant --help` takes, and a second `accordant serve` until its first page."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import hardware, verdict
from tests.support.servers import is_listening, wait_until
from tests.support.site import Site

REPEATS = 3


def help_times(site: Site) -> tuple[float, float]:
    before, start = sum(psutil.Process().cpu_times()[2:4]), time.perf_counter()
    site.run("--help")
    return time.perf_counter() - start, sum(psutil.Process().cpu_times()[2:4]) - before


def first_page_times(site: Site) -> tuple[float, float]:
    """On the clock, and of the server's own process."""
    start = time.perf_counter()
    command = [*site.command, "serve", "--port", str(site.port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **site.surroundings) as server:
        try:
            wait_until(lambda: is_listening(site.port) or server.poll() is not None, seconds=600)
            site.get("/").raise_for_status()
            return time.perf_counter() - start, sum(psutil.Process(server.pid).cpu_times()[:2])
        finally:
            server.terminate()


def report(work: str, times: list[tuple[float, float]], target: float) -> bool:
    wall, cpu = map(median, zip(*times, strict=True))
    return verdict(work, f"{wall:.2f} s, with {cpu:.2f} s of processor time", f"{target} s", wall <= target)


def main() -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.env["PYTHONDONTWRITEBYTECODE"] = ""
        met = report("--help", [help_times(site) for _ in range(REPEATS)], 0.3)
        first_page_times(site)
        met &= report("A second start's first page", [first_page_times(site) for _ in range(REPEATS)], 3)
    sys.exit(not met)


if __name__ == "__main__":
    main()
