"""A named file, however it arrived."""

import codecs
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Self

from exchange.formats.limits import LONGEST_LINE
from exchange.formats.records import BadInput


@dataclass(frozen=True, slots=True)
class Source:
    """`open` starts from the beginning each time: an import reads its files twice."""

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

    def decoded(self) -> IO[str]:
        """The text with its line ends as written, because offsets count them."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        return io.TextIOWrapper(self.open(), encoding=encoding, newline="")

    def undecodable(self) -> BadInput:
        return BadInput(
            [
                f"{self.name}: this is not {self.encoding.upper()} text. "
                "Name its encoding, such as windows-1252 or utf-16, or save it as UTF-8."
            ]
        )

    def beginning(self) -> str:
        """Enough to recognise a format by. Nothing if it cannot be decoded, which the reader then reports."""
        with self.decoded() as stream:
            try:
                return stream.read(200_000)
            except UnicodeError:
                return ""

    def lines(self) -> Iterator[str]:
        with self.decoded() as stream:
            try:
                while line := stream.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise BadInput([f"{self.name}: a line is longer than {LONGEST_LINE:,} characters."])
                    yield line
            except UnicodeError:
                raise self.undecodable() from None

    def text(self, most: int = LONGEST_LINE) -> str:
        with self.decoded() as stream:
            try:
                text = stream.read(most + 1)
            except UnicodeError:
                raise self.undecodable() from None
        if len(text) > most:
            raise BadInput(
                [f"{self.name}: it has more than {most:,} characters, which is the limit. Split it."]
            )
        return text
