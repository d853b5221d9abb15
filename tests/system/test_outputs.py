"""What a command's output may replace, and what a failed or killed command leaves."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from accordant.management.base import Command
from accordant.management.output import output_to
from tests.support.site import CHECKOUT
from tests.system.stored import CURRENT

OWN = ["accordant.sqlite3", "secret-key", "secret-key.lock", "migration.lock", "before-0.1.0-25.sqlite3"]
WRITERS = [
    ["exportdata", "--project", "Letters", "-o"],
    ["exportdata", "--project", "Letters", "-o", "fine.jsonl", "--card"],
    ["archive", "--project", "Letters", "-o"],
    ["report", "--project", "Letters", "-o"],
    ["backup"],
]


class Copy(Command):
    def add_arguments(self, parser):
        parser.add_argument("files", type=Path, nargs="+")
        parser.add_argument("-o", "--output", type=Path)
        parser.add_argument("--card", type=Path)

    def handle(self, *, files, output, card, **options):
        for path, source in zip(filter(None, [output, card]), files, strict=False):
            with output_to(path) as file:
                file.write(b"begun ")
                file.write(source.read_bytes())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("new")
    Path("out.txt").write_text("old")
    return tmp_path


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: f"{command[0]} {command[-1]}")
def test_no_output_replaces_an_installations_files(command, cast, settings, folder):
    settings.ACCORDANT_HOME = folder / "home"
    for home in (Path("home"), Path("other")):
        home.mkdir()
        for name in OWN:
            (home / name).write_text("" if name.endswith(".lock") else name)
    with closing(sqlite3.connect("moved.db")) as database:
        database.execute("CREATE TABLE work (what)")
    Path("link").symlink_to("home/accordant.sqlite3")
    Path("dangling").symlink_to("home/accordant.sqlite3-journal")
    Path("door").symlink_to("home")
    os.link("home/secret-key", "hard")
    before = contents(folder)

    names = [*OWN, "accordant.sqlite3-journal", "accordant.sqlite3-wal", "Accordant.SQLite3"]
    paths = [f"{home}/{name}" for home in ("home", "other", "door", "other/../home") for name in names]
    for path in [*paths, "link", "dangling", "hard", "moved.db", "moved.db-journal"]:
        with pytest.raises(CommandError, match="so nothing was written"):
            call_command(*command, path)
    assert contents(folder).items() >= before.items()
    assert {path.name for path in contents(folder).keys() - before.keys()} <= {"in-use.lock"}


def test_a_users_own_file_in_the_home_folder_is_replaced(settings, folder):
    settings.ACCORDANT_HOME = folder
    call_command(Copy(), "in.txt", "-o", "out.txt")
    assert Path("out.txt").read_text() == "begun new"


def test_only_a_backup_replaces_a_backup(folder):
    Path("daily.zip").write_bytes(good := (CURRENT / "backup.zip").read_bytes())
    with pytest.raises(CommandError, match="is a backup"):
        call_command(Copy(), "in.txt", "-o", "daily.zip")
    assert Path("daily.zip").read_bytes() == good


def test_no_output_replaces_an_input_or_another_output(folder):
    Path("link").symlink_to("in.txt")
    before = contents(folder)
    for arguments, reason in [
        (["in.txt", "-o", "link"], "read by this command"),
        ([".", "-o", "in.txt"], "read by this command"),
        (["in.txt", "-o", "twice", "--card", folder / "twice"], "two outputs"),
    ]:
        with pytest.raises(CommandError, match=reason):
            call_command(Copy(), *map(str, arguments))
    assert contents(folder) == before


def test_a_failed_command_leaves_every_output_as_it_was(folder):
    Path("link").symlink_to("out.txt")
    before = contents(folder)
    for arguments in [
        ["absent.txt", "-o", "out.txt"],
        ["absent.txt", "-o", "link"],
        ["in.txt", "absent.txt", "-o", "out.txt", "--card", "card.md"],
    ]:
        with pytest.raises(CommandError, match="absent"):
            call_command(Copy(), *arguments)
        assert contents(folder) == before


def test_a_replaced_file_keeps_its_links_and_its_permissions(folder):
    Path("link").symlink_to("out.txt")
    Path("out.txt").chmod(0o640)
    call_command(Copy(), "in.txt", "-o", "link")
    assert (Path("link").is_symlink(), Path("out.txt").read_text()) == (True, "begun new")
    assert stat.S_IMODE(Path("out.txt").stat().st_mode) == 0o640


def test_the_next_command_clears_up_after_a_killed_one_but_not_a_running_one(folder):
    script = (
        "import pathlib, sys; from accordant.partial_files import replacing\n"
        f"with replacing(pathlib.Path({str(folder / 'monday.zip')!r})): print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=CHECKOUT, **pipes) as writer:
        writer.stdout.readline()
        call_command(Copy(), "in.txt", "-o", "out.txt")
        assert len(list(folder.glob(".*.partial"))) == 1
        writer.kill()
    call_command(Copy(), "in.txt", "-o", "out.txt")
    assert sorted(path.name for path in folder.iterdir()) == ["in.txt", "out.txt"]


def test_the_database_is_safe_from_djangos_commands_and_from_standard_output(site, upgraded_installation):
    site.copy_database_of(upgraded_installation)
    database, export = site.home / "accordant.sqlite3", ["exportdata", "--project", "Letters"]
    assert site.run(*export, "-o", "/dev/stdout").stdout.startswith("{")
    before = database.read_bytes()
    assert "own files" in site.refusal("dumpdata", "-o", database)
    with database.open("ab") as appended:
        result = subprocess.run(
            [*site.command, *export], stdout=appended, stderr=subprocess.PIPE, **site.surroundings
        )
    assert b"own files" in result.stderr
    assert database.read_bytes() == before
