"""Compiles the inner loops."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.extending import is_jitted

# Threads can run these side by side. No divisor is ever 0, and checking for it would slow the loops.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Callable[..., Any]) -> Any:
    """Numba keeps the machine code beside the source, or else in the user's cache folder.

    Where it can write to neither it refuses to cache, and each process compiles for itself.
    """
    function.__qualname__ += _stamp_of_callees(function)
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return njit(**_OPTIONS)(function)


def _stamp_of_callees(function: Callable[..., Any]) -> str:
    """Numba's cache notices changes only in a function's own file, though it holds the callees' code too.

    So where a file imports compiled functions, its own are cached under names that change with their files.
    """
    named = filter(is_jitted, function.__globals__.values())
    callees = [own.py_func for own in named if own.__module__ != function.__module__]
    sources = b"".join(Path(inspect.getfile(own)).read_bytes() + own.__qualname__.encode() for own in callees)
    return f"_{zlib.crc32(sources):08x}" if callees else ""
