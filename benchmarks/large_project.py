"""A project of 100,000 simulated documents and 1,000,000 spans, built once and kept in a folder.

python -m benchmarks.large_project FOLDER {sqlite,postgresql} [--documents N]

Building takes several minutes. The benchmarks that use the project build it if it is not there.
"""

import shutil
import subprocess
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.simulated_corpus import write_corpus
from tests.support.servers import Postgres
from tests.support.site import Site

if TYPE_CHECKING:
    from django.test import Client

    from projects.models import Project

PROJECT = "Simulated"


class KeptPostgres(Postgres):
    """With its data in a folder that stays, and with PostgreSQL's defaults, so commits wait for the disk."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        if folder.exists():
            shutil.rmtree(self.folder)
        else:
            self.folder.rename(folder)
        self.folder = folder

    def command(self) -> list[str]:
        return [*super().command(), "-c", "fsync=on"]

    def __exit__(self, *error: object) -> None:
        self.stop()


def parser(description: str) -> ArgumentParser:
    options = ArgumentParser(description=description.splitlines()[0])
    options.add_argument("folder", type=Path, help="where the project is kept")
    options.add_argument("database", choices=["sqlite", "postgresql"])
    options.add_argument(
        "--documents", type=int, default=100_000, help="of a project that is yet to be built"
    )
    return options


@contextmanager
def large_site(options: Namespace, *, needs_reports: bool = True) -> Iterator[Site]:
    """Without reports, a new folder gets the import alone, which takes a minute."""
    site = Site(options.folder.resolve() / options.database)
    site.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as running:
        if options.database == "postgresql":
            postgres = running.enter_context(KeptPostgres(site.folder / "server"))
            site.env["DATABASE_URL"] = postgres.url_of("postgres")
        running.callback(site.close)
        _build(site, options.documents, needs_reports)
        fresh = Site(site.folder)  # The first one's port may have been taken meanwhile.
        site.port, site.url = fresh.port, fresh.url
        yield site


def call_in(site: Site, module: str, call: str) -> int:
    """Call a module's function with the site's database at hand. Returns the exit status."""
    return _run(site, _calling(module, call))


def as_a_lead() -> tuple["Project", "Client"]:
    """For the site's own process. The lead has no documents, so nothing is hidden from them."""
    from django.test import Client

    from projects.actions.projects import add_member
    from projects.models import Project, User

    project, client = Project.objects.get(name=PROJECT), Client(SERVER_NAME="localhost")
    user, is_new = User.objects.get_or_create(username="searcher")
    if is_new:
        add_member(project, user, "lead")
    client.force_login(user)
    print(f"{project.documents.count():,} documents in {project.rounds.count()} round(s)", flush=True)
    return project, client


def _calling(module: str, call: str) -> list[object]:
    return ["shell", "--verbosity=0", "--command", f"import {module}; {module}.{call}"]


def _run(site: Site, arguments: list[object]) -> int:
    """Unlike `Site.run`, with no time limit and with the output shown."""
    return subprocess.run([*site.command, *map(str, arguments)], **site.surroundings).returncode


def _build(site: Site, documents: int, needs_reports: bool) -> None:
    """Each step leaves a file when it is done, so that an interrupted build goes on from there."""
    corpus = site.folder / "corpus.jsonl"
    steps: dict[str, list[object]] = {
        "imported": ["importdata", corpus, "--project", PROJECT],
        "reported": ["report", "--project", PROJECT, "-o", "report.html"],
        "staffed": _calling("tests.support.busy_project", "staff()"),
        "evaluated": _calling("tests.support.busy_project", "evaluate()"),
    }
    if not (site.folder / "imported").exists():
        write_corpus(corpus, documents)
    elif _run(site, ["migrate", "--verbosity=0"]):  # The folder may have been built by earlier code.
        raise SystemExit("The project could not be migrated.")
    for name, command in steps.items():
        if (needs_reports or name == "imported") and not (site.folder / name).exists():
            if _run(site, command):
                raise SystemExit(f"The project could not be {name}.")
            (site.folder / name).touch()
    corpus.unlink(missing_ok=True)


if __name__ == "__main__":
    with large_site(parser(__doc__).parse_args()) as built:
        print(f"The project is in {built.folder}")
