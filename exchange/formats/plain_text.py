"""A .txt file is one document, named after the file."""

from collections.abc import Iterator

from exchange.formats.records import Problems, Record
from exchange.formats.sources import Source


def read(source: Source, problems: Problems) -> Iterator[Record]:
    yield Record(id=source.stem, text=source.text(), place=source.name)
