"""The formats, in the order in which they are asked whether they recognise the files."""

from types import ModuleType

from exchange.formats import corpus, plain_text

# Each module has `recognises(sources)` and `read(sources, reading)`.
TOOLS: dict[str, tuple[str, ModuleType]] = {}
# These take almost any file of their kind, so they are asked last.
GENERAL: dict[str, tuple[str, ModuleType]] = {
    "text": ("Text files", plain_text),
    "corpus": ("Accordant's corpus file", corpus),
}
READERS = TOOLS | GENERAL
