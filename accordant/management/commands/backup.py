import os
import stat
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from accordant.backup.writing import write_backup
from accordant.management.base import DatabaseCommand
from accordant.management.output import output_to, progress_bar
from common.errors import Refusal
from projects.models import Project, User


class Command(DatabaseCommand):
    help = "Write the whole installation, accounts included, to one file. People can go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        place = file.resolve()
        is_in_home = place.parent == settings.ACCORDANT_HOME.resolve()
        if is_in_home and place.name.startswith(("accordant.sqlite3", "secret-key")):
            raise Refusal(f"{file} is one of Accordant's own files. Give the backup another name.")
        # Without the server's environment, as under cron, a new database has just been made.
        if not (User.objects.exists() or Project.objects.exists()):
            raise Refusal(
                f"The database {settings.DATABASES['default']['NAME']} is empty, so nothing was backed up. "
                "Set DATABASE_URL or ACCORDANT_HOME as they are set for the server."
            )
        os.umask(0o077)
        with output_to(place if place.is_file() else file) as output, progress_bar() as show:
            manifest = write_backup(output, show)
            # It is about to replace the last good backup.
            if stat.S_ISREG(os.fstat(output.fileno()).st_mode):
                output.flush()
                os.fsync(output.fileno())
        # Not on standard output, which FILE may be.
        self.stderr.write(f"Backed up {manifest.summary()} to {file}.", str)
