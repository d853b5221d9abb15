"""A square table of category distances, with the categories in its first row and first column."""

import csv
from contextlib import suppress

from exchange.formats.records import BadInput, Problems
from exchange.formats.sources import Source


def read_distances(source: Source) -> dict[tuple[str, str], float]:
    lines = list(source.lines())
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    except csv.Error as error:
        raise BadInput([f"{source.name}: this is not a table ({error})."]) from None
    table = [(number, row) for number, row in enumerate(rows, start=1) if any(row[1:])]
    if len(table) < 2:
        raise BadInput(
            [f"{source.name}: expected a square table, with categories in the first row and column."]
        )
    (_, header), problems, distances = table[0], Problems(), {}
    for number, row in table[1:]:
        place = f"{source.name}, line {number}"
        if row[0] not in header[1:]:
            problems.add(place, f"“{row[0]}” is not in the first row. Use the same names in both.")
        for category, cell in zip(header[1:], row[1:], strict=False):
            if not cell:
                continue
            with suppress(ValueError):
                distances[row[0], category] = float(cell.replace(",", "."))
                continue
            problems.add(place, f"“{cell}” is not a number. Give a distance from 0 to 1.")
    problems.raise_if_any()
    return distances
