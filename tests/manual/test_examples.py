"""The manual's commands and Python run as they are printed, and the buttons that its guides name exist."""

import io
import json
import re
import shlex
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from django.conf import settings
from django.core.management import call_command, get_commands, load_command_class
from markdown_it import MarkdownIt

from accordant.manual.pages import files
from exchange.archive import shapes, table
from jobs.run import Run
from projects.models import Project
from tests.support.site import CHECKOUT

pytestmark = pytest.mark.about_the_figures

PAGES = {name: path for name, path in files().items() if name != "CHANGELOG"} | {
    "front page": CHECKOUT / "README.md"
}
COMMAND = re.compile(r"^(?:uvx .*? |docker .*? |\S*/)?accordant ([a-z].*?)$", re.MULTILINE)
# These serve or replace a whole installation, so tests/system runs them. Here they are only parsed.
ONLY_PARSED = {"serve", "web", "worker", "check", "backup", "restore", "resetpassword"}
# What else runs a page's Python, and how many blocks that is. The benchmark has libraries that tests lack.
RUN_ELSEWHERE = {
    "api": ("tests/api/test_docs.py", 1),
    "series": ("tests/quantification/test_weekly_script.py", 1),
    "training-files": ("benchmarks/export_recipes.py", 7),
}
WORDS = {"negative": "dull", "neutral": "long", "positive": "lovely"}
LABELS = [list(WORDS)[number % 3] for number in range(600)]
TEXTS = [f"Ada said he found visit {number} {WORDS[label]}." for number, label in enumerate(LABELS)]
CODED = 60
PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>
<sp><speaker>Ann</speaker><p>Ada is late. <stage>Sighs.</stage></p></sp></body></text></TEI>"""


def blocks(page, *languages):
    tokens = MarkdownIt().parse(PAGES[page].read_text(encoding="utf-8"))
    return [own.content for own in tokens if own.type in ("fence", "code_block") and own.info in languages]


def commands_in(page):
    """Each command without its optional parts, and the options that it names in any part."""
    for block in blocks(page, "", "sh", "powershell"):
        for line in COMMAND.findall(re.sub(r"\\\n|\n +(?=\[)", " ", block)):
            required = re.sub(r"\[.*\]|\.\.\.| [<>|#] .*", "", line)
            yield shlex.split(required), set(re.findall(r"(?<![\w-])--[a-z-]+", line))


def work(label):
    return {"label": label, "spans": [{"start": 0, "end": 3, "category": "Person"}]}


def simulated(label, number=1):
    said = [label, label, label if number % 10 else "neutral"]
    return [{"annotator": f"simulated-{person}", **work(own)} for person, own in enumerate(said)]


def write_lines(name, lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


def write_inputs():
    """The files that the manual's commands read, under the names that it gives them."""
    lines = []
    for number, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True)):
        day = f"2025-0{number // 6 % 3 + 1}-15"
        meta = {"party": ["Red", "Blue"][number % 2], "date": day, "posted": day}
        line = {"id": f"doc{number}", "text": text, "meta": meta}
        lines.append(line | {"predictions": [{"model": "gpt-4o", **work(label)}]})
    write_lines("Posts", lines)
    for name in "FILE", "news.jsonl":
        write_lines(name, (lines[n] | {"annotations": simulated(LABELS[n], n)} for n in range(CODED)))
    for name in "gold.jsonl", "predictions.jsonl":
        write_lines(name, ({"id": f"doc{n}", "text": TEXTS[n], **work(LABELS[n])} for n in range(CODED)))
    Path("reviews.csv").write_text("text,posted\n" + "".join(f"{text},2025-01-15\n" for text in TEXTS[-30:]))
    Path("plays").mkdir()
    Path("plays/play.xml").write_text(PLAY)


