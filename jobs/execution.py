"""Claims a job, runs its handler, and records how that ended."""

import logging
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from common.errors import DiskFull, Refusal
from common.outages import is_about_a_deleted_row, outage_behind
from jobs.models import Job, JobStatus, Lane
from jobs.parts import settle
from jobs.recovery import DATABASE_ERRORS, beat_interval, requeue_or_fail
from jobs.registry import handler_for
from jobs.run import ClaimLost, OnProgress, Run

logger = logging.getLogger(__name__)

UNEXPECTED = "Something unexpected went wrong, and nothing was changed. The server's log has the details."
OVERTAKEN = "Something that it needed was deleted meanwhile. Try again."


def claim(job_id: int, on_progress: OnProgress | None = None, *, lanes: Iterable[str] = Lane) -> Run | None:
    """Start an attempt, unless the job is no longer queued in `lanes`. So a second delivery is harmless."""
    token = uuid.uuid4()
    claimed = Job.objects.filter(pk=job_id, lane__in=list(lanes), status=JobStatus.QUEUED).update(
        status=JobStatus.RUNNING, claim=token, attempts=F("attempts") + 1, heartbeat_at=Now()
    )
    return Run(Job.objects.get(pk=job_id), token, on_progress) if claimed else None


def execute(run: Run) -> None:
    try:
        with _heartbeat(run):
            handler_for(run.job.kind)(run, **run.job.arguments)
        run.mark_done()
    except ClaimLost:
        pass
    except Exception as error:
        _end_after(run, error)
    if run.job.parent_id:
        settle(run.job.parent_id)


def _end_after(run: Run, error: Exception) -> None:
    if outage := outage_behind(error):
        logger.warning("Job %s was interrupted: %s", run.job, error)
        connection.close_if_unusable_or_obsolete()
        if isinstance(outage, DiskFull):
            _fail(run, outage.message)  # Another attempt would only take the annotators' last room again.
        else:
            requeue_or_fail(run.claimed(), outage.message)
    elif isinstance(error, Refusal):
        _fail(run, str(error))
    elif not Job.objects.filter(pk=run.job.pk).exclude(status=JobStatus.CANCELLED).exists():
        pass  # The job was cancelled, and the rows that it was reading may have gone with that.
    elif is_about_a_deleted_row(error):
        logger.warning("Job %s needed a row that has been deleted: %s", run.job, error)
        _fail(run, OVERTAKEN)
    else:
        logger.error("Job %s failed", run.job, exc_info=error)
        _fail(run, UNEXPECTED)


def _fail(run: Run, reason: str) -> None:
    # A reason may quote a user's file, with characters that a database refuses.
    storable = reason.replace("\0", "\\0").encode(errors="backslashreplace").decode()
    run.claimed().update(status=JobStatus.FAILED, claim=None, error=storable)


@contextmanager
def _heartbeat(run: Run) -> Iterator[None]:
    ended = threading.Event()

    def keep_beating() -> None:
        while not ended.wait(beat_interval()):
            with suppress(*DATABASE_ERRORS):
                run.beat()
            connection.close_if_unusable_or_obsolete()
        connection.close()

    # Inside the caller's transaction nobody else sees the claim, and a beat could only wait for it.
    if not connection.in_atomic_block:
        threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
