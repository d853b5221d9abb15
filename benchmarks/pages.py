"""How long pages take on a round of 10,000 simulated documents, on SQLite.

python -m benchmarks.pages [DOCUMENTS]

A page is asked for through Django's test client, so the time includes middleware, queries and templates, and
no network.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware, verdict
from tests.support.site import Site

TARGET_MS = 500
REQUESTS = 5
PAGES = {
    "Overview": "/projects/{project}/",
    "Report": "/rounds/{round}/report/",
    "Report's documents, last page": "/rounds/{round}/report/tables/documents/?page=100000",
    "Cases": "/rounds/{round}/cases/",
    "Cases, last page": "/rounds/{round}/cases/?page=100000",
    "Cases of one kind and annotator": "/rounds/{round}/cases/?kind=boundary&annotator=simulated-1",
}
MEASURE = """
from django.test import Client
from benchmarks.timing import timed
round_ = Round.objects.get()
user = User.objects.create(username="lead")
Member.objects.create(project=round_.project, user=user, name="lead", role="lead")
client = Client(SERVER_NAME="localhost")
client.force_login(user)
result = []
for path in {paths!r}:
    url = path.format(project=round_.project_id, round=round_.pk)
    runs = [timed(client.get, url) for _ in range(1 + {requests})][1:]
    assert all(run.value.status_code == 200 for run in runs), (url, runs[0].value)
    result.append([(1000 * run.wall, 1000 * run.cpu) for run in runs])
"""


def main(documents: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run(
            "importdata", write_corpus(site.folder / "corpus.jsonl", documents), "--project", "Simulated"
        )
        site.run("report", "--project", "Simulated", "-o", "report.html")
        timings = site.evaluate(MEASURE.format(paths=list(PAGES.values()), requests=REQUESTS))
    print(f"{hardware()}\n{documents:,} documents; the median of {REQUESTS} requests that follow a first one")
    met = []
    for title, runs in zip(PAGES, timings, strict=True):
        wall, cpu = map(median, zip(*runs, strict=True))
        met.append(
            verdict(title, f"{wall:.0f} ms, {cpu:.0f} ms of CPU", f"{TARGET_MS} ms", wall <= TARGET_MS)
        )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000))