def give_it_work(name):
    """A command that reads a project finds one in which a random sample is coded."""
    if not Project.objects.filter(name=name).exists():
        call_command(
            "importdata", *([name] if name == "Posts" else ["FILE", "--round", "NAME"]), project=name
        )
    project, drawn = Project.objects.get(name=name), io.StringIO()
    if not project.rounds.exists():
        texts = dict(project.documents.values_list("name", "text"))
        with redirect_stdout(drawn):
            call_command("sample", project=name, name="Coded", size=min(2 * CODED, len(texts)), seed=1)
        ids, label_of = (
            [json.loads(line)["id"] for line in drawn.getvalue().splitlines()],
            dict(zip(TEXTS, LABELS, strict=True)),
        )
        write_lines(
            "work",
            (
                {"id": own, "text": texts[own], "annotations": simulated(label_of.get(texts[own], "neutral"))}
                for own in ids
            ),
        )
        call_command("importdata", "work", project=name)


def test_every_command_is_accepted_with_all_its_options():
    found = [(page, *own) for page in PAGES for own in commands_in(page)]
    assert len(found) > 20
    for page, (name, *arguments), options in found:
        parser = load_command_class(get_commands()[name], name).create_parser("accordant", name)
        parser.parse_args(arguments)
        assert options <= set(parser._option_string_actions), (page, name)


def test_the_commands_run(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()
    for page in PAGES:
        for (name, *arguments), _ in commands_in(page):
            if name in ONLY_PARSED:
                continue
            print(f"{page}: accordant {name}", *arguments)  # A failure shows this.
            given = dict(pairwise(arguments))
            if "--project" in given and (name != "importdata" or given["--project"] == "NAME"):
                give_it_work(given["--project"])
            if output := given.get("-o"):
                Path(output).unlink(missing_ok=True)
            call_command(name, *arguments)
            assert not output or Path(output).stat().st_size


@pytest.mark.parametrize(
    "title", [title for title in PAGES if blocks(title, "python") and title not in RUN_ELSEWHERE]
)
def test_the_python_runs(title):
    """A page's blocks run in order, with the names that the manual leaves to its reader."""
    names = {"texts": TEXTS[:CODED], "labels": LABELS[:CODED], "new_texts": TEXTS[-30:]}
    if title == "corrected-prevalence":
        numbers = np.arange(len(TEXTS))
        names = {"positions": numbers[:CODED], "labels": numbers[:CODED] % 3, "chances": np.full(CODED, 0.1)}
        names |= {"guesses": np.eye(3)[numbers % 3], "parties": numbers % 2}
    elif title == "development":  # The example must not register a job.
        names = {"handler": lambda kind: lambda function: function, "Run": Run}
    elif title == "archive":
        names = vars(table).copy() | vars(shapes)
    for block in blocks(title, "python"):
        exec(block, names)
        for expression, printed in re.findall(r"^(\S.*?)  # (\[.*?\]|\d+\.\d+)", block, re.MULTILINE):
            assert eval(expression, names) == pytest.approx(json.loads(printed), abs=0.005), expression


@pytest.mark.parametrize("title", RUN_ELSEWHERE)
def test_no_python_is_added_that_nothing_runs(title):
    runner, count = RUN_ELSEWHERE[title]
    assert f"docs/{title}.md" in (CHECKOUT / runner).read_text(encoding="utf-8")
    assert len([compile(block, title, "exec") for block in blocks(title, "python")]) == count


def test_what_the_guides_print_in_bold_is_on_some_page():
    apps = [CHECKOUT / name for name in (*settings.INSTALLED_APPS, "templates", "static/js")]
    sources = [path for app in apps for path in app.rglob("*") if path.suffix in (".html", ".js", ".py")]
    product = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    product += '"Add a category"'  # The draft puts this name together, and test_tutorial.py presses it.
    guides = [page for page in PAGES if page == "tutorial" or page.startswith("study-")]
    names = {
        (page, re.sub(r" \d+$", "", " ".join(name.split())))
        for page in guides
        for name in re.findall(r"\*\*(.+?)\*\*", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)
    }
    assert len(guides) == 6 and len(names) > 100
    # A name starts a string or an element, or follows a template's tag or a comma of `yesno`.
    assert {own for own in names if not any(start + own[1] in product for start in '">},`')} == set()
