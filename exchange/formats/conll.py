"""conll files."""

from exchange.formats.conll_writer import write

__all__ = ["write"]
