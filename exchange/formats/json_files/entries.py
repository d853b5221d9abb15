"""The entries of a JSON file, one at a time, whether it has one a line or is one long list."""

import json
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

from exchange.formats.json_files.values import DECODER, TOO_DEEP, json_lines
from exchange.formats.limits import LONGEST_LINE
from exchange.formats.problems import BadInput, Problems
from exchange.formats.sources import LineTooLong, Source
from exchange.formats.tables.headings import TEXT, plain
from exchange.formats.tables.sheets import sample_of

_CHUNK = 1_000_000
_BETWEEN = re.compile(r"[\s,]*")


def entries_in(source: Source, problems: Problems) -> Iterator[tuple[str, Any]]:
    first, _, rest = source.beginning(200_000).strip().partition("\n")
    goes_on = first.startswith("[") or first.rstrip().endswith((",", "[", "{"))
    if not goes_on and (rest or source.suffix == ".jsonl"):
        return json_lines(source, problems)
    return _unwrapped(_values(source))


def first_entries(source: Source, most: int | None = None) -> list[Any]:
    """The first readable entries, to recognise a format by. Problems are reported when the file is read."""

    def readable() -> Iterator[Any]:
        try:
            yield from (entry for _, entry in entries_in(source, Problems()))
        except LineTooLong:
            raise
        except BadInput:
            return

    return sample_of(islice(readable(), most))


def _unwrapped(values: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    first = list(islice(values, 2))
    if len(first) == 1 and (inner := _entries_within(first[0][1])) is not None:
        name = first[0][0].rpartition(", line")[0]
        yield from ((f"{name}, entry {number}", entry) for number, entry in enumerate(inner, start=1))
    else:
        yield from first
        yield from values


def _entries_within(value: Any) -> list[Any] | None:
    """The entries in {"documents": […]}, or in an object with a column under each key, as pandas writes."""
    if not isinstance(value, dict) or not value:
        return None
    texts = [inner for key, inner in value.items() if plain(key) in TEXT]
    if texts and all(isinstance(inner, dict) for inner in value.values()):
        return [{key: column.get(row) for key, column in value.items()} for row in texts[0]]
    if texts and all(isinstance(inner, list) for inner in value.values()):
        rows = [dict(zip(value, row, strict=True)) for row in zip_longest(*value.values())]
        return texts[0] if len(value) == 1 else rows
    lists = [
        inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)
    ]
    is_one_document = value.keys() & {"annotations", "completions", "predictions"}
    return lists[0] if len(lists) == 1 and not texts and not is_one_document else None


def _values(source: Source) -> Iterator[tuple[str, Any]]:
    """The items of a list, or values that follow each other."""
    window = _Window(source)
    if in_list := window.peek() == "[":
        window.advance(window.at + 1)
    while (character := window.peek()) and not (in_list and character == "]"):
        yield window.place(), window.value()
    if in_list and not character:
        raise BadInput([f"{window.place()}: the list is never closed. The file may be cut short."])
    window.advance(window.at + 1)
    if window.peek():
        raise BadInput([f"{window.place()}: something follows the list. Make it all one list."])


class _Window:
    """The stretch of a file from which `json` takes one value at a time.

    The streaming parser ijson would not do: it names no line, refuses the NaN that Python writes, and
    turns half an emoji into “?” without a word.
    """

    def __init__(self, source: Source) -> None:
        self.name, self.chunks = source.name, source.chunks(_CHUNK)
        self.text, self.at, self.line = "", 0, 1

    def place(self) -> str:
        return f"{self.name}, line {self.line}"

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def widen(self) -> bool:
        rest = self.text[self.at :]
        if len(rest) >= LONGEST_LINE:
            cause = f"this entry is not valid JSON, or has over {LONGEST_LINE:,} characters, the limit."
            raise LineTooLong([f"{self.place()}: {cause} Write one document a line."])
        more = "".join(islice(self.chunks, 1 + len(rest) // _CHUNK))
        self.text, self.at = rest + more, 0
        return bool(more)

    def peek(self) -> str:
        while True:
            self.advance(_BETWEEN.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self.widen():
                return self.text[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, end = DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                line = self.line + self.text.count("\n", self.at, error.pos)
                if not self.widen():
                    raise BadInput(
                        [f"{self.name}, line {line}: this is not valid JSON ({error.msg})."]
                    ) from None
            except (RecursionError, ValueError):
                raise BadInput([f"{self.place()}: {TOO_DEEP}"]) from None
            else:
                self.advance(end)
                return value
