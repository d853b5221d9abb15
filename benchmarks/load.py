"""Annotators save in the large project while reports run: 100 on PostgreSQL, or 20 on `accordant serve`.

python -m benchmarks.load FOLDER {sqlite,postgresql} [--seconds N] [--whole]

Reports on a round of 5,000 documents follow each other, so that every step of one, down to deleting its
predecessor's rows, happens within a minute. `--whole` waits for one on all the documents instead.
"""

import json
import random
import sys
import threading
import time
from argparse import Namespace
from contextlib import ExitStack
from statistics import quantiles
from typing import Any

from benchmarks.large_project import large_site, parser
from benchmarks.load_annotators import SECONDS_BETWEEN_SAVES, Annotator, Browser
from benchmarks.timing import hardware, verdict
from common.filters import counted
from tests.support.servers import Redis, wait_until
from tests.support.site import Site

ANNOTATORS = {"postgresql": 100, "sqlite": 20}
TARGET_MS = 200
PREPARE = "from benchmarks.load_rounds import prepare; result = prepare({annotators}, whole={whole})"
CHECK = "from benchmarks.load_rounds import lost_edits; result = lost_edits({path!r})"


def main(options: Namespace) -> bool:
    with ExitStack() as running, large_site(options) as site:
        cast = site.evaluate(PREPARE.format(annotators=ANNOTATORS[options.database], whole=options.whole))
        if options.database == "postgresql":
            site.env |= {
                "REDIS_URL": running.enter_context(Redis()).url,
                "ACCORDANT_URL": "https://localhost",
            }
            site._start("web", "--port", str(site.port))
            site.worker()
        else:
            site.serve()
        wait_until(lambda: site.get("/health/").status_code == 200)
        print(hardware(), flush=True)
        annotators = [Annotator(Browser(site, session), work, cast) for session, work in cast["annotators"]]
        ended = threading.Event()
        threads = [threading.Thread(target=each.work_until, args=[ended]) for each in annotators]
        for thread in threads:
            thread.start()
        try:
            reports = keep_reporting(Browser(site, cast["lead"]), cast["round"], options)
        finally:
            ended.set()
            for thread in threads:
                thread.join()
        return judged(site, annotators, reports)


def keep_reporting(lead: Browser, round_id: int, options: Namespace) -> int:
    """Until the time is up and the last report is done. Returns how many there were."""
    path, finished, deadline = f"rounds/{round_id}/report/", 0, time.monotonic() + options.seconds
    while not finished or (time.monotonic() < deadline and not options.whole):
        lead.send("POST", path, {"seed": random.randrange(2**30)}).raise_for_status()
        while (job := _job(lead, path)) and job["status"] != "done":
            assert job["status"] != "failed", job
            time.sleep(1)
        finished += 1
    time.sleep(2 * SECONDS_BETWEEN_SAVES)  # The earlier report's rows are deleted now.
    return finished


def _job(lead: Browser, path: str) -> Any:
    response = lead.send("GET", path)
    response.raise_for_status()
    return response.json()["job"]


def judged(site: Site, annotators: list[Annotator], reports: int) -> bool:
    errors = [error for each in annotators for error in each.errors]
    edits = [edit for each in annotators for edit in each.acknowledged]
    path = site.folder / "acknowledged.json"
    path.write_text(json.dumps(edits))
    lost = site.evaluate(CHECK.format(path=str(path)))
    waits = [1000 * seconds for each in annotators for seconds in each.waits]
    percentile = [0.0, *quantiles(waits, n=100, method="inclusive")]
    times = ", ".join(f"{percentile[share]:.0f} ms for {share}%" for share in (50, 95, 99))
    print(f"{len(annotators)} annotators saved {len(waits):,} times during {counted(reports, 'report')}")
    return all(
        [
            verdict("Errors", f"{len(errors)} {errors[:3] or ''}".strip(), "none", not errors),
            verdict("Edits lost", f"{len(lost)} of {len(edits):,}", "none", not lost),
            verdict(
                "Saves",
                f"{times}, {max(waits):.0f} ms at most",
                f"{TARGET_MS} ms for 95%",
                percentile[95] < TARGET_MS,
            ),
        ]
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=int, default=40, help="no report starts after so long")
    arguments.add_argument("--whole", action="store_true", help="one report, on all the documents")
    sys.exit(not main(arguments.parse_args()))
