"""A round's sums, added up for each group of documents that its intervals leave out together.

A document's sums are rows of numbers under keys, packed into bytes. Adding up a group's takes no parsing, and
a large round has a fixed number of groups. So pooling costs little however many documents there are.
"""

import json
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import fsum
from typing import Any, NamedTuple

import numpy as np

from agreement.measures.pooling.intervals import BLOCKS, Jackknife, Sums, unit_key

Topic = tuple[str, ...]
Entry = tuple[bytes, Sequence[float]]  # a key and its numbers

_SIZES = struct.Struct("II")  # how many rows and how many numbers follow


class Row(NamedTuple):
    document: str  # the first of the group, which stands for them all
    stretch: int
    names: tuple[Any, ...]  # Rows with one key share this object.
    values: list[float]


@lru_cache(maxsize=2**14)
def key_of(topic: Topic, stretch: int = 0, *names: str | int) -> bytes:
    return json.dumps([topic, stretch, *names]).encode()


def pack(entries: Iterable[Entry]) -> bytes:
    keys, widths, numbers = [], array("I"), list[float]()
    for key, values in entries:
        keys.append(key)
        widths.append(len(values))
        numbers += values
    return _joined(keys, widths, array("d", numbers))


def _joined(keys: Sequence[bytes], widths: Any, numbers: Any) -> bytes:
    return b"".join([_SIZES.pack(len(widths), len(numbers)), numbers, widths, b"\n".join(keys)])


def _unpacked(parts: Iterable[bytes]) -> tuple[list[bytes], np.ndarray, np.ndarray]:
    """The keys, the widths and the numbers of all their rows."""
    keys, widths, numbers = list[bytes](), [], []
    for part in parts:
        rows, count = _SIZES.unpack_from(part)
        first = _SIZES.size + 8 * count
        numbers.append(part[_SIZES.size : first])
        widths.append(part[first : first + 4 * rows])
        keys += part[first + 4 * rows :].splitlines()
    return keys, np.frombuffer(b"".join(widths), np.uint32).astype(np.int64), np.frombuffer(b"".join(numbers))


def added_up(parts: Iterable[bytes]) -> bytes:
    """One row for each key. It is as long as the shortest, which is how many samples all of them hold."""
    keys, widths, numbers = _unpacked(parts)
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    place = np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))
    kept = np.full(len(places), len(numbers))
    np.minimum.at(kept, place, widths)
    column = np.arange(len(numbers)) - np.repeat(widths.cumsum() - widths, widths)
    place = np.repeat(place, widths)
    used = column < kept[place]
    totals = np.bincount(((kept.cumsum() - kept)[place] + column)[used], numbers[used])
    return _joined(list(places), kept.astype(np.uint32), totals.astype(float))


def groups_of(submissions: Mapping[str, int]) -> list[list[str]]:
    """The documents' ids by group, from their numbers of submissions. Their order fixes that of the sums."""
    blocked = sum(count > 1 for count in submissions.values()) > BLOCKS
    groups = defaultdict(list)
    for name in sorted(submissions):
        key = unit_key(name)
        groups[-1 - key % BLOCKS if submissions[name] < 2 else key % BLOCKS if blocked else key].append(name)
    return list(groups.values())


class Ledger:
    def __init__(self, submissions: Mapping[str, int], groups: Iterable[tuple[str, bytes]]) -> None:
        """`groups` has each of `groups_of(submissions)` in turn: its first id, and its sums `added_up`."""
        self.compared = [name for name, count in submissions.items() if count > 1]
        self._rows: dict[Topic, list[Row]] = {}
        known: dict[bytes, tuple[list[Row], int, tuple[Any, ...]]] = {}
        for document, part in groups:
            keys, widths, packed = _unpacked([part])
            numbers, start = packed.tolist(), 0
            for key, end in zip(keys, widths.cumsum().tolist(), strict=True):
                if key not in known:
                    topic, stretch, *rest = json.loads(key)
                    known[key] = self._rows.setdefault(tuple(topic), []), stretch, tuple(rest)
                rows, stretch, names = known[key]
                rows.append(Row(document, stretch, names, numbers[start:end]))
                start = end

    def topics(self, kind: str) -> list[Topic]:
        """What follows `kind` in each topic that begins with it."""
        return sorted(topic[1:] for topic in self._rows if topic[0] == kind)

    def rows(self, *topic: str) -> Sequence[Row]:
        return self._rows.get(topic, ())

    def total(self, *topic: str) -> list[float]:
        """Each column's sum. It is empty if the topic has no rows."""
        return list(map(fsum, zip(*(row.values for row in self.rows(*topic)), strict=True)))

    def counts(self, *topic: str) -> dict[tuple[Any, ...], int]:
        """The sum of the first column, by the rows' names and in their order."""
        counts: dict[tuple[Any, ...], int] = defaultdict(int)
        for row in self.rows(*topic):
            counts[row.names] += int(row.values[0])
        return dict(sorted(counts.items()))

    def count(self, *topic: str) -> int:
        return sum(self.counts(*topic).values())

    def sums(self, jackknife: Jackknife, *topic: str) -> Sums | None:
        if not (rows := self.rows(*topic)):
            return None
        sums = Sums(len(rows[0].values))
        for row in rows:
            sums.add(jackknife.unit(row.document, row.stretch), *row.values)
        return sums
