"""A folder for each release, with the same simulated installation as an SQLite dump and as a backup."""

import io
import json
import sqlite3
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from zipfile import ZipFile

from accordant import __version__

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))
CURRENT = Path(__file__).parent / __version__
TOKEN = "acc_for-tests-only"
# These rows are found again from the submissions.
DERIVED = {"agreement_case", "agreement_measurement"}


def install_database(release, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "accordant.sqlite3")) as database:
        database.executescript("PRAGMA synchronous=OFF;" + (release / "database.sql").read_bytes().decode())


def backed_up():
    from accordant.backup.writing import write_backup

    write_backup(output := io.BytesIO())
    return output.getvalue()


def rows_of(content):
    """A backup's rows by table. JSON is parsed, since each database spells it its own way."""

    def parsed(value):
        try:
            return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value
        except ValueError:
            return value

    files = ZipFile(io.BytesIO(content))
    return {
        table: [
            dict(zip(listed["columns"], map(parsed, json.loads(line)), strict=True))
            for line in files.read(f"{table}.jsonl").splitlines()
        ]
        for table, listed in json.loads(files.read("manifest.json"))["tables"].items()
    }


def assert_holds_all_of(release, content, *, but=()):
    """When a migration moves or reshapes data on purpose, say here what becomes of the old rows."""
    now, stored = rows_of(content), rows_of((release / "backup.zip").read_bytes())
    if release.name == "0.1.0":
        # A decision's label was text, and is now a JSON value of any kind.
        for decision in now["curation_decision"]:
            decision["label"] = json.loads(decision["label"])
        # A document's figures belong to its round, from one report on. Nothing points to their rows' ids.
        for result in now["agreement_documentresult"]:
            result |= {"report_id": result["since"], "measures": result["own_measures"]}
        for results in now["agreement_documentresult"], stored["agreement_documentresult"]:
            results.sort(key=itemgetter("report_id", "document_id"))
            for result in results:
                del result["id"]
        # A program's predictions for a round are now a run.
        runs = {
            run["id"]: {"round_id": run["round_id"], "program": run["model"]}
            for run in now["predictions_run"]
        }
        now["curation_prediction"] = [row | runs[row["run_id"]] for row in now["predictions_prediction"]]
    for table, rows in stored.items():
        if rows and table not in {*DERIVED, *but}:
            assert [{column: row[column] for column in rows[0]} for row in now[table]] == rows, table
