"""How long each page and each list of the API takes in the large project, for leads and for annotators.

python -m benchmarks.pages FOLDER {sqlite,postgresql} [--only PATTERN]

A page is asked for through Django's test client, so the time includes middleware, queries and templates, and
no network. The first run adds 49 versions and more to the project, which takes a few minutes.
"""

import gc
import re
import sys
from importlib import import_module
from itertools import chain
from statistics import median

from django.conf import settings

from benchmarks.large_project import call_in, large_site, parser
from benchmarks.timing import hardware, timed, verdict
from tests.support import busy_project

TARGET_MS = 500
REQUESTS = 3


def time_pages(only: str) -> None:
    """Runs in the site's own process."""
    from benchmarks import page_project

    page_project.extend()
    import_module(settings.ROOT_URLCONF)
    gc.freeze()  # Both servers do this once they have imported the pages.
    met = []
    for client, reader, path, address in chain(busy_project.visits(), page_project.visits()):
        if re.search(only, f"{reader} {path}"):
            runs = [timed(client.get, address, follow=True) for _ in range(REQUESTS)]
            assert runs[0].value.status_code == 200, (reader, address, runs[0].value)
            cpu, wall = (1000 * median(run[column] for run in runs) for column in (0, 1))
            figure = f"{wall:.0f} ms, {cpu:.0f} ms of this process's CPU"
            met.append(verdict(f"{reader} {path}", figure, f"{TARGET_MS} ms", wall <= TARGET_MS))
    sys.exit(not verdict("Pages in time", f"{sum(met)} of {len(met)}", "all", bool(met) and all(met)))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", default="", metavar="PATTERN", help="a regular expression for the lines")
    options = arguments.parse_args()
    with large_site(options) as site:
        print(f"{hardware()}\nThe median of {REQUESTS} requests", flush=True)
        sys.exit(call_in(site, "benchmarks.pages", f"time_pages({options.only!r})"))
