"""Real worker processes, killed and restarted in mid-job."""

import psutil
import pytest

from tests.support.servers import Postgres, wait_until
from tests.support.site import is_running


@pytest.fixture
def site(site):
    site.env |= {"DJANGO_SETTINGS_MODULE": "tests.system.chores.settings", "ACCORDANT_WORKER_TIMEOUT": "3"}
    return site


@pytest.fixture
def postgres():
    """A server that no other test is connected to."""
    with Postgres() as server:
        yield server


def enqueue(site, count=1):
    site.evaluate(f"from jobs.queue import enqueue\nfor _ in range({count}): enqueue('gated')")


def busy_workers(site, count=1):
    def started():
        marks = list(site.folder.glob("started-*"))
        return len(marks) == count and [psutil.Process(int(mark.name.split("-")[1])) for mark in marks]

    return wait_until(started)


def effects_once_finished(site):
    """A name for each time a job took effect: effect-JOB-ATTEMPT."""
    (site.folder / "gate").touch()
    wait_until(lambda: site.evaluate("result = all(job.is_finished for job in Job.objects.all())"))
    return site.evaluate("result = sorted(user.username for user in User.objects.all())")


def test_a_killed_embedded_worker_is_replaced_and_its_job_finishes_once(site):
    server = site.serve()
    enqueue(site)
    [worker] = busy_workers(site)
    assert server.children() == [worker]
    worker.kill()
    assert effects_once_finished(site) == ["effect-1-2"]


def test_the_embedded_worker_ends_with_a_killed_server_and_hands_its_job_back(site):
    server = site.serve()
    enqueue(site)
    [worker] = busy_workers(site)
    server.kill()
    wait_until(lambda: not is_running(worker))
    assert site.evaluate("result = [Job.objects.get().status, Worker.objects.count()]") == ["queued", 0]
    server.start()
    assert effects_once_finished(site) == ["effect-1-1"]


def test_workers_without_redis_run_jobs_side_by_side(site):
    site.worker("--concurrency", "2")
    enqueue(site, 3)
    busy_workers(site, 2)
    assert effects_once_finished(site) == ["effect-1-1", "effect-2-1", "effect-3-1"]


def test_a_worker_outlives_restarts_of_redis_and_postgresql(site, postgres, redis):
    site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    site.worker()
    wait_until(lambda: site.evaluate("result = Worker.objects.count()"))
    redis.stop()
    enqueue(site)
    redis.start()
    [worker] = busy_workers(site)
    postgres.stop()
    postgres.start()
    [effect] = effects_once_finished(site)
    assert effect.startswith("effect-1-")
    assert is_running(worker)
