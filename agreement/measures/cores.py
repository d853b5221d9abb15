"""Shares work among the cores. Results come in order, so no figure depends on how many there are."""

import gc
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from threading import Event
from typing import TypeVar

Pulse = Callable[[], None]
Item = TypeVar("Item")
Done = TypeVar("Done")

SECONDS_BETWEEN_PULSES = 0.1
SECONDS_IDLE = 60  # after which a helper ends, in case its caller was killed
MOST_PROCESSES = 8  # Each needs about 200 MB.
_most: ContextVar[int | None] = ContextVar("most_cores", default=None)


@contextmanager
def using_cores(most: int | None) -> Iterator[None]:
    """Within the block, this thread's measures use at most so many cores. None allows them all."""
    token = _most.set(most)
    try:
        yield
    finally:
        _most.reset(token)


def usable_cores() -> int:
    if (most := _most.get()) == 1:
        return 1
    from joblib import cpu_count  # It knows of CPU affinity and of a container's quota.

    return int(min(cpu_count(), most) if most else cpu_count())


def in_threads(work: Callable[[Item, Pulse], Done], items: Sequence[Item], pulse: Pulse) -> Iterator[Done]:
    """The work on each item, for work that is mostly compiled. Only the caller's thread calls `pulse`."""
    threads = min(len(items), usable_cores()) if len(items) > 1 else 1
    if threads == 1:
        for item in items:
            pulse()
            yield work(item, pulse)
        return
    ended = Event()

    def stop_if_ended() -> None:
        if ended.is_set():
            raise CancelledError

    # Threads that end with the call leave nothing behind for a fork to break.
    pool = ThreadPoolExecutor(threads)
    try:
        submitted = (pool.submit(_on_one_core, work, item, stop_if_ended) for item in items)
        ahead = deque(islice(submitted, 4 * threads))  # and no more, because results take memory
        while ahead:
            pulse()
            if wait([ahead[0]], SECONDS_BETWEEN_PULSES).done:
                ahead.extend(islice(submitted, 1))
                yield ahead.popleft().result()
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


def in_processes(
    work: Callable[[Item, Pulse], Done], items: Sequence[Item], pulse: Pulse, *, is_worth_it: bool = True
) -> Generator[Done, None, None]:
    """The work on each item, for seconds of work that is mostly Python's. It must be possible to pickle both.

    The caller begins at the front and helpers at the back. The caller never waits: it does whatever it finds
    undone. So a helper that starts slowly, fails or cannot be started at all only saves less time.
    """
    helpers = min(len(items), usable_cores(), MOST_PROCESSES) - 1 if is_worth_it else 0
    if helpers < 1 or multiprocessing.current_process().daemon:  # A daemon may have no children.
        yield from (work(item, pulse) for item in items)
        return
    # Unlike the standard library's, these processes do not run the caller's script again.
    from joblib.externals.loky import ProcessPoolExecutor

    pool, given, back = None, dict[int, Future[Done]](), len(items) - 1
    try:
        for index, item in enumerate(items):
            with suppress(OSError, RuntimeError):
                while back > index and sum(not future.done() for future in given.values()) < 3 * helpers:
                    pool = pool or ProcessPoolExecutor(
                        helpers, timeout=SECONDS_IDLE, initializer=_prepare_helper
                    )
                    given[back] = pool.submit(_on_one_core, work, items[back])
                    back -= 1
            if (future := given.pop(index, None)) and future.done() and not future.exception():
                yield future.result()
            else:
                yield _on_one_core(work, item, pulse)
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


def _on_one_core(work: Callable[[Item, Pulse], Done], item: Item, pulse: Pulse = lambda: None) -> Done:
    with using_cores(1):
        return work(item, pulse)


def _prepare_helper() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller, who then ends its helpers.
    gc.set_threshold(100_000)  # The work makes many objects and next to no cycles.
