import gc
import shutil
import threading
from pathlib import Path
from unittest.mock import patch

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.db.models.functions import Now
from django.test import TransactionTestCase
from playwright.sync_api import expect

from jobs.execution import claim, execute
from jobs.models import Job, JobStatus, Worker
from jobs.watching import look
from tests.support.servers import Postgres, Redis, missing
from tests.support.site import Site
from tests.system.stored import CURRENT, install_database

pytest_plugins = ["tests.support.cast", "tests.support.provider", "tests.support.scheduling"]

ON_POSTGRESQL = connection.vendor == "postgresql"
# The test processes share the cores with browsers and servers, so a page can take long to do the right thing.
expect.set_options(timeout=30_000)


def pytest_collection_finish():
    """The garbage collector would otherwise go through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    """Django's own flush truncates the tables, which is slow on PostgreSQL, and then adds permissions."""

    def delete_every_row(test):
        with transaction.atomic(), connection.cursor() as cursor:
            for table in connection.introspection.django_table_names(only_existing=True):
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")

    with patch.object(TransactionTestCase, "_fixture_teardown", delete_every_row):
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the corpora in ../shared are absent")
    return folder


@pytest.fixture(scope="session")
def postgres():
    with Postgres(port=settings.DATABASES["default"]["PORT"] if ON_POSTGRESQL else None) as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        request.getfixturevalue("postgres")


@pytest.fixture(scope="session")
def chromium():
    programs = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return next(filter(None, programs), None) or missing("Chromium")


@pytest.fixture(scope="session")
def browser_type_launch_args(chromium, browser_type_launch_args):
    """Chromium's headless shell has no toolbar to set up for each test, and takes half the time."""
    program = shutil.which("chromium-headless-shell") or chromium
    return {**browser_type_launch_args, "executable_path": program}


@pytest.fixture
def worker(transactional_db):
    """A thread that runs the test database's queued jobs. tests/system has the real worker processes."""
    ended = threading.Event()

    def work():
        while not ended.wait(0.05):
            Worker.objects.update(heartbeat_at=Now())
            look()
            job = Job.objects.filter(status=JobStatus.QUEUED).order_by("pk").first()
            if job and (run := claim(job.pk)):
                execute(run)
        connection.close()

    Worker.objects.create(name="test", heartbeat_at=Now())
    thread = threading.Thread(target=work)
    thread.start()
    yield
    ended.set()
    thread.join()


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    site.close()


@pytest.fixture(scope="session")
def empty_installation(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("empty"))
    site.run("migrate")
    return site


@pytest.fixture
def migrated(site, empty_installation):
    """Gives `site` its SQLite tables beforehand, for a test that is not about the first start."""
    site.copy_database_of(empty_installation)


@pytest.fixture(scope="session")
def upgraded_installation(tmp_path_factory):
    """The stored release's, upgraded once and with a backup, for tests that are not about that upgrade."""
    site = Site(tmp_path_factory.mktemp("upgraded"))
    install_database(CURRENT, site.home)
    site.run("backup", "backup.zip")
    return site


@pytest.fixture
def upgraded_backup(upgraded_installation):
    return upgraded_installation.folder / "backup.zip"
