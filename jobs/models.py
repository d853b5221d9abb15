from datetime import timedelta
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone

# Each part's turn is this much later than the one before. So a small job passes most of a large one,
# and yet every part's turn comes.
BETWEEN_TURNS = timedelta(seconds=10)


class JobStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"  # for its parts
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = [JobStatus.QUEUED, JobStatus.RUNNING, JobStatus.WAITING]


class Lane(models.TextChoices):
    """Each lane is a Celery queue with processes of its own, so a job never waits for one in another lane."""

    SHORT = "short"  # a few seconds at most, and somebody is waiting
    LONG = "long"
    NETWORK = "network"  # mostly waits for a language model


class Job(models.Model):
    """Background work. This table is the queue of record; Celery only delivers ids."""

    kind = models.CharField(max_length=50)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=20, choices=JobStatus, default=JobStatus.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    message = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    # The claim names the one attempt that may finish the job. It is null unless the job is running.
    claim = models.UUIDField(null=True, editable=False)
    heartbeat_at = models.DateTimeField(null=True, editable=False)
    lane = models.CharField(max_length=10, choices=Lane, default=Lane.LONG)
    turn_at = models.DateTimeField(default=timezone.now, help_text="Orders the queued jobs of a lane.")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    seconds = models.FloatField(default=0, db_default=0, help_text="How long it has run, without its parts.")
    share = models.FloatField(default=0, help_text="How much of its parent's progress a part stands for.")

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def is_being_run(self) -> bool:
        """False also for a running job whose process has died, which only a live worker would requeue."""
        if self.status != JobStatus.RUNNING or not self.heartbeat_at:
            return False
        return (timezone.now() - self.heartbeat_at).total_seconds() < settings.WORKER_TIMEOUT


def owner_fields() -> list["models.Field[Any, Any]"]:
    """The fields by which a job's owner, such as a report or an import, points to it."""
    others = [model for model in apps.get_models() if model is not Job]
    return [field for model in others for field in model._meta.fields if field.related_model is Job]


class Worker(models.Model):
    """A process that takes jobs, and when it last showed that it is alive."""

    name = models.CharField(max_length=300, primary_key=True)
    heartbeat_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
