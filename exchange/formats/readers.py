"""The formats, in the order in which they are asked whether they recognise the files."""

from types import ModuleType

from exchange.formats import corpus, flat_json, mixed, plain_text, tables

# Each module has `recognises(sources)` and `read(sources, reading)`.
TOOLS: dict[str, tuple[str, ModuleType]] = {}
# These take almost any file of their kind, so they are asked last.
GENERAL: dict[str, tuple[str, ModuleType]] = {
    "text": ("Text files", plain_text),
    "table": ("Table (CSV, TSV or xlsx)", tables),
    "corpus": ("Accordant's corpus file", corpus),
    "json": ("Other JSON or JSON Lines", flat_json),
    "mixed": ("Text files, tables and JSON together", mixed),
}
READERS = TOOLS | GENERAL
