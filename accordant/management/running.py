"""Runs one command, ours or another package's."""

import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from accordant.starting import importing, set_up_django
from common.errors import Refusal

OTHERS_OUTPUTS = {"dumpdata": "output", "spectacular": "file"}


def run_command(arguments: list[str]) -> bool:
    """False if there is no such command."""
    name = arguments[0]
    try:
        set_up_django()
        if name in get_commands():
            with importing():
                load_command_class(get_commands()[name], name)
        elif name != "help":
            return False
        _make_safe(name, arguments[1:])
        execute_from_command_line(["accordant", *arguments])
    except (ImproperlyConfigured, Refusal) as error:
        sys.exit(f"Error: {error}")
    return True


def _make_safe(name: str, arguments: list[str]) -> None:
    """Other packages' commands know nothing of our files, nor of keeping a copy before an upgrade."""
    if name == "migrate" and not arguments:
        from accordant.database import prepare_database

        prepare_database()
    elif option := OTHERS_OUTPUTS.get(name):
        from accordant.management.overwriting import refuse_precious

        parser = load_command_class(get_commands()[name], name).create_parser("accordant", name)
        parser.called_from_command_line = True
        if output := getattr(parser.parse_args(arguments), option):
            refuse_precious(Path(output))
