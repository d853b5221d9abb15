"""The flags that say how to read files, shared by the commands that do."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from typing import Any

from exchange.formats import FORMATS, Choices
from exchange.formats.reading import EMPTY_MEANINGS, OFFSET_UNITS, ROLES


def add_choice_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the files", "What is not given is recognised.")
    group.add_argument("--format", type=str.lower, choices=list(FORMATS))
    group.add_argument("--encoding", metavar="NAME", default="utf-8", help="default: utf-8; never recognised")
    group.add_argument("--offsets", choices=list(OFFSET_UNITS), help="what a span's start and end count")
    group.add_argument("--empty", choices=list(EMPTY_MEANINGS), help="what an empty annotation means")
    group.add_argument("--annotator", metavar="NAME", help="who made annotations that name nobody")
    group.add_argument(
        "--column",
        metavar="NAME=ROLE",
        dest="columns",
        action="append",
        type=_column_role,
        help=f"a column's or key's role, of: {', '.join(ROLES)}; may be repeated",
    )


def choices_from(options: Mapping[str, Any]) -> Choices:
    given = {name: options[name] for name in ("format", "encoding", "offsets", "empty", "annotator")}
    return Choices(**given, columns=dict(options["columns"] or ()))


def _column_role(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name or role.strip().lower() not in ROLES:
        raise ArgumentTypeError(f"write NAME=ROLE, such as Tweet=text. The roles are {', '.join(ROLES)}")
    return name, role.strip().lower()
