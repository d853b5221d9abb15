"""Compiles the inner loops."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Threads can run these side by side. No divisor is ever 0, and checking for it would slow the loops.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Callable[..., Any]) -> Any:
    """Numba keeps the machine code beside the source, or else in the user's cache folder.

    Where it can write to neither it refuses to cache, and each process compiles for itself.
    """
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return njit(**_OPTIONS)(function)
