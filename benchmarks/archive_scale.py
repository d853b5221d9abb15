"""A large project archived on SQLite, restored there and on PostgreSQL, and archived again.

python -m benchmarks.archive_scale [DOCUMENTS]
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.exchange_scale import IMPORT_SECONDS, measured
from benchmarks.simulated_corpus import write_corpus
from benchmarks.timing import hardware
from tests.support.servers import Postgres
from tests.support.site import Site


def rows_in(path: Path) -> dict[str, int]:
    with zipfile.ZipFile(path) as archive:
        return {
            name: table["rows"] for name, table in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def main(documents: int) -> bool:
    """Each step is held to what an import of the same corpus may take."""
    print(hardware())
    with tempfile.TemporaryDirectory() as name, Postgres() as postgres:
        site = Site(Path(name))
        corpus, first, second = (site.folder / file for file in ("corpus.jsonl", "first.zip", "second.zip"))
        site.run("importdata", write_corpus(corpus, documents), "--project", "Benchmark")
        with corpus.open("rb") as lines:
            spans = sum(line.count(b'"category"') for line in lines)
        met = [measured(site, "SQLite, archive", IMPORT_SECONDS, "archive", "-o", first)]
        print(
            f"{documents:,} simulated documents, {spans:,} spans, {first.stat().st_size / 1e6:.0f} MB zipped"
        )
        site.env["ACCORDANT_HOME"] = str(site.folder / "another home")
        met.append(measured(site, "SQLite, restore", IMPORT_SECONDS, "unarchive", first))
        site.env["DATABASE_URL"] = postgres.create_database()
        met.append(measured(site, "PostgreSQL, restore", IMPORT_SECONDS, "unarchive", first))
        met.append(measured(site, "PostgreSQL, archive", IMPORT_SECONDS, "archive", "-o", second))
        assert rows_in(second) == rows_in(first), "the second archive differs from the first"
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
