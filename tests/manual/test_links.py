"""Every link to the manual or within it leads somewhere, in the repository and in the application."""

import re
import subprocess
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from accordant.manual.help import FOR_ANNOTATORS, FOR_TRIALS, SECTION_OF, SECTIONS
from accordant.manual.pages import CONTENTS, FOLDER, files, page_called
from tests.access.table import ACCESS
from tests.support.site import CHECKOUT

pytestmark = pytest.mark.about_the_figures

NO_PAGE = re.compile(
    r"api-|manual|health|archive$|download-|.*-(chart|csv|file|latex|table|counts|guesses|stamp)$"
)


def anchors_in(name):
    return {"", *(section.anchor for section in page_called(name).sections)}


def is_broken(link, source):
    address = urlsplit(unquote(link))
    if address.scheme:
        return False
    target = (source.parent / address.path).resolve() if address.path else source
    if target.suffix == ".png":
        return not (target.exists() and target.parent == FOLDER / "images")
    return target not in files().values() or address.fragment not in anchors_in(target.stem)


def test_the_manuals_links_hold_and_its_contents_name_every_page():
    broken = {
        (name, own)
        for name, path in files().items()
        for own in page_called(name).links
        if is_broken(own, path)
    }
    assert broken == set()
    listed = {
        urlsplit(link).path.removeprefix("../").removesuffix(".md") for link in page_called(CONTENTS).links
    }
    assert set(files()) - listed == {CONTENTS}


def test_the_readmes_links_hold():
    readme = CHECKOUT / "README.md"
    links = re.findall(
        r'(?:href|src)="([^"#][^"]*)"', MarkdownIt().enable("table").render(readme.read_text())
    )
    assert links
    assert [link for link in links if link != "CITATION.cff" and is_broken(link, readme)] == []


def test_the_code_names_no_page_that_is_gone():
    command = ["git", "grep", "-hoE", r"\bdocs/[a-zA-Z-]+\.md", "--", ".", ":!tests/system/stored"]
    named = set(
        subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout.split()
    )
    assert {path for path in named if not (CHECKOUT / path).exists()} == set()


def test_every_page_has_help_that_exists():
    pages = {name for name, methods in ACCESS.items() if "GET" in methods and not NO_PAGE.match(name)}
    assert (pages - set(SECTION_OF), set(SECTION_OF) - set(ACCESS)) == (set(), set())
    sections = [own.partition("#") for own in [*SECTIONS, *FOR_ANNOTATORS.values(), *FOR_TRIALS.values()]]
    assert [(name, anchor) for name, _, anchor in sections if anchor not in anchors_in(name)] == []


def test_a_stranger_gets_every_page_with_its_links_and_pictures(client):
    waiting, seen = ["/manual/"], set()
    while waiting:
        seen.add(path := waiting.pop())
        answer = client.get(path)
        assert answer.status_code == 200, path
        if not path.endswith(".png"):
            assert not re.search(r'href="(?!https?:)[^"]*\.md', answer.text), path
            waiting += set(re.findall(r'(?:href|src)="(/manual/[^"#]*)', answer.text)) - seen - set(waiting)
    assert sum(path.endswith("/") for path in seen) == len(files())
    assert client.get("/manual/settings/").status_code == 404


def test_help_suits_the_reader(cast, client_of):
    def help_on(member, path):
        return re.search(r'href="([^"]*)"[^>]*>Help<', client_of(member).get(path).text)[1]

    overview = cast.project.get_absolute_url()
    assert [help_on(own, overview) for own in (cast.lead, cast.ann)] == [
        "/manual/tutorial/",
        "/manual/annotating/",
    ]
    assert help_on(cast.lead, f"{overview}settings/log/") == "/manual/access/#the-log"
    for kind, section in {"groups": "classes/#groups", "trial": "trials/#a-trial"}.items():
        round_set = cast.project.round_sets.create(kind=kind, name=kind)
        assert help_on(cast.lead, f"{round_set.get_absolute_url()}manage/") == f"/manual/{section}"


def test_a_search_leads_to_the_section(client):
    found = client.get("/manual/", {"words": "SINGLE sign-on"}).text
    assert re.search(r'<h2><a href="([^"]*)"', found)[1].endswith("#single-sign-on")
    assert "No section has" in client.get("/manual/", {"words": "<b>zzz"}).text
