"""One worker: a Celery worker that runs a job at a time, beside a thread that looks after the table."""

import logging
import os
import socket
import threading
import time

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F
from django.db.models.functions import Now

from jobs.delivery import active_runs, app, deliver
from jobs.models import Job, JobStatus, Worker
from jobs.recovery import Sweeper, beat_interval

logger = logging.getLogger(__name__)

# With Redis, reading the table only makes up for lost messages.
SECONDS_BETWEEN_READS = 2.0 if settings.REDIS_URL else 0.2
SECONDS_AFTER_FAILURE = 3


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def work() -> None:
    for chore in (_beat_and_sweep, _feed):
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
    for run in list(active_runs):
        run.claimed().update(
            status=JobStatus.QUEUED, claim=None, attempts=F("attempts") - 1, progress=0, message=""
        )
    Worker.objects.filter(name=worker_name()).delete()


def _beat_and_sweep() -> None:
    sweeper = Sweeper()
    while True:
        try:
            if not Worker.objects.filter(name=worker_name()).update(heartbeat_at=Now()):
                Worker.objects.create(name=worker_name(), heartbeat_at=Now())
            sweeper.sweep()
        except (DatabaseError, InterfaceError) as error:
            _reconnect(error)
        time.sleep(beat_interval())


def _feed() -> None:
    waiting = Job.objects.filter(status=JobStatus.QUEUED).order_by("pk").values_list("pk", flat=True)
    while True:
        try:
            if not active_runs and (job_id := waiting.first()):
                deliver(job_id)
        except (DatabaseError, InterfaceError) as error:
            _reconnect(error)
        time.sleep(SECONDS_BETWEEN_READS)


def _reconnect(error: Exception) -> None:
    if "database is locked" not in str(error):  # On SQLite, a large import keeps others waiting.
        logger.warning("The worker cannot use the database, and will try again: %s", error)
    connection.close()
    time.sleep(SECONDS_AFTER_FAILURE)
