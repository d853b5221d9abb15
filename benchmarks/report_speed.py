"""A round's report on PostgreSQL and Redis with real workers: the first, and after one more submission.

python -m benchmarks.report_speed [--only whole current workers memory] [--documents 10000]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware, verdict
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

ROWS = ("whole", "current", "workers", "memory")
RUNS = 5
SECONDS_BETWEEN_SUBMISSIONS = 5
MOST_SECONDS = 3600


def forget() -> None:
    """Empty every cache, and have workers leave the round alone until it changes. This runs in the site."""
    from django.apps import apps
    from django.db import connection

    from agreement.models import Upkeep
    from annotation.models import Round
    from curation.models import CaseList, ListedCase, ListedDocument

    round_ = Round.objects.get()
    Upkeep.objects.update_or_create(round=round_, defaults={"revision": round_.revision})
    models = {*apps.get_app_config("agreement").get_models(), ListedCase, ListedDocument, CaseList} - {Upkeep}
    with connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {', '.join(model._meta.db_table for model in models)} CASCADE")


def first_report(worker_id: int) -> tuple[float, float, float]:
    """Seconds, and the peak of memory in MB: of the largest process, and of all. This runs in the site."""
    from agreement.actions import request_report
    from annotation.models import Round

    forget()
    report, worker, largest, total = request_report(Round.objects.get()), psutil.Process(worker_id), 0, 0
    while not report.finished_at:
        time.sleep(0.25)
        sizes = [process.memory_info().rss for process in (worker, *worker.children(recursive=True))]
        largest, total = max(largest, *sizes), max(total, sum(sizes))
        _check_jobs()
        report.refresh_from_db(fields=["finished_at"])
    return (report.finished_at - report.requested_at).total_seconds(), largest / 1e6, total / 1e6


def after_submissions() -> list[tuple[float, float]]:
    """For each, the seconds until the headline and until the whole report follow. This runs in the site."""
    from annotation.actions.staffing import add_annotator
    from annotation.editor.actions import apply_batch
    from annotation.editor.operations import Batch
    from annotation.models import Round
    from projects.actions.projects import add_member
    from projects.models import User

    round_, found = Round.objects.get(), []
    late = add_member(round_.project, User.objects.create(username="late"), "annotator")
    add_annotator(round_, late, most=RUNS)
    for assignment in round_.assignments.filter(annotator=late):
        work = round_.assignments.filter(document=assignment.document_id, status="submitted")[0].work
        edits = [
            *({"type": "put_span", "span": span} for span in work["spans"]),
            *({"type": "answer", "question": id_, "label": own} for id_, own in work["answers"].items()),
            {"type": "submit"},
        ]
        operations = [own | {"key": f"k{number}"} for number, own in enumerate(edits)]
        time.sleep(SECONDS_BETWEEN_SUBMISSIONS)
        began = time.monotonic()
        apply_batch(assignment, late, Batch.model_validate({"base_revision": 0, "operations": operations}))
        round_.refresh_from_db()
        current, seconds = round_.reports.filter(round_revision=round_.revision), []
        for wanted in current, current.exclude(finished_at=None):
            while not wanted.exists():
                time.sleep(0.03)
                if time.monotonic() - began > 10:
                    _check_jobs()
            seconds.append(time.monotonic() - began)
        assert (
            current.get().figures["counts"]["submissions"]
            == round_.assignments.filter(status="submitted").count()
        )
        found.append((seconds[0], seconds[1]))
    return found


def _check_jobs() -> None:
    from jobs.models import Job

    assert not (errors := list(Job.objects.filter(status="failed").values_list("error", flat=True))), errors


def _in(site: Site, call: str) -> Any:
    return site.evaluate(f"from benchmarks import report_speed; result = report_speed.{call}", MOST_SECONDS)


@contextmanager
def _site_with(documents: int) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres, Redis() as redis:
        site = Site(Path(name))
        site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
        corpus = write_corpus(site.folder / "corpus.jsonl", documents)
        imported = site.run("importdata", corpus, "--project", "Benchmark", timeout=MOST_SECONDS)
        print(imported.stdout.splitlines()[0], flush=True)
        site.run("agreement", write_corpus(site.folder / "warm-up.jsonl", 50))  # compiles the kernels
        _in(site, "forget()")
        yield site


@contextmanager
def _workers(site: Site, count: int) -> Iterator[int]:
    """The id of their process, once they have done what the import left for them."""
    worker = site.worker("--concurrency", str(count))
    try:
        site.wait_for("result = not Job.objects.filter(status__in=['queued', 'running', 'waiting']).exists()")
        worker.wait_until_idle()
        yield worker.popen.pid
    finally:
        worker.stop()


def _listed(values: list[float]) -> str:
    return f"{median(values):.2f}, the median of {', '.join(f'{value:.2f}' for value in values)}"


def _speeds(site: Site, only: list[str]) -> Iterator[bool]:
    ones, twos, following = [], [], []
    for run in range(RUNS if "workers" in only else 1):
        if "workers" in only:
            with _workers(site, 1) as worker:
                ones.append(_in(site, f"first_report({worker})")[0])
        with _workers(site, 2) as worker:
            twos.append(_in(site, f"first_report({worker})")[0])
            if "current" in only and run == (RUNS - 1 if "workers" in only else 0):
                following = _in(site, "after_submissions()")
    if "whole" in only:
        yield verdict("Seconds for the first report", _listed(twos), "20 for 10,000", median(twos) <= 20)
    for place, what in enumerate(["the headline", "the whole report"] if following else []):
        seconds = [own[place] for own in following]
        yield verdict(f"Seconds from a submission to {what}", _listed(seconds), "2", median(seconds) <= 2)
    if ratios := [one / two for one, two in zip(ones, twos, strict=False)]:
        yield verdict("One worker's time over two workers'", _listed(ratios), "1.7", median(ratios) >= 1.7)


def _memory(site: Site) -> bool:
    with _workers(site, 2) as worker:
        seconds, largest, total = _in(site, f"first_report({worker})")
    figure = f"{largest:.0f} MB in the largest process, {total:.0f} MB in all, over {seconds:.0f} s"
    return verdict("Memory for the first report", figure, "1 GB to pool 100,000", largest <= 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument(
        "--documents", type=int, default=10_000, help="The row on memory has ten times as many."
    )
    options, met = parser.parse_args(), []
    print(hardware())
    if set(options.only) - {"memory"}:
        with _site_with(options.documents) as site:
            met += _speeds(site, options.only)
    if "memory" in options.only:
        with _site_with(10 * options.documents) as site:
            met.append(_memory(site))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
