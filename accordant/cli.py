"""The `accordant` command: a front page that loads no library, and behind it Django's command line."""

import ast
import io
import sys
from pathlib import Path

from accordant import __version__

INTERRUPTED = 130
COMMANDS = Path(__file__).parent / "management" / "commands"


def main() -> None:
    _write_any_character()
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] in ("--help", "-h") or arguments == ["help"]:
        return print(_overview())
    if arguments[0] in ("--version", "version"):
        return print(__version__)
    try:
        from accordant.management.running import run_command

        if not run_command(arguments):
            sys.exit(f"Error: there is no command {arguments[0]!r}.\n\n{_overview()}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _write_any_character() -> None:
    """Windows writes to files and pipes in a code page, which lacks most letters."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _overview() -> str:
    commands = [f"  {path.stem:<15}{_help_in(path)}" for path in sorted(COMMANDS.glob("[a-z]*.py"))]
    return "\n".join(
        [
            "usage: accordant COMMAND [options]",
            "",
            *commands,
            "",
            "`accordant COMMAND --help` lists its options.",
        ]
    )


def _help_in(path: Path) -> str:
    """Read from the source, since importing every command takes seconds."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(sentence))):
                return sentence
    return ""
