"""Reading files of texts and annotations. Pure: no Django, so it works from a notebook."""

from collections.abc import Iterator, Sequence

from exchange.formats import corpus, plain_text
from exchange.formats.checks import checked
from exchange.formats.records import Annotation, BadInput, Problems, Record, Span
from exchange.formats.sources import Source

__all__ = ["FORMATS", "Annotation", "BadInput", "Record", "Source", "Span", "read"]

_READERS = {"corpus": corpus.read, "text": plain_text.read}
FORMATS = tuple(_READERS)


def read(sources: Sequence[Source], *, format: str | None = None) -> Iterator[Record]:
    """The files' documents, one at a time. Raises BadInput at the end with everything that was wrong."""
    problems = Problems()
    records = (
        record for source in sources for record in _READERS[format or _recognise(source)](source, problems)
    )
    found = False
    for record in checked(records, problems):
        found = True
        yield record
    problems.raise_if_any()
    if not found:
        raise BadInput([f"{', '.join(source.name for source in sources)}: there is no document in it."])


def _recognise(source: Source) -> str:
    return "text" if source.suffix in (".txt", ".md") else "corpus"
