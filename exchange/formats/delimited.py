"""Rows of a CSV or TSV file."""

import csv

from exchange.formats.records import BadInput
from exchange.formats.sources import Source


def rows_of(source: Source) -> list[tuple[str, list[str]]]:
    """Each row that has more than a title in it, with its place."""
    lines = list(source.lines())
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines[:1000]))
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    except csv.Error as error:
        raise BadInput([f"{source.name}: this is not a table ({error})."]) from None
    return [(f"{source.name}, line {number}", row) for number, row in enumerate(rows, 1) if any(row[1:])]


def number_in(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None
