"""The program of one worker process. It lives for as long as its standard input is open."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db.backends.signals import connection_created

from accordant.starting import set_up_django

SECONDS_TO_SIGN_OFF = 3
SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_BEFORE_WARMING = 5  # The server starts first.
NICENESS = 10


def main(role: str) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)  # Annotators' saves go before a report.
    farewells: list[Callable[[], None]] = []
    threading.Thread(target=_end_with_parent, args=[farewells], daemon=True).start()
    set_up_django()
    connection_created.connect(_use_one_core)
    from accordant.supervisor import HELPER
    from jobs.models import Lane
    from jobs.worker import help_with_parts, sign_off, work

    farewells.append(sign_off)
    if role in (Lane.SHORT, Lane.LONG):
        threading.Thread(target=_warm_up, args=[role], daemon=True).start()
    if role in (Lane.SHORT, Lane.NETWORK):
        return work(role)
    from agreement.measures.cores import using_cores

    with using_cores(1):  # The other cores have processes of their own.
        return help_with_parts() if role == HELPER else work(role)


def _warm_up(lane: str) -> None:
    """Load the solver before a report needs it. A process that was started for a long job keeps to that."""
    time.sleep(SECONDS_BEFORE_WARMING)
    from jobs.models import Lane
    from jobs.registry import load_handlers
    from jobs.worker import active_runs

    if lane == Lane.LONG and active_runs:
        return
    load_handlers()
    from agreement.measures import warming

    # The processes take turns, so that one compiles the solver and the others load it from the cache.
    with Path(warming.__file__).open("rb") as turn:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # A network drive may have no such locks.
                fcntl.flock(turn, fcntl.LOCK_EX)
        warming.warm_up()


def _use_one_core(connection: Any, **signal: Any) -> None:
    """PostgreSQL does not work at the worker's low priority, so it must not spread a query over the cores."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET max_parallel_workers_per_gather = 0")


def _end_with_parent(farewells: list[Callable[[], None]]) -> None:
    _wait_for_end_of_input()
    for farewell in farewells:
        # In a thread, because the database may be busy or gone. Then the sweeper recovers the job.
        thread = threading.Thread(target=farewell, daemon=True)
        thread.start()
        thread.join(SECONDS_TO_SIGN_OFF)
    os._exit(0)


def _wait_for_end_of_input() -> None:
    """The system closes the pipe however the parent ends, kill -9 included."""
    if sys.platform == "win32":
        # While a read of standard input is pending there, loading NumPy hangs (numpy/numpy#24290).
        import _winapi
        import msvcrt

        pipe = msvcrt.get_osfhandle(sys.stdin.fileno())
        try:
            while True:
                _winapi.PeekNamedPipe(pipe)
                time.sleep(SECONDS_BETWEEN_LOOKS)
        except OSError:
            return
    else:
        os.read(sys.stdin.fileno(), 1)


if __name__ == "__main__":
    main(sys.argv[1])
