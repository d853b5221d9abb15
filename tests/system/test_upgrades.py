"""Stored databases and backups in this release and in a later one, through the real commands."""

import re
import sqlite3
import stat
import subprocess
from contextlib import closing

import psycopg
import pytest

from tests.support.servers import wait_until
from tests.system.stored import CURRENT, RELEASES, assert_holds_all_of, install_database, rows_of

THIS, LATER = ({"DJANGO_SETTINGS_MODULE": f"{name}.settings"} for name in ("accordant", "tests.system.later"))


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def backup_of(site):
    site.run("backup", "backup.zip")
    return (site.folder / "backup.zip").read_bytes()


def test_this_release_is_stored():
    assert CURRENT in RELEASES, "Run `python -m tests.system.stored`."


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_database_of_every_release_opens_whole(site, release):
    install_database(release, site.home)
    assert_holds_all_of(release, backup_of(site))
    assert stat.S_IMODE((site.folder / "backup.zip").stat().st_mode) == 0o600


CURATED = """
from django.test import Client
from annotation.models import Round
first, client = Round.objects.get(project__name="Letters", name="Round 1"), Client(SERVER_NAME="localhost")
client.force_login(first.project.members.get(name="lead").user)
decided = first.decisions.order_by("pk")
paths = [f"/api/v1/rounds/{first.pk}/documents/{own.document_id}/gold/" for own in decided]
cases = [case for path in paths for case in client.get(path).json()["cases"] if case["decision"]]
result = [[case[key] for key in ("span", "label", "decided_by", "discussion")] for case in cases]
result.append(client.get(f"/rounds/{first.pk}/cases/?cause=guideline_gap").text.count("A surname is enough."))
"""


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_the_first_release_s_decisions_and_threads_stay_with_their_cases(site, postgres, on_postgresql):
    if on_postgresql:
        site.env["DATABASE_URL"] = postgres.create_database()
        site.run("restore", RELEASES[0] / "backup.zip")
    else:
        install_database(RELEASES[0], site.home)
        site.run("backup", "upgraded.zip")
    span, answer, times_listed = site.evaluate(CURATED)
    assert span[:3] == [{"start": 0, "end": 11, "category": "person", "attributes": {}}, None, "adjudicated"]
    assert "A surname is enough." in span[3][-1] and times_listed == 1
    assert answer == [None, "positive", "adjudicated", []]


def test_an_upgrade_keeps_a_copy_and_the_older_release_then_refuses(site, upgraded_backup):
    install_database(CURRENT, site.home)
    database = site.home / "accordant.sqlite3"
    before = dump(database)

    site.env |= LATER | {"LATER_SQL": "SELECT * FROM nowhere"}
    assert "is as it was" in site.refusal("backup", "backup.zip")
    assert dump(database) == before

    del site.env["LATER_SQL"]
    result = site.run("backup", "later.zip")
    [copy] = site.home.glob("before-*")
    assert str(copy) in result.stderr
    assert dump(copy) == before != dump(database)

    site.env |= THIS
    assert "newer Accordant" in site.refusal("serve", "--port", site.port)
    site.run("restore", upgraded_backup, "--overwrite")
    assert not [line for line in dump(database) if "later_" in line]


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_an_upgrade_shows_its_steps_and_loses_nothing_if_it_is_killed(site, request, database):
    """One step overwrites every text, in the database's files too, and is killed before it commits."""
    ruin = "UPDATE annotation_document SET text = 'lost'; "
    if database == "SQLite":
        install_database(CURRENT, site.home)
        padding = "CREATE TABLE padding AS SELECT randomblob(5000000); "
        endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
        fatal_step = f"PRAGMA cache_size=100; PRAGMA cache_spill=1; {ruin}{padding}{endless}"

        def is_half_way():
            return (site.home / "accordant.sqlite3").stat().st_size > 3_000_000
    else:
        url = site.env["DATABASE_URL"] = request.getfixturevalue("postgres").create_database()
        site.run("restore", request.getfixturevalue("upgraded_backup"))
        # The statement waits for a lock that this test holds.
        fatal_step, watcher = f"{ruin}SELECT pg_advisory_lock(1)", psycopg.connect(url, autocommit=True)
        watcher.execute("SELECT pg_advisory_lock(1)")

        def is_half_way():
            return watcher.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]

    site.env |= LATER | {"LATER_SQL": fatal_step}
    upgrade = subprocess.Popen(
        [*site.command, "migrate"], stderr=subprocess.PIPE, text=True, **site.surroundings
    )
    try:
        wait_until(lambda: upgrade.poll() is not None or is_half_way())
    finally:
        upgrade.kill()
        if database == "PostgreSQL":
            watcher.close()
    said = upgrade.communicate()[1]
    assert upgrade.returncode < 0, said
    steps = re.findall(r"step (\d+) of (\d+)", said)
    total = steps[0][1]
    assert len(steps) > 1
    assert steps == [(str(number + 1), total) for number in range(len(steps))]

    del site.env["LATER_SQL"]
    assert f"step {total} of {total}" in site.run("backup", "backup.zip").stderr
    before, after = (rows_of((folder / "backup.zip").read_bytes()) for folder in (CURRENT, site.folder))
    for table in "annotation_document", "annotation_assignment", "annotation_change", "projects_project":
        assert [{name: row[name] for name in before[table][0]} for row in after[table]] == before[table]
    assert len(after["curation_decision"]) == len(before["curation_decision"])


def test_a_later_release_restores_an_old_backup_on_postgresql_and_moves_it_to_sqlite(site, postgres):
    site.env |= LATER | {"DATABASE_URL": postgres.create_database()}
    assert "4 accounts, 2 projects" in site.run("restore", CURRENT / "backup.zip").stdout
    assert_holds_all_of(CURRENT, content := backup_of(site))
    rows = rows_of(content)
    # The later migrations ran on the restored documents.
    assert len(rows["later_note_projects"]) == len(rows["annotation_document"]) > 0
    assert rows["later_note"][0]["nothing"] == "null"

    del site.env["DATABASE_URL"]
    site.run("restore", "backup.zip")
    assert rows_of(backup_of(site)) == rows


def test_a_backup_never_replaces_the_database(site):
    assert "own files" in site.refusal("backup", site.home / "accordant.sqlite3")
    assert dump(site.home / "accordant.sqlite3")


def test_an_empty_database_does_not_replace_the_last_backup(site, tmp_path):
    (last := tmp_path / "last.zip").write_bytes(b"months of work")
    assert "is empty" in site.refusal("backup", last)
    assert last.read_bytes() == b"months of work"
