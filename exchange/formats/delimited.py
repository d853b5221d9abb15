"""Rows of a CSV or TSV file."""

import csv
import math
import re
from itertools import dropwhile
from typing import NamedTuple
from unicodedata import normalize

from exchange.formats.records import BadInput
from exchange.formats.sources import Source

_OTHERWISE_SEPARATED = re.compile(r"([\t;,]).*\1\s*[\d.]+$")


class Table(NamedTuple):
    rows: list[tuple[str, list[str]]]  # each with its place
    delimiter: str


def table_in(source: Source) -> Table:
    """Without empty rows, and without the titles above the data."""
    lines = list(source.lines())
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines[:1000]))
    reader, rows = csv.reader(lines, delimiter=delimiter), []
    try:
        for cells in reader:
            if any(row := [normalize("NFC", cell.strip()) for cell in cells]):
                rows.append((f"{source.name}, line {reader.line_num}", row))
    except csv.Error as error:
        raise BadInput([f"{source.name}: this is not a table ({error})."]) from None
    return Table(list(dropwhile(lambda placed: _is_title(placed[1]), rows)), delimiter)


def _is_title(row: list[str]) -> bool:
    return not any(row[1:]) and not _OTHERWISE_SEPARATED.search(row[0][-200:])


def number_in(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
