"""A Celery worker that runs one lane's jobs one at a time, beside threads that look after the table."""

import os
import socket
import threading
import time
import warnings
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from jobs.broker import TASK, app, deliver
from jobs.execution import claim, execute
from jobs.models import Job, JobStatus, Lane, Worker
from jobs.pruning import prune
from jobs.queue import SECONDS_BETWEEN_LOOKS, in_turn
from jobs.recovery import DATABASE_ERRORS, Sweeper, beat_interval, pause_after
from jobs.registry import load_handlers
from jobs.run import Run
from jobs.watching import keep_watching

# With Redis, reading the table only makes up for lost messages.
SECONDS_BETWEEN_READS = 2.0 if settings.REDIS_URL else SECONDS_BETWEEN_LOOKS
SECONDS_BETWEEN_PRUNINGS = 3600
OVERDUE = timedelta(minutes=1)

active_runs: set[Run] = set()
_signing_off = threading.Event()


@app.task(name=TASK)
def run_job(job_id: int, lane: str = Lane.LONG) -> None:
    """Runs the job, and then those of its lane that should not wait for a message."""
    following = _without_message(lane).values_list("pk", flat=True)
    try:
        _attempt(job_id, lane)
        while not _signing_off.is_set() and (next_id := following.first()):
            _attempt(next_id, lane)
    except DATABASE_ERRORS as error:
        pause_after(error)  # The job is still queued, or the sweeper will queue it.


def _attempt(job_id: int, lane: str) -> None:
    close_old_connections()
    if not _signing_off.is_set() and (run := claim(job_id, lanes=[lane])):
        active_runs.add(run)
        try:
            execute(run)
        finally:
            active_runs.discard(run)


def _without_message(lane: str) -> QuerySet[Job]:
    """Priorities alone would let a stream of new jobs hold up an old one for ever."""
    return in_turn(lane).filter(turn_at__lt=Now() - OVERDUE) if settings.REDIS_URL else in_turn(lane)


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def work(lane: str) -> None:
    # The warning advises an option of Celery's own command, and our messages are JSON, never pickles.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    if lane == Lane.LONG:
        load_handlers()
    threading.Thread(target=_feed, args=[lane], daemon=True).start()
    if lane == Lane.SHORT:  # There is always one of these, so the others spare the database.
        for chore in (_beat_and_sweep, _keep_pruning, keep_watching):
            threading.Thread(target=chore, daemon=True).start()
    app.Worker(
        hostname=worker_name(),
        queues=[lane],
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def help_with_parts() -> None:
    """This process ends with a command, so it takes no message from the workers, and no whole job."""
    load_handlers()
    parts = in_turn(Lane.LONG).exclude(parent=None).values_list("pk", flat=True)
    while True:
        try:
            if not _signing_off.is_set() and (part := parts.first()):
                _attempt(part, Lane.LONG)
            else:
                time.sleep(SECONDS_BETWEEN_LOOKS)
        except DATABASE_ERRORS as error:
            pause_after(error)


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


def _feed(lane: str) -> None:
    waiting = in_turn(lane).only("lane", "turn_at")
    while True:
        try:
            if not active_runs and (job := waiting.first()) and not _signing_off.is_set():
                deliver(job)
        except DATABASE_ERRORS as error:
            pause_after(error)
        time.sleep(SECONDS_BETWEEN_READS)
