"""How long each route takes to refuse what is past a limit, under a cap on memory. Linux only.

python -m benchmarks.limits [--only WORD] [--processor] [--words]
"""

import argparse
import io
import json
import os
import re
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import django
import psutil

from benchmarks.past_limits import CASES, Case
from benchmarks.timing import hardware, timed, verdict

TARGET_SECONDS, GIVE_UP_SECONDS = 2, 8
MORE_MEMORY = 1 << 30  # than the loaded program has
FOREIGN = re.compile("should have|should be|Ensure this|after validation|Something unexpected|Traceback")
Routes = dict[str, Callable[[], str]]


class GaveUp(BaseException):
    pass


class Lead:
    """Each method tries one route, and returns what it was told."""

    def __init__(self) -> None:
        from django.test import Client

        from projects.actions.accounts import create_token
        from projects.actions.projects import create_project
        from tests.editor.rounds import assign

        [self.assignment] = assign("word " * 100)
        user = self.assignment.annotator.user
        self.project = create_project("Limits", user)
        self.browser = Client(SERVER_NAME="localhost")
        self.browser.force_login(user)
        token = {"Authorization": f"Bearer {create_token(user, 'limits')}"}
        self.api = Client(SERVER_NAME="localhost", headers=token)

    def command(self, *arguments: object) -> str:
        from django.core.management import CommandError, call_command

        try:
            with redirect_stderr(io.StringIO()):
                call_command(*map(str, arguments), stdout=io.StringIO())
        except CommandError as error:
            return str(error)
        return ""

    def upload(self, path: Path, *, by_api: bool) -> str:
        from exchange.models import Import
        from jobs.queue import run_here

        with path.open("rb") as file:
            if by_api:
                self.api.post(f"/api/v1/projects/{self.project.pk}/imports/", {"files": file})
            else:
                self.browser.post(
                    f"/projects/{self.project.pk}/documents/add/", {"upload": "", "uploads": file}
                )
        started = Import.objects.latest("pk")
        run_here(started.job)
        started.refresh_from_db()
        return f"{started.job.error} {(started.summary or {}).get('problems', '')}"

    def send(self, method: str, path: str, body: Any) -> str:
        response = self.api.generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")
        return response.text if response.status_code in (400, 413) else ""

    def submit_form(self, path: str, **fields: str) -> str:
        page = self.browser.post(f"/projects/{self.project.pk}/{path}", fields).text
        return " ".join(part for part in re.split(r"[<>]", page) if "at most" in part and len(part) < 300)


def in_python(work: Callable[[], object]) -> str:
    from exchange.formats import BadInput

    try:
        work()
    except (BadInput, ValueError) as error:
        return str(error)
    return ""


def routes_for_file(lead: Lead, case: Case, path: Path) -> Routes:
    from exchange.formats import Source, read
    from exchange.uploads import LARGEST_UPLOAD

    routes: Routes = {"importdata": partial(lead.command, "importdata", path, "--project", "New")}
    if path.stat().st_size <= LARGEST_UPLOAD:
        routes |= {
            "API": partial(lead.upload, path, by_api=True),
            "page": partial(lead.upload, path, by_api=False),
        }
    if not case.is_for_imports:
        routes |= {name: partial(lead.command, name, path) for name in ("agreement", "alttest")}
    if not case.is_for_imports and not case.is_for_measures:
        routes["Python"] = partial(in_python, lambda: list(read([Source.of_path(path)])))
    return routes


