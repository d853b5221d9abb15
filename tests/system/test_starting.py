"""What a command loads and prints when it starts, and what differs on other systems."""

import os
import re
import sys

import pytest
from django.core.management import CommandError, call_command, get_commands, load_command_class

from accordant.browser import has_screen
from accordant.in_use import shared_use
from agreement.measures.judging.alttest import EPSILON
from common.errors import Refusal
from predictions.judging.models import Judgement
from quantification.methods.embeddings import Embedder
from tests.support.servers import wait_until
from tests.support.site import CHECKOUT


def loaded_by(site, *arguments):
    site.env["PYTHONPROFILEIMPORTTIME"] = "1"
    return set(re.findall(r"\| +(\w+)$", site.run(*arguments).stderr, re.MULTILINE))


def test_help_loads_no_library_and_gives_each_command_its_own_sentence(site):
    names = [name for name, app in get_commands().items() if app == "accordant"]
    listed = re.findall(r"^  (\w+)  +(.+)$", site.run("--help").stdout, re.MULTILINE)
    assert dict(listed) == {name: load_command_class("accordant", name).help for name in names}
    loaded = loaded_by(site, "--help")
    assert "accordant" in loaded
    assert "django" not in loaded


def test_a_command_that_computes_nothing_loads_no_heavy_library(site):
    loaded = loaded_by(site, "worker", "--help")
    assert "django" in loaded
    assert not loaded & {"numpy", "scipy", "psycopg", "celery"}
    assert Judgement().epsilon == EPSILON  # The model repeats it for that reason.


def test_redirected_output_is_utf_8_under_a_windows_code_page(site):
    rows = [f"Text {number},{'ab'[number % 2]},{'ab'[number % 3 == 0]},a" for number in range(12)]
    (site.folder / "Łódź.csv").write_text("\n".join(["text,Łucja,Ada,Bo", *rows]), encoding="utf-8")
    site.env["PYTHONIOENCODING"] = "cp1252"
    assert "Łucja" in site.run("agreement", "Łódź.csv").stdout


def test_serve_opens_the_browser_only_when_asked(site, migrated):
    browser, opened = site.folder / "browser", site.folder / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o700)
    site.env |= {"BROWSER": str(browser), "DISPLAY": ":99", "SSH_CONNECTION": ""}
    server = site.serve()
    assert site.get("/").status_code == 200
    server.stop()
    assert not opened.exists()
    site.serve("--open")
    assert wait_until(lambda: opened.exists() and opened.read_text()) == f"{site.url}/\n"


@pytest.mark.parametrize(
    ("platform", "variables", "expected"),
    [
        ("linux", [], False),
        ("linux", ["WAYLAND_DISPLAY"], True),
        ("win32", [], True),
        ("darwin", [], True),
        ("darwin", ["SSH_CONNECTION"], False),
    ],
)
def test_no_browser_opens_where_nobody_would_see_it(monkeypatch, platform, variables, expected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(os, "environ", dict.fromkeys(variables, "set"))
        found = has_screen()
    assert found == expected


def test_a_home_that_cannot_be_made_is_named_with_the_remedy(site):
    site.home.write_text("a file in the folder's place")
    [line] = site.refusal("serve", "--port", site.port).splitlines()
    assert f"cannot write in its folder {site.home}" in line
    assert "set ACCORDANT_HOME" in line


def test_a_read_only_home_is_refused_before_the_first_save(settings, tmp_path, monkeypatch):
    settings.ACCORDANT_HOME = tmp_path
    monkeypatch.setattr("accordant.in_use.connection", type("SQLite", (), {"vendor": "sqlite"}))
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)  # Root may write anywhere.
    with pytest.raises(Refusal, match="cannot write in its folder"), shared_use():
        pass


def test_a_missing_extra_is_named_with_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ValueError, match=r"extra `embeddings`\. Install Accordant again"):
        Embedder("model")


def test_web_says_what_to_use_on_windows(monkeypatch):
    command = load_command_class("accordant", "web")
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(CommandError, match="does not run on Windows"):
        call_command(command)


def test_no_date_format_is_one_that_windows_refuses():
    sources = [path for package in CHECKOUT.glob("*/__init__.py") for path in package.parent.rglob("*.py")]
    assert len(sources) > 100
    unpadded = re.compile(r"[\"':\s]%-[dHIjmMSy]")
    assert [path for path in sources if unpadded.search(path.read_text("utf-8"))] == []
