"""pygamma-agreement's CSV: annotator, category, start, end. One document, with no text."""

import math
from typing import NamedTuple

from exchange.formats.delimited import number_in, rows_of
from exchange.formats.records import BadInput, Problems
from exchange.formats.sources import Source


class Unit(NamedTuple):
    annotator: str
    category: str
    start: float
    end: float


def read_continuum(source: Source) -> list[Unit]:
    rows, problems, units = rows_of(source), Problems(), []
    if rows and [cell.lower() for cell in rows[0][1][2:4]] == ["start", "end"]:
        rows = rows[1:]
    for place, row in rows:
        if len(row) < 4 or any(row[4:]) or not row[0]:
            problems.add(place, "expected four columns: annotator, category, start and end.")
            continue
        start, end = number_in(row[2]), number_in(row[3])
        if start is None or end is None or not 0 <= start <= end < math.inf:
            problems.add(place, f"“{row[2]}” to “{row[3]}” is no span. Give two rising numbers from 0 up.")
        else:
            units.append(Unit(row[0], row[1], start, end))
    problems.raise_if_any()
    if not units:
        raise BadInput([f"{source.name}: there is no span in it."])
    return units
