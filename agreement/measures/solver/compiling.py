"""Compiles the inner loops."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Any:
    """Numba keeps the machine code beside the source, or else in the user's cache folder.

    Where it can write to neither it refuses to cache, and each process compiles for itself.
    """
    try:
        return njit(cache=True, nogil=True)(function)
    except RuntimeError:
        return njit(nogil=True)(function)
