"""A named file, however it arrived."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Self

from exchange.formats.records import BadInput

LONGEST_LINE = 64_000_000


@dataclass(frozen=True)
class Source:
    """`open` starts from the beginning each time: an import reads its files twice."""

    name: str
    open: Callable[[], IO[bytes]]

    @classmethod
    def of_path(cls, path: Path) -> Self:
        return cls(path.name, lambda: path.open("rb"))

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(content))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def lines(self) -> Iterator[str]:
        """Lines with their ends as written, because offsets count them."""
        with io.TextIOWrapper(self.open(), encoding="utf-8-sig", newline="") as stream:
            try:
                while line := stream.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise BadInput([f"{self.name}: a line is longer than {LONGEST_LINE:,} characters."])
                    yield line
            except UnicodeDecodeError:
                raise BadInput([f"{self.name}: this is not UTF-8 text. Save it as UTF-8."]) from None

    def text(self) -> str:
        return "".join(self.lines())
