"""How long a small import waits while a long report is under way, under `serve` and under one `worker`.

python -m benchmarks.short_jobs [DOCUMENTS]
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware, verdict
from tests.support.servers import Postgres, Redis
from tests.support.site import Site
from tests.support.team import Team

TARGET_SECONDS, IMPORTS = 1, 5
START_REPORT = """
import time
from agreement.actions import request_report
result = request_report(Round.objects.get(project__name="Large")).job_id
while not Job.objects.filter(parent=result, lane="long", status="running").exists():
    time.sleep(0.05)
"""


def seconds_to_import(team: Team) -> float:
    began, path = time.perf_counter(), team.start_import(5, dry_run=True)
    while (status := team.job(path)["status"]) in ("queued", "running"):
        time.sleep(0.02)
    assert status == "done"
    return time.perf_counter() - began


def passes(name: str, folder: Path, documents: int, **environment: str) -> bool:
    folder.mkdir()
    site = Site(folder)
    site.env |= environment
    corpus = write_corpus(folder / "corpus.jsonl", documents)
    try:
        site.serve()
        if environment:
            site.worker()
        team = Team(site)
        alone = median(seconds_to_import(team) for _ in range(IMPORTS))
        site.run("importdata", corpus, "--project", "Large")
        job = site.evaluate(START_REPORT, timeout=120)
        slowest = max(seconds_to_import(team) for _ in range(IMPORTS))
        is_under_way = site.evaluate(f"result = not Job.objects.get(pk={job}).is_finished")
    finally:
        site.close()
    figure = f"{slowest:.2f} s at most, against a median of {alone:.2f} s without the report"
    figure += "" if is_under_way else ". The report ended first: give it more documents"
    return verdict(name, figure, f"{TARGET_SECONDS} s", is_under_way and slowest < TARGET_SECONDS)


def main(documents: int) -> bool:
    print(hardware())
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres, Redis() as redis:
        servers = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
        embedded = passes("A preview under serve", Path(name) / "serve", documents)
        return passes("A preview under one worker", Path(name) / "worker", documents, **servers) and embedded


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
