"""A round's summaries are millions of objects without cycles, which each collection would walk again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection(*, is_worth_it: bool = True) -> Iterator[None]:
    is_paused = is_worth_it and gc.isenabled()
    if is_paused:
        gc.disable()
    try:
        yield
    finally:
        if is_paused:
            gc.enable()
