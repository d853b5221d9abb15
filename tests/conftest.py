import shutil
import threading
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from jobs.execution import claim, execute
from jobs.models import Job, JobStatus, Worker
from tests.support.servers import Postgres, Redis, missing
from tests.support.site import Site

pytest_plugins = ["tests.support.cast"]

ON_POSTGRESQL = connection.vendor == "postgresql"
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_itemcollected(item):
    """A process takes a file at a time, and all of tests/access, whose fixtures are slow to build."""
    group = "access" if item.path.parent.name == "access" else f"{item.path.parent.name}.{item.path.stem}"
    item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_modifyitems(config, items):
    """The pass on PostgreSQL repeats only the tests that are about the test database."""
    if not ON_POSTGRESQL:
        return
    config.hook.pytest_deselected(items=[item for item in items if not is_repeated(item)])
    items[:] = filter(is_repeated, items)


def is_repeated(item):
    uses_database = item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)
    return bool(uses_database) and not item.get_closest_marker("about_the_browser")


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
    return {**browser_type_launch_args, "executable_path": chromium}


@pytest.fixture
def worker(transactional_db):
    """A thread that runs the test database's queued jobs. tests/system has the real worker processes."""
    ended = threading.Event()

    def work():
        while not ended.wait(0.05):
            Worker.objects.update(heartbeat_at=Now())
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
