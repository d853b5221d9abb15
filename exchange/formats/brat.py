"""brat files."""

from exchange.formats.brat_writer import write

__all__ = ["write"]
