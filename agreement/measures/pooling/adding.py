"""Sums over some of a round's documents, which can be stored and later added to those over the others."""

from base64 import b64decode, b64encode
from typing import Any, ClassVar

import numpy as np

from agreement.measures.structures.terms import added


class Additive:
    """Each attribute in `SUMS` is a number, a list of numbers, an `Additive`, or None.

    It can also be a `Counter` or `defaultdict` of those, whose keys are strings, numbers or tuples.
    """

    __slots__ = ()
    SUMS: ClassVar[tuple[str, ...]]

    def dumped(self) -> list[Any]:
        """The sums as plain JSON."""
        return [_dumped(getattr(self, name)) for name in self.SUMS]

    def absorb(self, dumped: list[Any]) -> None:
        """Add what another, made with the same arguments, has `dumped`."""
        for name, part in zip(self.SUMS, dumped, strict=True):
            setattr(self, name, _plus(getattr(self, name), part))


def packed(numbers: np.ndarray) -> str:
    """An array as JSON. Parsing its decimals would be most of the work of adding it."""
    return b64encode(numbers.astype("<f8").tobytes()).decode()


def unpacked(text: str) -> np.ndarray:
    return np.frombuffer(b64decode(text), "<f8")


def _dumped(value: Any) -> Any:
    if isinstance(value, Additive):
        return value.dumped()
    if isinstance(value, dict):
        return [
            list(value),
            [own if isinstance(own, int | float) else _dumped(own) for own in value.values()],
        ]
    return value


def _plus(total: Any, part: Any) -> Any:
    if isinstance(total, Additive):
        total.absorb(part)
    elif isinstance(total, dict):
        keys, values = part
        keys = map(_tupled, keys) if keys and isinstance(keys[0], list | tuple) else keys
        if values and isinstance(values[0], int | float):
            for key, value in zip(keys, values, strict=True):
                total[key] += value
        else:
            for key, value in zip(keys, values, strict=True):
                total[key] = _plus(total[key], value)
    elif isinstance(total, list):
        return added(total, part) if part else total
    elif total is not None:
        return total + part
    return total


def _tupled(key: list[Any]) -> tuple[Any, ...]:
    return tuple([_tupled(own) if type(own) is list else own for own in key])
