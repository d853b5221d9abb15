"""The flags that say how to read files, shared by the commands that do."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from common.errors import Refusal
from common.text import is_storable
from exchange.formats import FORMATS, Choices, Reading, Source
from exchange.formats.choices import OPTIONS, Option, as_flags


def add_choice_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "how to read the files", "What is not clear from the files is asked for."
    )
    group.add_argument("--format", type=str.lower, choices=list(FORMATS))
    for name, option in OPTIONS.items():
        group.add_argument(option.flag, dest=name, metavar=option.metavar, **_how_given(option))


def _how_given(option: Option) -> dict[str, Any]:
    if option.shape == "pairs":
        among = f", of: {', '.join(option.allowed)}" if option.allowed else ""
        described = f"{option.help}{among}; may be repeated"
        return {"action": "append", "type": partial(_pair, option), "help": described}
    checked = {"choices": list(option.allowed), "type": str.lower} if option.allowed else {}
    if option.shape == "list":
        return {"action": "append", "help": f"{option.help}; may be repeated", **checked}
    return {"help": option.help, **({"type": int} if option.shape == "number" else checked)}


def _pair(option: Option, text: str) -> tuple[str, str]:
    try:
        return option.pair_in(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def as_seed(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a whole number, 0 or more")
    return int(text)


def choices_from(options: Mapping[str, Any]) -> Choices:
    given = {name: options[name] for name in ("format", *OPTIONS) if options[name] is not None}
    pairs: dict[str, Any] = {
        name: dict(given[name]) for name in given.keys() - {"format"} if OPTIONS[name].shape == "pairs"
    }
    return Choices(**given | pairs)


def sources_at(paths: Sequence[Path]) -> list[Source]:
    """Several paths keep the folders that tell them apart, which may be all that names an annotator."""
    places = [Path(os.path.normpath(path.absolute())) for path in paths]
    if len({place.drive.upper() for place in places}) > 1:
        raise Refusal("These files are on several drives. Copy them into one folder first.")
    root = Path(os.path.commonpath([place.parent for place in places]))
    sources = []
    for path, place in zip(paths, places, strict=True):
        if not (found := Source.all_at(path)):
            raise Refusal(f"The folder {path} has no file in it.")
        folder = (place if path.is_dir() else place.parent).relative_to(root) if paths[1:] else Path()
        sources += [replace(source, name=(folder / source.name).as_posix()) for source in found]
    if bad := next((source.name for source in sources if not is_storable(source.name)), None):
        raise Refusal(f"The name of the file {bad!a} is not text. Rename it.")
    return sources


def reading_lines(reading: Reading) -> Iterator[str]:
    """How the files were read, as the flags that would say so, and what was doubtful or left out."""
    flags = as_flags(
        {name: used for name, used in reading.used.items() if name not in ("encoding", "annotator")}
    )
    if flags and flags != "--format corpus":
        yield f"Read as: {flags}"
    for what, (count, place) in reading.losses.items():
        yield f"Left out: {what} ({count:,}), first in {place}."
    yield from reading.warnings
