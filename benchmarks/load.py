"""Annotators save in the large project while reports run: 200 on PostgreSQL, or 20 on `accordant serve`.

python -m benchmarks.load FOLDER {sqlite,postgresql} [--runs N] [--seconds N] [--annotators N] [--whole]

The annotators' round keeps its own report current. Beside that, a lead asks for one report after another
on a round of up to 5,000 documents, or with `--whole` on all of them, so the worker is never idle.
"""

import json
import math
import random
import sys
import threading
import time
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import quantiles
from typing import Any, NamedTuple

from benchmarks.large_project import large_site, parser
from benchmarks.load_annotators import SECONDS_BETWEEN_SAVES, Annotator, Browser
from benchmarks.load_costs import WEB, megabytes, processor_seconds
from benchmarks.timing import hardware, verdict
from common.filters import counted
from tests.support.servers import Redis, wait_until
from tests.support.site import Site

ANNOTATORS = {"postgresql": 200, "sqlite": 20}
TARGET_MS = 200
FEWEST_SAVES_A_DOCUMENT, FETCHED_AHEAD = 3, 12
IN_SITE = "from benchmarks.load_rounds import *; result = {}"


class Run(NamedTuple):
    annotators: list[Annotator]
    reports: int  # that the lead asked for and got
    share_reporting: float  # of the lead's looks, those that found the report under way
    seconds: float
    used: Counter[str]  # processor seconds


def main(options: Namespace) -> bool:
    with ExitStack() as running, large_site(options) as site:
        people = options.annotators or ANNOTATORS[options.database]
        saves = options.seconds / SECONDS_BETWEEN_SAVES
        each = options.runs * math.ceil(saves / FEWEST_SAVES_A_DOCUMENT + 1) + FETCHED_AHEAD
        cast = site.evaluate(IN_SITE.format(f"prepare({people}, {each}, whole={options.whole})"))
        if options.database == "postgresql":
            site.env |= {
                "REDIS_URL": running.enter_context(Redis()).url,
                "ACCORDANT_URL": "https://localhost",
            }
            site.worker()
            site.env["PGAPPNAME"] = WEB
            site._start("web", "--port", str(site.port))
            del site.env["PGAPPNAME"]
        else:
            site.serve()
        wait_until(lambda: site.get("/health/").status_code == 200)
        print(hardware(), flush=True)
        lead = Browser(site, cast["lead"])
        with ThreadPoolExecutor(
            8
        ) as pool:  # The servers are past their first requests, as on any working day.
            list(pool.map(lambda _: lead.send("GET", "projects/").json(), range(40)))
        team = [(Browser(site, session), iter(work)) for session, work in cast["annotators"]]
        runs = [
            run(site, [Annotator(*own, cast) for own in team], lead, cast["round"], options.seconds)
            for _ in range(options.runs)
        ]
        are_quick = [judged(number, own) for number, own in enumerate(runs, 1)]
        return is_all_stored(site, runs, cast) and all(are_quick)


def run(site: Site, annotators: list[Annotator], lead: Browser, round_id: int, seconds: float) -> Run:
    path, ended = f"rounds/{round_id}/report/", threading.Event()
    threads = [threading.Thread(target=each.work_until, args=[ended]) for each in annotators]
    keep_reporting(lead, path)
    before, began, looks = processor_seconds(site), time.monotonic(), list[bool]()
    for thread in threads:
        thread.start()
    try:
        while time.monotonic() < began + seconds:
            time.sleep(0.5)
            looks.append(keep_reporting(lead, path))
    finally:
        ended.set()
        for thread in threads:
            thread.join()
    used = processor_seconds(site) - before
    return Run(annotators, looks.count(False), sum(looks) / len(looks), time.monotonic() - began, used)


def keep_reporting(lead: Browser, path: str) -> bool:
    """Whether a report was under way. If not, one is asked for, with a new seed so that nothing is reused."""
    answer = lead.send("GET", path)
    job = None if answer.status_code == 404 else answer.json()["job"]
    if job and job["status"] != "done":
        assert job["status"] != "failed", job
        return True
    lead.send("POST", path, {"seed": random.randrange(2**30)}).json()
    return False


def judged(number: int, own: Run) -> bool:
    waits = [1000 * seconds for each in own.annotators for seconds in each.waits]
    percentile = [0.0, *quantiles(waits, n=100, method="inclusive")]
    times = ", ".join(f"{percentile[share]:.0f} ms for {share}%" for share in (50, 95, 99))
    print(f"Run {number}: {len(own.annotators)} annotators saved {len(waits):,} times")
    print("  Cores in use:", ", ".join(f"{name} {used / own.seconds:.2f}" for name, used in own.used.items()))
    costs = [f"{name} {1000 * used / len(waits):.1f} ms" for name, used in own.used.items() if WEB in name]
    print("  Processor time of a save, with its share of all other requests:", ", ".join(costs))
    figure = f"{times}, {max(waits):.0f} ms at most"
    reporting = f"{own.share_reporting:.0%} of the time, and {own.reports} ended"
    return all(
        [
            verdict("The lead's reports under way", reporting, "80%", own.share_reporting >= 0.8),
            verdict(f"Saves in run {number}", figure, f"{TARGET_MS} ms for 95%", percentile[95] < TARGET_MS),
        ]
    )


def is_all_stored(site: Site, runs: list[Run], cast: dict[str, Any]) -> bool:
    annotators = [each for own in runs for each in own.annotators]
    errors = [error for each in annotators for error in each.errors]
    edits = [edit for each in annotators for edit in each.acknowledged]
    submissions = sum(operation["type"] == "submit" for _, operation in edits)
    print("Memory:", ", ".join(f"{name} {size:.0f} MB" for name, size in megabytes(site).items()))
    path = site.folder / "acknowledged.json"
    path.write_text(json.dumps(edits))
    lost, (revision, reported), sizes = site.evaluate(
        IN_SITE.format(f"[lost_edits({str(path)!r}), revisions(), sizes()]")
    )
    print(f"The annotators' round reported by itself on {reported} of {counted(submissions, 'submission')}.")
    if sizes:
        save = (sizes["work"] - cast["sizes"]["work"]) / len(edits)
        log = (sizes["log"] - cast["sizes"]["log"]) / len(edits)
        print(f"A save adds {save:,.0f} bytes to the tables, and {log:,.0f} to the log, reports included.")
        print(f"A document with three submissions and a report takes {cast['sizes']['document']:,.0f} bytes.")
    return all(
        [
            verdict("Errors", f"{len(errors)} {errors[:3] or ''}".strip(), "none", not errors),
            verdict("Edits lost", f"{len(lost)} of {len(edits):,}", "none", not lost),
            verdict("The round's revision", f"{revision:,}", f"{submissions:,}", revision == submissions),
        ]
    )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--runs", type=int, default=3)
    arguments.add_argument("--seconds", type=int, default=60, help="of each run")
    arguments.add_argument("--annotators", type=int)
    arguments.add_argument("--whole", action="store_true", help="report on all the documents")
    sys.exit(not main(arguments.parse_args()))
