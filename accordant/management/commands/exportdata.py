from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from accordant.management.base import DatabaseCommand
from accordant.management.output import output_to
from annotation.queries import find_round
from common.filters import counted
from curation.gold import Rule
from exchange.exporting.lines import Selection, corpus_lines, training_lines
from projects.actions.projects import find_project


class Command(DatabaseCommand):
    help = "Write a project's submissions as a corpus file, or its decided annotations as a training file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", metavar="NAME", required=True)
        parser.add_argument("--round", metavar="NAME", help="default: all rounds")
        parser.add_argument("--format", choices=["corpus"], default="corpus")
        parser.add_argument("--labels", choices=["all", *Rule.values], default="all")
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: standard output")

    def handle(self, **options: Any) -> None:
        project = find_project(options["project"])
        selection = Selection(project, find_round(project, options["round"]) if options["round"] else None)
        left_out: Counter[str] = Counter()
        lines = (
            corpus_lines(selection)
            if options["labels"] == "all"
            else training_lines(selection, Rule(options["labels"]), left_out)
        )
        with output_to(options["output"]) as output:
            output.writelines(line.encode() for line in lines)
        for reason, count in left_out.items():
            self.stderr.write(f"Left out {counted(count, 'document')}: {reason}.")
