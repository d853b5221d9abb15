"""The `accordant` command: Django's command line, with a front page of our own commands."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from accordant import __version__
from accordant.home import create_home

INTERRUPTED = 130


def main() -> None:
    try:
        set_up_django()
        _run(sys.argv[1:] or ["--help"])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "accordant.settings")
    try:
        django.setup()
    except ValueError as error:
        raise ImproperlyConfigured(f"A setting in the environment cannot be read: {error}") from error


def _run(arguments: list[str]) -> None:
    name = arguments[0]
    if name in ("--help", "-h") or arguments == ["help"]:
        print(_overview())
    elif name in ("--version", "version"):
        print(__version__)
    elif name == "help" or name in get_commands():
        if name == "migrate":  # Django's own, which does not know to make the folder of its database.
            create_home(settings.ACCORDANT_HOME)
        execute_from_command_line(["accordant", *arguments])
    else:
        sys.exit(f"Error: there is no command {name!r}.\n\n{_overview()}")


def _overview() -> str:
    names = sorted(name for name, app in get_commands().items() if app == "accordant")
    commands = [f"  {name:<12}{load_command_class('accordant', name).help}" for name in names]
    return "\n".join(
        [
            "usage: accordant COMMAND [options]",
            "",
            *commands,
            "",
            "`accordant COMMAND --help` lists its options.",
        ]
    )
