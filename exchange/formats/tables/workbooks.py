"""The sheets of an Excel workbook, with each cell as the text that a CSV file would hold."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, time
from functools import cache, partial
from typing import IO, Any

from exchange.formats.limits import LARGEST_SHARED_PART, LARGEST_WORKBOOK, MOST_COLUMNS
from exchange.formats.problems import BadInput
from exchange.formats.reading import Reading
from exchange.formats.sources import Source
from exchange.formats.tables.headings import SUMMARIES, plain
from exchange.formats.tables.sheets import Row, Sheet
from exchange.formats.zips import opened, seekable_copy

MOST_ROWS = 1_048_576  # Excel's own limit
Merged = tuple[int, int, int]  # the first column, the one after the last, and the last row
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)["']""")
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")


def sheets_in(
    source: Source, reading: Reading, stack: ExitStack, *, fills_merged: bool = False
) -> Iterator[Sheet]:
    """The sheets can be read until `stack` closes. With `fills_merged`, a value is in each of its cells."""
    stream = stack.enter_context(seekable_copy(source))
    entries = opened(source.name, stream).infolist()
    held = sum(entry.file_size for entry in entries if not re.search("/(worksheets|media)/", entry.filename))
    if sum(entry.file_size for entry in entries) > LARGEST_WORKBOOK or held > LARGEST_SHARED_PART:
        limit = f"{LARGEST_WORKBOOK:,} bytes, of which {LARGEST_SHARED_PART:,} for strings and styles"
        raise BadInput(
            [f"{source.name}: unpacked, this workbook is over the limit of {limit}. Save it as CSV."]
        )
    results = cache(partial(_load, source.name, stream, data_only=True))
    worksheets = _load(source.name, stream, data_only=False).worksheets
    for worksheet in worksheets:
        place = f"{source.name}, sheet “{worksheet.title}”"
        if worksheet.sheet_state == "visible" or is_chosen(worksheet.title, reading):
            title = worksheet.title if len(worksheets) > 1 else source.stem
            rows = partial(_rows, place, worksheet, results)
            if fills_merged:
                rows = partial(_filled, rows, cache(partial(_merged_in, place, worksheet)))
            yield Sheet(place, title, rows, name=worksheet.title)
        else:
            reading.lose("hidden sheets", place)


def is_chosen(name: str, reading: Reading) -> bool:
    return name.strip().casefold() in (chosen.strip().casefold() for chosen in reading.choices.sheets)


def _load(name: str, stream: IO[bytes], *, data_only: bool) -> Any:
    import openpyxl  # slow to import, and seldom needed

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it would not save
    with _refusing_damage(name):
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)


def _rows(place: str, worksheet: Any, results: Callable[[], Any]) -> Iterator[Row]:
    """Formulas and their results are both read, to tell an empty cell from one never calculated."""
    calculated = None
    with _refusing_damage(place):
        for number, cells in _numbered(worksheet):
            if number > MOST_ROWS:
                raise BadInput([f"{place}: there are more than {MOST_ROWS:,} rows, the limit."])
            if formulas := [column for column, cell in enumerate(cells) if cell.data_type == "f"]:
                calculated = calculated or _numbered(results()[worksheet.title])
                cells = next(row for at, row in calculated if at == number)
            row = [_as_text(cell.value) for cell in cells]
            unsaved = any(
                cells[column].value is None and cells[column].data_type == "n" for column in formulas
            )
            if unsaved and not _sums_up(row):
                cause = "a formula has no saved result. Open the file in a spreadsheet and save it again."
                raise BadInput([f"{place}, row {number}: {cause}"])
            if any(map(str.strip, row)):
                yield number, row


def _merged_in(place: str, worksheet: Any) -> dict[int, list[Merged]]:
    """The merged cells by their first row. openpyxl tells them only if it holds the whole sheet in memory."""
    from openpyxl.utils import range_boundaries

    ranges, tail = set(), b""
    with _refusing_damage(place), worksheet._get_source() as stream:
        while chunk := stream.read(1_000_000):
            ranges.update(_MERGED.findall(tail + chunk))
            tail = chunk[-100:]
        merged = defaultdict(list)
        for found in ranges:
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(found.decode()))
            merged[top].append((left - 1, right, bottom))
    return merged


def _filled(
    rows: Callable[[], Iterator[Row]], merged: Callable[[], dict[int, list[Merged]]]
) -> Iterator[Row]:
    """A title that is merged across the table stays one cell."""
    reaching: dict[int, tuple[str, int]] = {}  # each column's value, and the last row that has it
    for number, row in rows():
        is_title = sum(map(bool, row)) == 1
        for left, right, bottom in merged().get(number, ()):
            if left < len(row) and (not is_title or right == left + 1):
                reaching |= dict.fromkeys(range(left, min(right, MOST_COLUMNS)), (row[left], bottom))
        reaching = {column: own for column, own in reaching.items() if own[1] >= number}
        row += [""] * (max(reaching, default=-1) + 1 - len(row))
        for column, (value, _) in reaching.items():
            row[column] = value
        yield number, row


def _sums_up(row: list[str]) -> bool:
    return plain(next(filter(None, row), "")) in SUMMARIES


def _numbered(worksheet: Any) -> Iterator[tuple[int, Any]]:
    worksheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    return enumerate(worksheet.iter_rows(), start=1)


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that Excel shows
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


@contextmanager
def _refusing_damage(place: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        cause = "this cannot be read as a workbook. Save it again as .xlsx or CSV."
        raise BadInput([f"{place}: {cause}"]) from None
