from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accordant.management.base import DatabaseCommand
from annotation.queries import find_round
from common.errors import Refusal
from exchange import formats
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from exchange.importing.predictions import import_predictions
from projects.actions.projects import find_project


class Command(DatabaseCommand):
    help = "Import texts, with any annotations, into a project. What is missing is created."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        parser.add_argument("--project", metavar="NAME", required=True, type=str.strip)
        parser.add_argument("--round", metavar="NAME", type=str.strip, help="the round for the annotations")
        parser.add_argument("--new-version", action="store_true", help="put the round under a new version")
        parser.add_argument("--format", choices=formats.FORMATS, help="default: recognised from the file")
        parser.add_argument(
            "--predictions",
            metavar="PROGRAM",
            help="store the annotations as this program's, to score against gold",
        )

    def handle(self, *, files: list[Path], **options: Any) -> None:
        sources = [formats.Source.of_path(path) for path in files]
        if options["predictions"]:
            if not options["round"]:
                raise Refusal("Predictions are scored against one round's gold. Name it with --round.")
            round_ = find_round(find_project(options["project"]), options["round"])
            records = formats.read(sources, format=options["format"])
            stored, others = import_predictions(round_, options["predictions"], records)
            self.stdout.write(f"Stored {stored:,} predictions. Left out {others:,} for other texts.")
            return
        summary = import_records(
            options["project"],
            lambda: formats.read(sources, format=options["format"]),
            Options(options["round"], options["new_version"], files[0].stem[:150]),
        )
        self.stdout.write("\n".join(summary.lines()))
