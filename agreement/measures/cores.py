"""Shares work among the cores. Results come in order, so no figure depends on how many there are."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from threading import Event
from typing import TypeVar

Pulse = Callable[[], None]
Item = TypeVar("Item")
Done = TypeVar("Done")

SECONDS_BETWEEN_PULSES = 0.1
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

    def alone(item: Item) -> Done:
        with using_cores(1):
            return work(item, stop_if_ended)

    # Threads that end with the call leave nothing behind for a fork to break.
    pool = ThreadPoolExecutor(threads)
    try:
        submitted = (pool.submit(alone, item) for item in items)
        ahead = deque(islice(submitted, 4 * threads))  # and no more, because results take memory
        while ahead:
            pulse()
            if wait([ahead[0]], SECONDS_BETWEEN_PULSES).done:
                ahead.extend(islice(submitted, 1))
                yield ahead.popleft().result()
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)
