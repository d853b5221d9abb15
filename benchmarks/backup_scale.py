"""A large installation backed up on SQLite, restored there and on PostgreSQL, and backed up again.

python -m benchmarks.backup_scale [DOCUMENTS]
"""

import json
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from benchmarks.exchange_scale import IMPORT_SECONDS, measured
from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware
from tests.support.servers import Postgres
from tests.support.site import Site


def main(documents: int) -> bool:
    """Each step is held to what an import of the same corpus may take."""
    print(hardware())
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres:
        site = Site(Path(name))
        first, second = site.folder / "first.zip", site.folder / "second.zip"

        def step(database: str, command: str, file: Path) -> bool:
            return measured(site, f"{database}, {command}", IMPORT_SECONDS, command, file, project="")

        site.run("importdata", write_corpus(site.folder / "corpus.jsonl", documents), "--project", "Large")
        met = [step("SQLite", "backup", first)]
        print(f"{documents:,} simulated documents, {first.stat().st_size / 1e6:.0f} MB zipped")
        site.env["ACCORDANT_HOME"] = str(site.folder / "another home")
        met.append(step("SQLite", "restore", first))
        site.env["DATABASE_URL"] = postgres.create_database()
        met += [step("PostgreSQL", "restore", first), step("PostgreSQL", "backup", second)]
        before, after = (json.loads(ZipFile(file).read("manifest.json")) for file in (first, second))
        assert before == after, "the second backup differs from the first"
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
