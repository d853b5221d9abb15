"""The processor time and memory that each part of a running site uses."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import psutil
import psycopg

from tests.support.site import Site

WEB = "web"  # also what the web server's connections are called in PostgreSQL


def processor_seconds(site: Site) -> Counter[str]:
    """So far. A process that has ended counts towards its parent."""
    used = Counter[str]({"load generator": time.process_time()})
    for name, process in _processes(site):
        with suppress(psutil.NoSuchProcess):
            used[name] += sum(process.cpu_times()[:4])
    return used


def megabytes(site: Site) -> Counter[str]:
    """Memory that processes share is divided between them, where the system tells."""
    sizes = Counter[str]()
    for name, process in _processes(site):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            memory = process.memory_full_info()
            sizes[name] += getattr(memory, "pss", memory.rss) / 1e6
    return sizes


def _processes(site: Site) -> Iterator[tuple[str, psutil.Process]]:
    for started in site.processes:
        command, top = started.arguments[0], psutil.Process(started.popen.pid)
        yield "worker" if command == "worker" else WEB, top
        yield from ((WEB if command == "web" else "worker", own) for own in top.children(recursive=True))
    if url := site.env.get("DATABASE_URL"):
        with psycopg.connect(url) as session:
            names = dict(session.execute("SELECT pid, application_name FROM pg_stat_activity").fetchall())
            server = psutil.Process(session.info.backend_pid).parent()
        for process in server, *server.children():
            yield f"PostgreSQL for {WEB if names.get(process.pid) == WEB else 'the rest'}", process
