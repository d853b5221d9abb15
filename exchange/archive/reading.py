"""An archive's rows, in today's format and of the right types, or else the reason why not."""

import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO, Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from common.errors import Refusal
from common.limit_words import with_place
from exchange.archive import format as current
from exchange.archive.checks import Row
from exchange.archive.format import KIND, MANIFEST, PASSED_OVER, TABLES
from exchange.archive.programs import PREDICTIONS_OF_1, Programs
from exchange.archive.table import Linked, Table
from exchange.formats import BadInput
from exchange.formats.zips import DAMAGE, opened

LARGEST_UNPACKED = 20_000_000_000
LONGEST_ROW = 128_000_000
MOST_ROWS = 20_000_000
LARGEST_MANIFEST = 1_000_000

_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
_UNREADABLE = (*DAMAGE, ValueError, OverflowError, OSError, NotImplementedError)


class _Listed(BaseModel):
    rows: int
    sha256: str


class Archive:
    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name = name
        try:
            self._zip = opened(name, stream)
        except BadInput as error:
            raise Refusal(f"{name} is not a project archive, or not all of one.", error.problems) from None
        if sum(entry.file_size for entry in self._zip.infolist()) > LARGEST_UNPACKED:
            raise Refusal(f"Unpacked, {name} is over {LARGEST_UNPACKED:,} bytes, which is the limit.")
        # Some browsers unpack a download, and zipping it again puts the files in a folder.
        found = [path for path in self._zip.namelist() if path.rpartition("/")[2] == MANIFEST]
        self._folder = found[0].removesuffix(MANIFEST) if len(found) == 1 else ""
        self.version, self._listed = self._manifest(is_there=len(found) == 1)
        self.counts = {table: self._listed[table].rows if table in self._listed else 0 for table in TABLES}
        if self.version == 1:
            self.counts["runs"] = len(self._programs.runs)

    def damaged(self, detail: str) -> Refusal:
        return Refusal(
            f"{self.name} is damaged or has been edited, so nothing was restored. "
            "Use the file as it was downloaded, or make a new archive.",
            [detail[:400]],
        )

    def verify(self, table: Table, pulse: Callable[[], None] = lambda: None) -> None:
        """That the file is as it was written. Only then can `counts` be trusted."""
        if (listed := self._listed.get(table.name)) is None:
            return
        checksum, count = hashlib.sha256(), 0
        with self._open(table.file) as file:
            while piece := file.read(1 << 20):
                checksum.update(piece)
                count += piece.count(b"\n")
                pulse()
        if (count, checksum.hexdigest()) != (listed.rows, listed.sha256):
            raise self.damaged(
                f"{table.file} is not as it was written: its checksum or number of rows differs."
            )

    def rows(self, table: Table, then: Callable[[Row], Any] = lambda row: row) -> Iterator[Any]:
        """What `then` makes of each row. Its refusals too are given the file and line."""
        if self.version == 1 and table.name == "runs":
            return map(then, self._programs.runs)
        if self.version == 1 and table.name == "predictions":
            return self._rows(PREDICTIONS_OF_1, lambda row: then(self._programs.upgraded(row)))
        return self._rows(table, then)

    @cached_property
    def _programs(self) -> Programs:
        for table in TABLES["rounds"], PREDICTIONS_OF_1:
            self.verify(table)
        programs = Programs(self.rows(TABLES["rounds"]))
        deque(self._rows(PREDICTIONS_OF_1, programs.upgraded), maxlen=0)
        return programs

    def _rows(self, table: Table, then: Callable[[Row], Any]) -> Iterator[Any]:
        if table.name not in self._listed:
            return
        read = partial(self._row, table, _validator(table))
        with self._open(table.file) as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_ROW), b""), 1):
                try:
                    yield then(read(line))
                except (Refusal, ValueError) as error:
                    raise self.damaged(f"{table.file}, line {number:,}: {_cause(error)}") from None

    def _row(self, table: Table, validator: TypeAdapter[Any], line: bytes) -> Row:
        if not line.endswith(b"\n"):
            raise Refusal(f"It is cut short, or longer than the limit of {LONGEST_ROW:,} bytes.")
        if b"\\u0000" in line and _NUL.search(line):
            raise Refusal("It holds the NUL character.")
        row = from_json(line, allow_inf_nan=False)
        if not isinstance(row, dict):
            raise Refusal("It is not a JSON object.")
        for version in range(self.version, current.VERSION):
            if upgrade := table.upgrades.get(version):
                line = to_json(row := upgrade(row))
        typed = validator.validate_json(line, strict=True)
        if len(row) != len(typed):
            raise Refusal(f"There is no field “{min(row.keys() - typed.keys())}”.")
        # JSON stays as it was written: validation would drop and reorder its keys.
        return {name: row[name] if isinstance(row[name], dict | list) else typed[name] for name in typed}

    def _manifest(self, *, is_there: bool) -> tuple[int, dict[str, _Listed]]:
        manifest = None
        if is_there:
            with self._open(MANIFEST) as file:
                try:
                    manifest = from_json(file.read(LARGEST_MANIFEST))
                except ValueError as error:
                    raise self.damaged(f"{MANIFEST}: {error}") from None
        if not isinstance(manifest, dict) or manifest.get("format") != KIND:
            raise Refusal(
                f"{self.name} is not an archive of an Accordant project. "
                "To bring in texts or another tool's annotations, create a project and import them there."
            )
        version = manifest.get("version")
        if type(version) is not int or version < 1:
            raise self.damaged(f"{MANIFEST} states no format version.")
        if version > current.VERSION:
            raise Refusal(
                f"{self.name} comes from a newer Accordant: its format is version {version}, and this one "
                f"reads up to version {current.VERSION}. Upgrade Accordant, then restore it."
            )
        try:
            listed = TypeAdapter(dict[str, _Listed]).validate_python(manifest.get("tables"))
        except ValidationError as error:
            raise self.damaged(f"{MANIFEST}: {_cause(error)}") from None
        expected = {name for name, table in TABLES.items() if table.since <= version}
        if odd := listed.keys() ^ (expected | PASSED_OVER.get(version, set())):
            raise self.damaged(f"{MANIFEST}: the table “{min(odd)}” is missing or unknown.")
        if listed["project"].rows != 1:
            raise self.damaged(f"{MANIFEST}: an archive holds exactly one project.")
        if any(table.rows > MOST_ROWS for table in listed.values()):
            raise Refusal(f"A table in {self.name} has over {MOST_ROWS:,} rows, which is the limit.")
        return version, listed

    @contextmanager
    def _open(self, file: str) -> Iterator[IO[bytes]]:
        if self._folder + file not in self._zip.NameToInfo:
            raise self.damaged(f"{file} is missing.")
        try:
            with self._zip.open(self._folder + file) as stream:
                yield stream
        except _UNREADABLE as error:
            raise self.damaged(f"{file} cannot be unpacked: {error}") from None


def _validator(table: Table) -> TypeAdapter[Any]:
    shapes = {name: kind.shape if isinstance(kind, Linked) else kind for name, kind in table.fields.items()}
    return TypeAdapter(TypedDict(table.name, shapes))  # type: ignore[operator]


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return with_place(error.errors()[0], "the row")
