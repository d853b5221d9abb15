import pytest

from common.errors import Refusal
from jobs import queue
from jobs.execution import claim, execute
from jobs.registry import handler

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def log():
    entries = []

    @handler("whole")
    def whole(run, resumed=False):
        if not resumed:
            return run.split(
                "part", [{"n": n} for n in range(4)], share=0.8, message="", then={"resumed": True}
            )
        return entries.append("whole")

    @handler("part")
    def part(run, n):
        if entries == [0, "break"]:
            entries.pop()
            raise Refusal("No such luck.")
        entries.append(n)

    return entries


def after_first_part():
    job = queue.enqueue("whole")
    execute(claim(job.pk))
    execute(claim(job.parts.order_by("pk")[0].pk))
    job.refresh_from_db()
    return job


def test_a_split_job_shows_its_parts_progress_and_goes_on_after_them(log):
    job = after_first_part()
    assert (job.status, job.progress) == ("waiting", pytest.approx(0.2))
    assert queue.run_here(job).status == "done"
    assert log == [0, 1, 2, 3, "whole"]


def test_cancelling_stops_the_parts(log):
    job = after_first_part()
    queue.cancel(job)
    assert sorted(job.parts.values_list("status", flat=True)) == ["cancelled"] * 3 + ["done"]
    assert queue.run_here(job).status == "cancelled"
    assert log == [0]


def test_a_failed_part_fails_the_job_and_a_retry_does_only_the_rest(log):
    job = after_first_part()
    log.append("break")
    assert (queue.run_here(job).status, job.error) == ("failed", "No such luck.")
    queue.retry(job)
    assert queue.run_here(job).status == "done"
    assert log == [0, 1, 2, 3, "whole"]
