from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accordant.management.base import DatabaseCommand
from accordant.management.output import output_to, progress_bar
from accordant.supervisor import helpers
from agreement.actions import compute_reports
from agreement.downloads import standalone_report
from agreement.pooled.sums import compute_sums
from agreement.queries import history, history_table
from predictions.judging.actions import compute_judgements
from projects.actions.projects import find_project


class Command(DatabaseCommand):
    help = "Write a project's agreement as one HTML file, computing what is missing or out of date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", metavar="NAME", required=True)
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: standard output")
        parser.add_argument("--pseudonymise", action="store_true", help="hide the annotators' names")
        parser.add_argument(
            "--again", action="store_true", help="also compute again what is under another chance model"
        )

    def handle(self, **options: Any) -> None:
        project = find_project(options["project"])
        with output_to(options["output"]) as output:
            with helpers(), progress_bar() as show:
                compute_reports(project, show, again=options["again"])
                compute_sums(project, show)
                compute_judgements(project, show)
            output.write(standalone_report(project, None, pseudonymise=options["pseudonymise"]).encode())
        if history_table(history(project, None))["other_chance"]:
            self.stderr.write(
                "Some gammas are not under the default chance model. --again computes them with it."
            )
