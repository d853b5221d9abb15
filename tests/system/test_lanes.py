"""Which job waits for which, on real workers. A gated job holds its process until the test ends."""

import pytest

from accordant.supervisor import usable_cores
from tests.support.servers import wait_until
from tests.support.team import Team

pytestmark = pytest.mark.usefixtures("migrated")

CORES = usable_cores()


@pytest.fixture
def site(site):
    site.env["DJANGO_SETTINGS_MODULE"] = "tests.system.chores.settings"
    return site


def queue(site, *calls):
    site.evaluate("\n".join(["from jobs.queue import enqueue", *calls]))


def held(site):
    return len(list(site.folder.glob("started-*")))


def notes(site, count):
    path = site.folder / "notes"
    return wait_until(lambda: path.exists() and len(found := path.read_text().split()) == count and found)


def test_serve_gives_long_parts_every_core_and_an_import_and_its_report_pass_them(site):
    server = site.serve()
    team = Team(site)
    assert len(server.children()) == 1
    queue(site, f"enqueue('divided', 'short', kind='gated', parts=[{{}}] * {CORES + 2})")
    wait_until(lambda: held(site) == CORES)
    assert team.ended(team.start_import(5, report=True))["status"] == "done"
    site.wait_for("result = Report.objects.exclude(finished_at=None).exists()")
    assert held(site) == CORES


def test_with_redis_one_worker_keeps_its_lanes_apart_and_follows_priorities(site, redis):
    site.env["REDIS_URL"] = redis.url
    site.worker()
    queue(site, "enqueue('gated')")
    wait_until(lambda: held(site) == 1)
    queue(
        site,
        "from jobs.execution import claim, execute",
        "from django.db import transaction",
        "with transaction.atomic():",
        "    execute(claim(enqueue('divided', kind='noted', parts=[{'name': 'part'}] * 3).pk))",
        "for lane in 'long', 'network', 'short': enqueue('noted', lane, name=lane)",
    )
    assert sorted(notes(site, 2)) == ["network", "short"]
    (site.folder / "gate").touch()
    assert notes(site, 6)[2:] == ["long", "part", "part", "part"]


def test_a_short_job_that_proves_long_holds_up_no_other(site):
    site.serve()
    queue(site, "enqueue('gated', 'short')", "enqueue('noted', 'short', name='passed')")
    assert notes(site, 1) == ["passed"]


@pytest.mark.skipif(CORES < 2, reason="There is one core")
def test_a_command_shares_its_parts_with_helpers_which_take_nothing_else(site):
    statuses = site.evaluate(
        f"""
import glob, pathlib, threading, time
from accordant.database import prepare_database
from accordant.supervisor import helpers
from jobs.queue import enqueue, run_here
def open_gate_once_all_work():
    while len(glob.glob("started-*")) < {CORES}:
        time.sleep(0.05)
    pathlib.Path("gate").touch()
prepare_database()
threading.Thread(target=open_gate_once_all_work, daemon=True).start()
enqueue("noted", name="another's")
with helpers():
    run_here(enqueue("divided", kind="gated", parts=[{{}}] * {CORES + 2}))
result = list(Job.objects.filter(parent=None).order_by("pk").values_list("status", flat=True))
""",
        timeout=120,
    )
    assert statuses == ["queued", "done"]
