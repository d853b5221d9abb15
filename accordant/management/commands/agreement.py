import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from accordant.management import base
from agreement import measures
from common.errors import Refusal
from common.text import quoted_list
from exchange import formats
from exchange.formats.distances import read_distances
from exchange.measuring import measurable_documents, questions_in


class Command(base.Command):
    help = "Measure agreement in a file. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--alpha", metavar="A", type=float, default=1.0, help="weight of position")
        parser.add_argument("--beta", metavar="B", type=float, default=1.0, help="weight of category")
        parser.add_argument("--distances", metavar="FILE.csv", type=Path, help="table of category distances")
        parser.add_argument(
            "--samples", metavar="N", type=int, help="default: as many as 2%% precision takes"
        )
        parser.add_argument("--seed", metavar="N", type=int, default=0)
        parser.add_argument("--round", metavar="NAME", help="for an export that holds several rounds")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            documents = measurable_documents(formats.read([formats.Source.of_path(file)]), options["round"])
            table = options["distances"]
            distances = read_distances(formats.Source.of_path(table)) if table else {}
            given = {name: options[name] for name in ("alpha", "beta", "samples", "seed")}
            settings = measures.Settings(distances=distances, **given)
        except ValueError as error:
            raise Refusal(str(error)) from None
        used = {span.category for d in documents for s in d.submissions for span in s.spans}
        if table and (missing := used - {name for pair in distances for name in pair}):
            self.stderr.write(
                f"Not in {table.name}, so at distance 1 from all: {quoted_list(sorted(missing))}."
            )
        result = measures.measure(documents, questions=questions_in(documents), settings=settings)
        if options["json"]:
            self.stdout.write(json.dumps(result))
            return
        for name, measure in result["measures"].items():
            shown = (
                f"undefined: {measure['reason']}" if measure["value"] is None else f"{measure['value']:.3f}"
            )
            self.stdout.write(f"{name:28}{shown}{'' if measure['exact'] else ' (not exact)'}")
