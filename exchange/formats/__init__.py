"""Reading files of texts and annotations. Pure: no Django, so it works from a notebook."""

from collections.abc import Iterator, Sequence

from exchange.formats.checks import checked
from exchange.formats.readers import READERS
from exchange.formats.reading import Choices, Reading
from exchange.formats.records import Annotation, BadInput, Record, Span
from exchange.formats.sources import Source
from exchange.formats.zips import unpacked

__all__ = ["FORMATS", "Annotation", "BadInput", "Choices", "Reading", "Record", "Source", "Span", "read"]

FORMATS = {name: title for name, (title, _) in READERS.items()}


def read(
    sources: Sequence[Source], reading: Reading | None = None, *, format: str | None = None
) -> Iterator[Record]:
    """The files' documents, one at a time. Raises BadInput at the end with everything that was wrong."""
    reading = reading or Reading(Choices(format=format))
    found = False
    with unpacked(sources, reading.choices.encoding) as files:
        name = reading.choices.format or next(n for n, (_, r) in READERS.items() if r.recognises(files))
        reading.used |= {"format": name, "encoding": reading.choices.encoding}
        for record in checked(READERS[name][1].read(files, reading), reading.problems):
            found = True
            yield record
    reading.problems.raise_if_any()
    if not found:
        raise BadInput([f"{', '.join(source.name for source in sources)}: there is no document in it."])
