from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accordant.management.base import DatabaseCommand
from accordant.management.output import progress_bar
from common.filters import counted
from exchange.archive.reading import Archive
from exchange.archive.restoring import restore
from projects.models import User


class Command(DatabaseCommand):
    help = "Restore a project's archive as a new project, which the administrator leads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--project", metavar="NAME", default="", help="default: its old name")
        parser.add_argument(
            "--seat", metavar="NAME", default="", help="the old lead that the administrator was"
        )

    def handle(self, **options: Any) -> None:
        administrator = User.objects.filter(is_administrator=True).order_by("id").first()
        with options["file"].open("rb") as stream, progress_bar() as show:
            archive = Archive(options["file"].name, stream)
            project = restore(
                archive, administrator, name=options["project"], seat=options["seat"], progress=show
            )
        counts = archive.counts
        self.stdout.write(
            f"Restored “{project}”, with {counted(counts['documents'], 'document')} "
            f"and {counted(counts['rounds'], 'round')}."
        )
