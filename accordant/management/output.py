import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from common.errors import Refusal


@contextmanager
def output_to(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as device:
            yield device
        return
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def progress_bar() -> Iterator[Callable[..., None]]:
    """A function of the fraction done and a message, which shows them if standard error is a terminal."""

    def write(line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{line:60.60}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda fraction, message="": write(f"{fraction:4.0%} {message}")
    finally:
        write("")
