"""A named file, however it arrived. This is the one place where a file's bytes become text."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Self

from exchange.formats.limits import LONGEST_LINE
from exchange.formats.problems import BadInput

_BYTE_ORDER_MARK = "\ufeff"


class LineTooLong(BadInput):
    """No format can read the file, so none need try after the first."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file to be read. `open` must start from the beginning each time, since files are read repeatedly."""

    name: str
    open: Callable[[], IO[bytes]]
    encoding: str = "utf-8"

    @classmethod
    def of_path(cls, path: Path, name: str | None = None) -> Self:
        return cls(name or path.name, lambda: path.open("rb"))

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(content))

    @classmethod
    def all_at(cls, path: Path) -> list[Self]:
        """A file, or every file under a folder, named by its path within that folder."""
        if not path.is_dir():
            return [cls.of_path(path)]
        files = (file for file in sorted(path.rglob("*")) if file.is_file())
        return [cls.of_path(file, file.relative_to(path).as_posix()) for file in files]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def lines(self) -> Iterator[str]:
        for line in self._decoded(io.TextIOWrapper.readline, LONGEST_LINE + 1):
            if len(line) >= LONGEST_LINE:
                raise LineTooLong([f"{self.name}: a line is longer than {LONGEST_LINE:,} characters."])
            yield line

    def chunks(self, length: int) -> Iterator[str]:
        return self._decoded(io.TextIOWrapper.read, length)

    def text(self, most: int = LONGEST_LINE) -> str:
        text = "".join(islice(self.chunks(most + 1), 2))
        if len(text) > most:
            raise BadInput(
                [f"{self.name}: it has more than {most:,} characters, which is the limit. Split it."]
            )
        return text

    def beginning(self, size: int = 4096) -> str:
        """The first bytes as text, only to recognise a format by: the file may be a picture."""
        with self.open() as stream:
            return stream.read(size).decode(self.encoding, "replace").removeprefix(_BYTE_ORDER_MARK)

    def _decoded(self, read: Callable[[io.TextIOWrapper, int], str], length: int) -> Iterator[str]:
        """The text in pieces. Line ends stay as they were written, because offsets count them."""
        line = 1
        try:
            with io.TextIOWrapper(self.open(), self.encoding, newline="") as stream:
                for number, piece in enumerate(iter(partial(read, stream, length), "")):
                    # No text has a NUL, but UTF-16 that passes for UTF-8 is full of them.
                    if "\0" in piece:
                        line += piece.partition("\0")[0].count("\n")
                        raise self._not_text(f" If it is UTF-8, remove the NUL character from line {line}.")
                    line += piece.count("\n")
                    if text := piece if number else piece.removeprefix(_BYTE_ORDER_MARK):
                        yield text
        except UnicodeError:
            raise self._not_text() from None

    def _not_text(self, advice: str = "") -> BadInput:
        return BadInput(
            [
                f"{self.name}: this is not {self.encoding.upper()} text. Name its encoding "
                f"(--encoding in a command), such as windows-1252 or utf-16, or save it as UTF-8.{advice}"
            ]
        )