def requests(lead: Lead) -> Iterator[tuple[str, str, Routes]]:
    def named(count: int, **more: Any) -> list[dict[str, Any]]:
        return [{"id": f"n{number}", "name": f"n{number}", **more} for number in range(count)]

    for name, words, scheme, instructions in (
        ("categories", "500", {"categories": named(501)}, ""),
        ("100,000 categories", "500", {"categories": named(100_000)}, ""),
        ("questions", "50", {"questions": named(51, labels=["a"])}, ""),
        ("labels", "500", {"questions": named(1, labels=list(map(str, range(501))))}, ""),
        ("instructions", "500,?000", {}, "w" * 500_001),
        ("size", "20 MB", {}, "w" * (21 << 20)),
    ):
        body = {"scheme": scheme, "instructions": instructions}
        form = {"scheme": json.dumps(scheme or {"snap": "words"}), "instructions": instructions, "base": "-"}
        yield (
            f"A guideline's {name}",
            words,
            {
                "API": partial(lead.send, "PUT", f"projects/{lead.project.pk}/draft/", body),
                "page": partial(lead.submit_form, "guideline/draft/", **form),
            },
        )
    span = {"id": "s", "start": 0, "end": 300, "category": "person"}
    for name, words, operations in (
        ("Edits at once", "200", [{"key": f"k{n}", "type": "put_span", "span": span} for n in range(201)]),
        (
            "An edit's pieces",
            "100",
            [{"key": "k", "type": "put_span", "span": span | {"pieces": [[0, 1]] * 101}}],
        ),
    ):
        batch = {"base_revision": 0, "operations": operations}
        yield (
            name,
            words,
            {"API": partial(lead.send, "POST", f"assignments/{lead.assignment.pk}/changes/", batch)},
        )


def measurements() -> Iterator[tuple[str, str, Routes]]:
    from agreement.measures import Document, Settings, Span, Submission, measure

    def of_spans(spans: list[Span], **settings: Any) -> Routes:
        document = Document("one", "a " * 5000, [Submission("ann", spans), Submission("bob", spans[:1])])
        return {"Python": partial(in_python, lambda: measure([document], settings=Settings(**settings)))}

    unlike = [Span(2 * n, 2 * n + 1, "a", {"kind": str(n)}) for n in range(4001)]
    yield "Combinations of attributes", "4,000", of_spans(unlike, attributes=True)
    yield "Categories on a token", "500", of_spans([Span(2 * n, 4000 - 2 * n, str(n)) for n in range(501)])
    yield "Chance samples", "10,000", of_spans(unlike[:2], samples=10_001)


def refuses(name: str, words: str, routes: Routes, start_up: float, options: argparse.Namespace) -> bool:
    seconds, faults = {}, []
    for route, attempt in routes.items():
        signal.setitimer(signal.ITIMER_PROF, GIVE_UP_SECONDS)
        try:
            took = timed(attempt)
        except (GaveUp, MemoryError) as error:
            faults.append(f"{route}: {type(error).__name__}")
            continue
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        is_command = route not in ("API", "page", "Python")
        seconds[route] = (took.cpu if options.processor else took.wall) + start_up * is_command
        if FOREIGN.search(took.value) or not re.search(words, took.value):
            faults.append(f"{route} said {took.value[:200]!r}")
        elif options.words:
            print(f"       {route}: {took.value[:200]!r}")
    figure = "; ".join([", ".join(f"{route} {took:.1f} s" for route, took in seconds.items()), *faults])
    return verdict(name, figure, f"{TARGET_SECONDS} s", not faults and max(seconds.values()) < TARGET_SECONDS)


def give_up(*_: object) -> NoReturn:
    raise GaveUp


def main(folder: Path, options: argparse.Namespace) -> bool:
    from accordant.database import prepare_database
    from tests.support.site import Site

    prepare_database()
    lead, site = Lead(), Site(folder)
    lead.submit_form("guideline/draft/")  # A server has long since loaded its pages.
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = timed(site.run, "importdata", "--help").wall
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    start_up = sum(after[:2]) - sum(before[:2]) if options.processor else wall
    print(f"A command's time includes {start_up:.1f} s to start.")
    others = [*requests(lead), *measurements()]
    cap = psutil.Process().memory_info().vms + MORE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    signal.signal(signal.SIGPROF, give_up)
    met = []
    for name, case in CASES.items():
        if re.search(options.only, name):
            case.write(path := folder / case.file)
            met.append(refuses(name, case.words, routes_for_file(lead, case, path), start_up, options))
            path.unlink()
    met += [refuses(*each, start_up, options) for each in others if re.search(options.only, each[0])]
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the limits whose names match this")
    parser.add_argument("--processor", action="store_true", help="count processor time, on a busy machine")
    parser.add_argument("--words", action="store_true", help="show each refusal")
    given = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as name:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ.update(ACCORDANT_HOME=f"{name}/home", DJANGO_SETTINGS_MODULE="accordant.settings")
        django.setup()
        sys.exit(not main(Path(name), given))
