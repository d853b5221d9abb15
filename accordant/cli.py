"""The `accordant` command: Django's command line, with a front page of our own commands."""

import gc
import os
import sys
from pathlib import Path

import django
import platformdirs
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from accordant import __version__
from common.errors import Refusal

INTERRUPTED = 130
OTHERS_OUTPUTS = {"dumpdata": "output", "spectacular": "file"}


def main() -> None:
    try:
        set_up_django()
        _run(sys.argv[1:] or ["--help"])
    except (ImproperlyConfigured, Refusal) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "accordant.settings")
    # What is imported here lives as long as the process, so searching it for garbage only takes time.
    gc.disable()
    try:
        django.setup()
    except ValueError as error:
        raise ImproperlyConfigured(f"A setting in the environment cannot be read: {error}") from error
    finally:
        gc.freeze()
        gc.enable()
    _find_room_for_compiled_code()


def _find_room_for_compiled_code() -> None:
    """Numba tries the installation and then the user's cache folder. Both may be read-only."""
    cache = platformdirs.user_cache_path()
    nearest = next(folder for folder in (cache, *cache.parents) if os.access(folder, os.F_OK))
    if not (os.access(settings.PACKAGE_DIR, os.W_OK) or os.access(nearest, os.W_OK)):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.ACCORDANT_HOME / "compiled"))


def _run(arguments: list[str]) -> None:
    name = arguments[0]
    if name in ("--help", "-h") or arguments == ["help"]:
        print(_overview())
    elif name in ("--version", "version"):
        print(__version__)
    elif name == "help" or name in get_commands():
        _make_safe(name, arguments[1:])
        execute_from_command_line(["accordant", *arguments])
    else:
        sys.exit(f"Error: there is no command {name!r}.\n\n{_overview()}")


def _make_safe(name: str, arguments: list[str]) -> None:
    """Other packages' commands know nothing of our files, nor of keeping a copy before an upgrade."""
    from accordant.database import prepare_database
    from accordant.management.overwriting import refuse_precious

    if name == "migrate" and not arguments:
        prepare_database()
    elif option := OTHERS_OUTPUTS.get(name):
        parser = load_command_class(get_commands()[name], name).create_parser("accordant", name)
        parser.called_from_command_line = True
        if output := getattr(parser.parse_args(arguments), option):
            refuse_precious(Path(output))


def _overview() -> str:
    names = sorted(name for name, app in get_commands().items() if app == "accordant")
    commands = [f"  {name:<15}{load_command_class('accordant', name).help}" for name in names]
    return "\n".join(
        [
            "usage: accordant COMMAND [options]",
            "",
            *commands,
            "",
            "`accordant COMMAND --help` lists its options.",
        ]
    )
