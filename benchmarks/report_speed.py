"""A round's report from request to result, on PostgreSQL and Redis with real workers.

python -m benchmarks.report_speed [DOCUMENTS]
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
import psycopg

from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware, timed, verdict
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

REQUEST = """
from agreement.actions import request_report
result = request_report(Round.objects.get(), {{"seed": {seed}}}).job_id
"""
FORGET = "TRUNCATE agreement_report, agreement_measurement CASCADE"
BY_KIND = "from benchmarks.report_speed import cpu_by_kind; result = cpu_by_kind()"


def cpu_by_kind() -> dict[str, float]:
    """Runs the queued jobs in the site's own process. Those of the kind "report" cannot be shared."""
    from jobs.execution import claim, execute
    from jobs.models import Job

    seconds = Counter[str]()
    while job := Job.objects.filter(status="queued").order_by("pk").first():
        seconds[job.kind] += timed(execute, claim(job.pk)).cpu
    assert not Job.objects.exclude(status="done").exists()
    return seconds


def forget_reports(site: Site) -> None:
    """So that each run has the same work."""
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute(FORGET)


def timed_report(site: Site, workers: int, seed: int) -> tuple[float, float, int]:
    """Seconds, the peak of all workers' memory in MB, and the number of documents that were aligned."""
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:
        keys = "SELECT document_id, key FROM agreement_measurement"
        before = set(database.execute(keys))
        worker = site.worker("--concurrency", str(workers))
        worker.wait_until_idle()
        job = site.evaluate(REQUEST.format(seed=seed))
        state, peak = ("queued", 0.0), 0
        while state[0] != "done":
            time.sleep(0.2)
            query = "SELECT status, extract(epoch FROM now() - created_at)::float FROM jobs_job WHERE id = %s"
            state = database.execute(query, [job]).fetchall()[0]
            assert state[0] != "failed", worker.output()
            processes = [psutil.Process(worker.popen.pid), *worker.children()]
            peak = max(peak, sum(process.memory_info().rss for process in processes))
        worker.stop()
        return state[1], peak / 1e6, len(set(database.execute(keys)) - before)


def main(documents: int) -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres, Redis() as redis:
        site = Site(Path(name))
        site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
        corpus = write_corpus(site.folder / "corpus.jsonl", documents)
        print(site.run("importdata", corpus, "--project", "Benchmark").stdout.splitlines()[0])
        site.run("agreement", write_corpus(site.folder / "warm-up.jsonl", 50))  # compiles the kernels
        try:
            cpu = site.evaluate(REQUEST.format(seed=2) + BY_KIND)
            share = cpu["report"] / sum(cpu.values())
            print(f"{sum(cpu.values()):.1f} s of CPU, {share:.0%} of it in steps that workers cannot share")
            forget_reports(site)
            one, _, _ = timed_report(site, workers=1, seed=2)
            forget_reports(site)
            two, memory, _ = timed_report(site, workers=2, seed=2)
            with corpus.open() as lines:
                late = json.loads(next(lines)) | {"annotations": [{"annotator": "late", "spans": []}]}
            corpus.write_text(json.dumps(late))
            site.run("importdata", corpus, "--project", "Benchmark")
            again, _, aligned = timed_report(site, workers=2, seed=2)
        finally:
            site.close()
    verdict(
        "Two workers", f"{two:.1f} s, {memory:.0f} MB", "60 s, 1 GB for 10,000", two < 60 and memory < 1000
    )
    verdict("One worker", f"{one:.1f} s, {one / two:.2f} times as long", "1.6 times", one / two >= 1.6)
    verdict("After one more submission", f"{again:.1f} s, {aligned} aligned", "1 aligned", aligned == 1)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
