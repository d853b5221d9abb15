"""What a restore overwrites, keeps and leaves alone, through the real commands."""

import re
from pathlib import Path

import psycopg
import pytest

from accordant.in_use import POSTGRESQL_LOCK
from tests.support.servers import Postgres, wait_until
from tests.system.stored import CURRENT, assert_holds_all_of, rows_of

LATER = {"DJANGO_SETTINGS_MODULE": "tests.system.later.settings"}
NEIGHBOURS = """
    CREATE TABLE projects_budget AS SELECT 1 AS amount;
    CREATE TABLE billing_invoice AS SELECT 2 AS amount;
    INSERT INTO django_migrations (app, name, applied) VALUES ('billing', '0001_initial', now());
    INSERT INTO auth_group (name) VALUES ('accountants');
    INSERT INTO django_session VALUES ('theirs', 'signed:by:them', now());
    CREATE VIEW project_names AS SELECT name FROM projects_project;
"""


def copy_named_by(output):
    return Path(re.search(r"as it was is (.+)", output)[1])


def test_on_sqlite_a_restore_waits_for_the_server_to_stop_and_keeps_what_it_overwrites(site, upgraded_backup):
    site.run("restore", upgraded_backup)
    site.evaluate("Project.objects.create(name='Since the backup')")
    server = site.serve()
    assert "Stop every server" in site.refusal("restore", upgraded_backup, "--overwrite")
    server.kill()

    copy = copy_named_by(site.run("restore", upgraded_backup, "--overwrite").stdout)
    assert (copy.stat().st_mode & 0o077, site.evaluate("result = Project.objects.count()")) == (0, 2)
    copy.replace(site.home / "accordant.sqlite3")
    assert site.evaluate("result = Project.objects.count()") == 3


def test_an_idle_server_is_noticed_even_after_postgresql_has_restarted(site, upgraded_backup):
    with Postgres() as postgres:
        site.env |= {
            "DATABASE_URL": (url := postgres.create_database()),
            "ACCORDANT_URL": "https://localhost",
        }
        server = site._start("web", "--port", str(site.port))
        postgres.stop()
        postgres.start()
        with psycopg.connect(url, autocommit=True) as database:
            locks = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = %s"
            wait_until(lambda: database.execute(locks, [POSTGRESQL_LOCK % 2**32]).fetchone())
        assert "Stop every server" in site.refusal("restore", upgraded_backup, "--overwrite")
        server.stop()
        site.run("restore", upgraded_backup, "--overwrite")


@pytest.fixture
def database(site, postgres, upgraded_backup):
    site.env["DATABASE_URL"] = postgres.create_database()
    site.run("restore", upgraded_backup)
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as session:
        yield session


def test_a_restore_leaves_other_applications_in_a_shared_database_alone(site, database, upgraded_backup):
    database.execute(NEIGHBOURS)
    database.execute("UPDATE projects_project SET description = 'Since the backup'")
    assert "project_names" in site.refusal("restore", upgraded_backup, "--overwrite")
    assert not list(site.home.glob("before-*"))
    database.execute("DROP VIEW project_names")

    site.run("restore", upgraded_backup, "--overwrite")
    theirs = "projects_budget, billing_invoice, auth_group, django_session, django_migrations"
    assert database.execute(f"SELECT count(*) FROM {theirs} WHERE app = 'billing'").fetchone() == (1,)
    site.run("backup", "after.zip")
    assert_holds_all_of(CURRENT, (site.folder / "after.zip").read_bytes())


def test_postgresql_is_copied_before_an_upgrade_and_before_going_back(site, database):
    this = dict(site.env)
    site.env |= LATER
    before_upgrade = copy_named_by(site.run("backup", "later.zip").stderr)
    cache = "agreement_measurement"
    assert_holds_all_of(CURRENT, before_upgrade.read_bytes(), but=[cache])
    assert rows_of(before_upgrade.read_bytes())[cache] == []

    site.env = this
    assert "newer Accordant" in site.refusal("backup", "refused.zip")
    before_restore = copy_named_by(site.run("restore", before_upgrade, "--overwrite").stdout)
    assert not database.execute("SELECT FROM pg_tables WHERE tablename LIKE 'later%'").fetchall()
    assert [copy.stat().st_mode & 0o077 for copy in (before_upgrade, before_restore)] == [0, 0]

    site.env |= LATER
    site.run("restore", before_restore, "--overwrite")
    site.run("backup", "again.zip")
    later, again = (rows_of((site.folder / name).read_bytes()) for name in ("later.zip", "again.zip"))
    assert later["later_note"]
    assert again == later | {cache: []}
