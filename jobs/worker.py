"""One worker: a Celery worker that runs a job at a time, beside a thread that looks after the table."""

import os
import socket
import threading
import time
import warnings
from contextlib import suppress

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import F
from django.db.models.functions import Now

from jobs.broker import TASK, app, deliver
from jobs.execution import claim, execute
from jobs.models import JobStatus, Worker
from jobs.pruning import prune
from jobs.queue import in_turn
from jobs.recovery import DATABASE_ERRORS, Sweeper, beat_interval, pause_after
from jobs.run import Run
from jobs.watching import keep_watching

# With Redis, reading the table only makes up for lost messages.
SECONDS_BETWEEN_READS = 2.0 if settings.REDIS_URL else 0.2
SECONDS_BETWEEN_PRUNINGS = 3600

# These hold what this process is running now, and signal that it could take more.
active_runs: set[Run] = set()
job_ended = threading.Event()
_signing_off = threading.Event()


@app.task(name=TASK)
def run_job(job_id: int) -> None:
    close_old_connections()
    try:
        if run := claim(job_id):
            active_runs.add(run)
            execute(run)
    except DATABASE_ERRORS as error:
        pause_after(error)  # The job is still queued, or the sweeper will queue it.
    finally:
        active_runs.clear()
        job_ended.set()


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def work() -> None:
    # The warning advises an option of Celery's own command, and our messages are JSON, never pickles.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    for chore in (_beat_and_sweep, _feed, _keep_pruning, keep_watching):
        threading.Thread(target=chore, daemon=True).start()
    app.Worker(
        hostname=worker_name(),
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def sign_off() -> None:
    """Hand back the running job, at no cost to its attempts, before this process ends."""
    _signing_off.set()
    with suppress(*DATABASE_ERRORS):  # Then the sweeper recovers the job.
        for run in list(active_runs):
            run.claimed().update(
                status=JobStatus.QUEUED, claim=None, attempts=F("attempts") - 1, progress=0, message=""
            )
        Worker.objects.filter(name=worker_name()).delete()


def _beat_and_sweep() -> None:
    sweeper = Sweeper()
    while True:
        try:
            is_listed = Worker.objects.filter(name=worker_name()).update(heartbeat_at=Now())
            if not is_listed and not _signing_off.is_set():
                Worker.objects.create(name=worker_name(), heartbeat_at=Now())
            sweeper.sweep()
        except DATABASE_ERRORS as error:
            pause_after(error)
        time.sleep(beat_interval())


def _keep_pruning() -> None:
    while True:
        try:
            prune()
        except DATABASE_ERRORS as error:
            pause_after(error)
        connection.close()
        time.sleep(SECONDS_BETWEEN_PRUNINGS)


def _feed() -> None:
    waiting = in_turn().values_list("pk", flat=True)
    while True:
        try:
            if not active_runs and (job_id := waiting.first()) and not _signing_off.is_set():
                deliver(job_id)
        except DATABASE_ERRORS as error:
            pause_after(error)
        if settings.REDIS_URL:
            time.sleep(SECONDS_BETWEEN_READS)
        else:
            job_ended.wait(SECONDS_BETWEEN_READS)
            job_ended.clear()
