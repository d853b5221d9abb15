"""One attempt at a job, as its handler sees it."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.announcing import announce
from jobs.models import BETWEEN_TURNS, Job, JobStatus, Lane

Arguments = dict[str, Any]
OnProgress = Callable[[float, str], None]

SECONDS_BETWEEN_CHECKS = 0.25
MESSAGE_LENGTH = 200
MOST_SHORT_PARTS = 2


class ClaimLost(Exception):
    """The job was cancelled or given to another worker, so this attempt must stop."""


class Run:
    def __init__(self, job: Job, claim: uuid.UUID, on_progress: OnProgress | None = None) -> None:
        self.job = job
        self._claim = claim
        self._on_progress = on_progress
        self._fraction = job.progress
        self._message = job.message
        self._next_check = 0.0
        self._began = time.monotonic()

    def progress(self, fraction: float, message: str = "") -> None:
        """Say how far the work is; an empty message keeps the last one. Raises ClaimLost. Cheap to call.

        The heartbeat stores it. A write from here would wait for other writers on SQLite, and inside
        a transaction nobody would see it.
        """
        self._fraction = min(1.0, max(0.0, float(fraction)))
        self._message = message[:MESSAGE_LENGTH] or self._message
        if time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + SECONDS_BETWEEN_CHECKS
        self._check_claim()
        if self._on_progress:
            self._on_progress(self._fraction, self._message)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that holds the lock of the job's project. Raises ClaimLost if the job was cancelled.

        Whoever deletes what a job is about cancels the job under the same lock, so the two never overlap.
        """
        with transaction.atomic():
            import_string(settings.JOB_LOCK)(self.job)
            self._check_claim()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Like `writing`, and commits the writes in the block together with the job's completion."""
        with self.writing():
            yield
            # This comes last, so that on PostgreSQL the row stays free for the heartbeat and for cancelling.
            if not self.mark_done():
                raise ClaimLost

    def pulse(self) -> None:
        """Raise ClaimLost if the job was cancelled."""
        self.progress(self._fraction)

    def split(
        self, kind: str, parts: list[Arguments], *, share: float, message: str, then: Arguments
    ) -> None:
        """Queue a job of `kind` for each of `parts`, which together make `share` of this job's progress.

        The handler should return. Once the parts are done it is called again, with `then` added to its
        arguments. With more than a few parts it is a long job from now on, and so are they.
        """
        lane, now = self.job.lane if len(parts) <= MOST_SHORT_PARTS else Lane.LONG, timezone.now()
        with transaction.atomic():
            arguments = self.job.arguments | then
            if not self.claimed().update(
                status=JobStatus.WAITING,
                claim=None,
                attempts=0,
                arguments=arguments,
                message=message,
                seconds=self._seconds(),
                lane=lane,
            ):
                raise ClaimLost
            alike = {"kind": kind, "lane": lane, "parent": self.job, "share": share / len(parts)}
            rows = [
                Job(arguments=part, turn_at=now + place * BETWEEN_TURNS, **alike)
                for place, part in enumerate(parts, 1)
            ]
            for job in Job.objects.bulk_create(rows):
                announce(job)

    def others_wait(self) -> bool:
        return Job.objects.filter(status=JobStatus.QUEUED, lane=self.job.lane).exists()

    def give_way(self, *, then: Arguments) -> None:
        """Queue this job again, behind the others in its lane. It is for work that commits as it goes.

        The handler should return. It is called again with `then` added to its arguments.
        """
        again = {"status": JobStatus.QUEUED, "claim": None, "attempts": 0, "progress": self._fraction}
        if not self.claimed().update(**again, turn_at=timezone.now(), arguments=self.job.arguments | then):
            raise ClaimLost
        announce(self.job)

    def beat(self) -> None:
        self.claimed().update(heartbeat_at=Now(), progress=self._fraction, message=self._message)

    def mark_done(self) -> bool:
        done = {"status": JobStatus.DONE, "claim": None, "progress": 1, "message": ""}
        return bool(self.claimed().update(**done, seconds=self._seconds()))

    def claimed(self) -> QuerySet[Job]:
        """The job's row while this attempt holds it; every change goes through here."""
        return Job.objects.filter(pk=self.job.pk, claim=self._claim)

    def _seconds(self) -> Expression:
        return F("seconds") + (time.monotonic() - self._began)

    def _check_claim(self) -> None:
        if not self.claimed().exists():
            raise ClaimLost
