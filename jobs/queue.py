"""What the rest of Accordant does with jobs."""

import sqlite3
import time
from contextlib import closing
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from jobs.announcing import announce
from jobs.execution import claim, execute
from jobs.models import UNFINISHED, Job, JobStatus, Lane, Worker
from jobs.recovery import Sweeper, beat_interval, oldest_live_heartbeat
from jobs.run import OnProgress

SECONDS_BETWEEN_LOOKS = 0.05


def enqueue(kind: str, lane: Lane = Lane.LONG, /, **arguments: Any) -> Job:
    """A job that may prove large can start as short, since `Run.split` then moves it to the long lane."""
    job = Job.objects.create(kind=kind, lane=lane, arguments=arguments)
    announce(job)
    return job


def in_turn(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(status=JobStatus.QUEUED, lane=lane).order_by("turn_at", "pk")


def run_here(job: Job, on_progress: OnProgress | None = None) -> Job:
    """Run the job in this process, or wait for the worker that has it. Returns `job`, finished.

    `on_progress` gets the fraction done and a message. Ctrl-C cancels the job.
    """
    sweeper = Sweeper()
    try:
        while True:
            if run := claim(job.pk, on_progress):
                execute(run)
            job.refresh_from_db()
            if job.is_finished:
                return job
            if on_progress:
                on_progress(job.progress, job.message)
            part = job.parts.filter(status=JobStatus.QUEUED).order_by("pk").first()
            if part and (run := claim(part.pk)):
                execute(run)
            elif not part and job.status != JobStatus.QUEUED:
                _wait_for_turn(job)
                sweeper.sweep()
    except KeyboardInterrupt:
        cancel(job)
        raise


@transaction.atomic
def cancel(job: Job) -> None:
    """Stop a job that has not finished. Whatever it has computed is dropped."""
    unfinished = Job.objects.filter(status__in=UNFINISHED)
    # The job comes before its parts, because once it is cancelled it can add no more.
    for rows in Q(pk=job.pk), Q(parent=job):
        unfinished.filter(rows).update(status=JobStatus.CANCELLED, claim=None)
    job.refresh_from_db()


@transaction.atomic
def retry(job: Job) -> None:
    """Queue a failed or cancelled job afresh. Any other job is left as it is."""
    stopped = Job.objects.filter(status__in=[JobStatus.FAILED, JobStatus.CANCELLED])
    afresh = {"status": JobStatus.QUEUED, "attempts": 0, "progress": 0, "message": "", "error": ""}
    if stopped.filter(pk=job.pk).update(**afresh):
        if stopped.filter(parent=job).update(**afresh):
            Job.objects.filter(pk=job.pk).update(status=JobStatus.WAITING)
        else:
            announce(job)
    job.refresh_from_db()


def workers_alive() -> bool:
    if Worker.objects.filter(heartbeat_at__gte=oldest_live_heartbeat()).exists():
        return True
    return Worker.objects.exists() and _writes_are_held_up()


def _wait_for_turn(job: Job) -> None:
    """Returns after a beat, or as soon as others have moved the job on."""
    unchanged = Job.objects.filter(pk=job.pk, status=job.status)
    end = time.monotonic() + beat_interval()
    while time.monotonic() < end and unchanged.exists():
        time.sleep(SECONDS_BETWEEN_LOOKS)
    while _writes_are_held_up():
        time.sleep(beat_interval())


def _writes_are_held_up() -> bool:
    """Whether SQLite's one writer is busy, as in a large import, so that no heartbeat can be stored."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return False
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0.1)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
