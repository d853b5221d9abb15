import pytest
from django.db.models import F

from common.errors import Refusal
from jobs import queue
from jobs.execution import claim, execute
from jobs.models import BETWEEN_TURNS, Job, Lane
from jobs.registry import handler
from jobs.worker import OVERDUE, run_job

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


def split_into(count):
    handler("test")(lambda run: run.split("part", [{}] * count, share=1, message="", then={}))
    job = queue.enqueue("test", Lane.SHORT)
    execute(claim(job.pk))
    return job


@pytest.mark.parametrize(("parts", "lane"), [(2, "short"), (3, "long")])
def test_a_short_job_of_many_parts_becomes_a_long_one(parts, lane):
    split_into(parts)
    assert list(Job.objects.values_list("lane", flat=True)) == [lane] * (parts + 1)


def test_an_old_message_does_not_bring_a_long_job_back_to_the_short_lane():
    job = queue.enqueue("test", Lane.LONG)
    run_job(job.pk, Lane.SHORT)
    assert Job.objects.get().status == "queued"


def test_a_small_job_shares_the_lane_with_a_large_one_whose_turn_still_comes():
    large, small = split_into(9), split_into(3)
    waiting = queue.in_turn(Lane.LONG)
    assert [part.parent for part in waiting] == [large, small] * 3 + [large] * 6
    Job.objects.update(turn_at=F("turn_at") - 10 * BETWEEN_TURNS)
    later = queue.enqueue("test")
    assert waiting.last() == later


def test_with_redis_an_overdue_job_needs_no_message(settings, log):
    jobs = [queue.enqueue("part", n=n) for n in (5, 6, 7)]
    Job.objects.filter(pk=jobs[2].pk).update(turn_at=F("turn_at") - 2 * OVERDUE)
    settings.REDIS_URL = "redis://127.0.0.1"  # Nothing here sends a message.
    run_job(jobs[0].pk)
    assert log == [5, 7]
