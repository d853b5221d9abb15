"""A square table of category distances, with the categories in its first row and first column."""

from exchange.formats.delimited import number_in, rows_of
from exchange.formats.records import BadInput, Problems
from exchange.formats.sources import Source


def read_distances(source: Source) -> dict[tuple[str, str], float]:
    table = rows_of(source)
    if len(table) < 2:
        raise BadInput([f"{source.name}: expected a square table, headed by categories across and down."])
    (_, header), problems, distances = table[0], Problems(), {}
    for place, row in table[1:]:
        if row[0] not in header[1:]:
            problems.add(place, f"“{row[0]}” is not in the first row. Use the same names in both.")
        for category, cell in zip(header[1:], row[1:], strict=False):
            if (distance := number_in(cell)) is not None:
                distances[row[0], category] = distance
            elif cell:
                problems.add(place, f"“{cell}” is not a number. Give a distance from 0 to 1.")
    problems.raise_if_any()
    return distances
