"""Text files, tables and JSON given together: each kind is read in its own way."""

from collections.abc import Iterator, Sequence

from exchange.formats import flat_json, plain_text, tables
from exchange.formats.kinds import kinds_of, of_kind
from exchange.formats.reading import Reading
from exchange.formats.records import Record
from exchange.formats.sources import Source


def recognises(sources: Sequence[Source]) -> bool:
    return any(kinds_of(sources))


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    sources = of_kind(sources, None, reading)
    kinds = kinds_of(sources)
    for kind, reader in (("text", plain_text), ("table", tables), ("json", flat_json)):
        if files := [source for source, its in zip(sources, kinds, strict=True) if its == kind]:
            yield from reader.read(files, reading)
