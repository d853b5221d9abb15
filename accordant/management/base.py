"""What all our commands share: plain errors, and a database that is ready."""

import argparse
import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import InterfaceError, OperationalError

from accordant.database import prepare_database
from common.errors import Refusal
from common.outages import outage_behind

DJANGO_OPTIONS = {"version", "verbosity", "settings", "pythonpath", "traceback", "no_color", "force_color"}


class Command(BaseCommand):
    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        for action in parser._actions:
            if action.dest in DJANGO_OPTIONS:
                action.help = argparse.SUPPRESS
        return parser

    def prepare(self) -> None:
        """Runs before `handle`."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(outage_behind(refusal) or refusal)) from refusal
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python's last flush must not complain either.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except OSError as error:
            cause = str(outage_behind(error) or error.strerror or error)
            raise CommandError(f"{error.filename}: {cause}" if error.filename else cause) from error
        except (OperationalError, InterfaceError) as error:
            reason = outage_behind(error) or "The database cannot be used."
            raise CommandError(f"{reason}\n  {error}") from error


class DatabaseCommand(Command):
    def prepare(self) -> None:
        prepare_database()
