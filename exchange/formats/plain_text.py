"""A .txt file is one document, named after the file."""

from collections.abc import Iterator, Sequence

from exchange.formats.reading import Reading
from exchange.formats.records import Record
from exchange.formats.sources import Source


def recognises(sources: Sequence[Source]) -> bool:
    return all(source.suffix in (".txt", ".md") for source in sources)


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    for source in sources:
        yield Record(id=source.stem, text=source.text(), place=source.name)
