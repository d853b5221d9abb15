"""The first report of a new installation, once its server has been up for a minute.

python -m benchmarks.first_gamma
"""

import json
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

from accordant.home import DATABASE
from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware, timed, verdict
from tests.support.servers import wait_until
from tests.support.site import Site

SECONDS_UP, TARGET, DOCUMENTS = 60, 3, 50
FINISHED = "SELECT requested_at, finished_at, result FROM agreement_report WHERE finished_at IS NOT NULL"


def main() -> None:
    print(hardware(), flush=True)
    with tempfile.TemporaryDirectory() as name:
        site, cache = Site(Path(name)), Path(name) / "compiled"
        site.env |= {"NUMBA_CACHE_DIR": str(cache), "DATABASE_URL": "", "REDIS_URL": ""}
        corpus = write_corpus(site.folder / "corpus.jsonl", DOCUMENTS)
        try:
            site.serve()
            up = time.time()
            time.sleep(SECONDS_UP)
            compiled = {file: file.stat().st_mtime - up for file in cache.rglob("*.nbc")}
            site.run("importdata", corpus, "--project", "Benchmark")  # A report follows by itself.
            with closing(sqlite3.connect(site.home / DATABASE)) as database:
                asked, finished, result = wait_until(lambda: database.execute(FINISHED).fetchall())[0]
            command = timed(site.run, "agreement", corpus).wall
            later = len(set(cache.rglob("*.nbc")) - compiled.keys())
        finally:
            site.close()
    seconds = (datetime.fromisoformat(finished) - datetime.fromisoformat(asked)).total_seconds()
    print(f"{len(compiled)} functions were compiled after {max(compiled.values()):.0f} s, and {later} later.")
    print(f"`accordant agreement` then takes {command:.1f} s on the same texts, with its start.")
    figure = f"{seconds:.1f} s, gamma {json.loads(result)['measures']['gamma']['value']:.3f}"
    sys.exit(not verdict(f"The first report, on {DOCUMENTS} texts", figure, f"{TARGET} s", seconds <= TARGET))


if __name__ == "__main__":
    main()
