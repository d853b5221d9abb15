"""Real processes, killed and restarted in mid-job and while edits stream in."""

import psutil
import pytest

from common.outages import DOWN
from tests.support.servers import Postgres, wait_until
from tests.support.site import is_running
from tests.support.team import Annotating, Team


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
    site.wait_for("result = all(job.is_finished for job in Job.objects.all())")
    return site.evaluate("result = sorted(user.username for user in User.objects.all())")


def kill_in_mid_job(site):
    [worker] = busy_workers(site)
    worker.kill()
    (site.folder / f"started-{worker.pid}").unlink()


def import_and_report_under_fire(site, team):
    """The worker is killed as it is about to commit the import, and its successor likewise in the report."""
    for kind in "import", "report":
        (site.folder / f"hold-{kind}").touch()
    import_ = team.start_import(20, report=True)
    busy_workers(site)
    assert team.count("documents") == 0
    kill_in_mid_job(site)
    assert team.ended(import_)["status"] == "done"
    kill_in_mid_job(site)
    [round_] = team.api("GET", f"projects/{team.project}/rounds/").json()["results"]
    report = f"rounds/{round_['id']}/report/"
    wait_until(lambda: team.api("GET", f"{report}documents/").json().get("count"))
    assert site.evaluate(
        "jobs = Job.objects.filter(parent=None).order_by('pk').values_list('kind', 'status', 'attempts')\n"
        "result = [list(jobs),"
        "Document.objects.filter(project__name='Imports').count(), DocumentResult.objects.count()]"
    ) == [[["import", "done", 2], ["report", "done", 2]], 20, 20]


def test_on_one_computer_the_server_and_its_worker_are_killed_while_people_work(site, migrated):
    server = site.serve()
    team = Team(site)
    with Annotating(team) as annotating:
        annotating.goes_on()
        server.kill()
        server.start()
        annotating.goes_on()
        import_and_report_under_fire(site, team)
        annotating.goes_on()
    stored, acknowledged = annotating.stored_and_acknowledged()
    assert stored == acknowledged
    assert set(annotating.obstacles) - {503} == {None}


def test_the_embedded_worker_ends_with_a_killed_server_and_hands_its_job_back(site, migrated):
    server = site.serve()
    enqueue(site)
    [worker] = busy_workers(site)
    server.kill()
    wait_until(lambda: not is_running(worker))
    assert site.evaluate("result = [Job.objects.get().status, Worker.objects.count()]") == ["queued", 0]
    server.start()
    assert effects_once_finished(site) == ["effect-1-1"]


def test_workers_without_redis_run_jobs_side_by_side(site, migrated):
    site.worker("--concurrency", "2")
    enqueue(site, 3)
    busy_workers(site, 2)
    assert effects_once_finished(site) == ["effect-1-1", "effect-2-1", "effect-3-1"]


def test_for_a_team_every_process_is_stopped_in_turn_while_people_work(site, postgres, redis):
    site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    server = site.serve()
    site.worker()
    team = Team(site)
    with Annotating(team) as annotating:
        import_and_report_under_fire(site, team)

        redis.stop()
        (site.folder / "hold-import").touch()
        import_ = team.start_import(30)
        annotating.goes_on()
        assert (team.job(import_)["status"], annotating.obstacles) == ("queued", [])
        redis.start()

        [worker] = busy_workers(site)
        postgres.crash()
        page, answer = team.page("/"), team.api("GET", import_)
        assert (page.status_code, answer.status_code) == (503, 503)
        assert DOWN in page.text
        assert answer.json() == {"error": {"code": "unavailable", "message": DOWN, "details": []}}
        refused = site.run("archive", "--project", "Imports", "-o", "archive.zip", check=False)
        assert "Check DATABASE_URL, and that the server is running" in refused.stderr
        (site.folder / f"started-{worker.pid}").unlink()
        postgres.start()
        annotating.goes_on()
        assert (team.ended(import_)["status"], team.count("documents")) == ("done", 30)
        assert is_running(worker)

        server.kill()
        server.start()
        annotating.goes_on()
    stored, acknowledged = annotating.stored_and_acknowledged()
    assert stored == acknowledged
    assert set(annotating.obstacles) == {503, None}
