"""A job that was split waits for its parts, and then goes on."""

from django.db import transaction
from django.db.models import Count, F, Q, Sum

from jobs.announcing import announce
from jobs.models import UNFINISHED, Job, JobStatus


def settle(job_id: int) -> None:
    """Bring a waiting job in line with its parts. Harmless to repeat, so the sweeper makes up for a miss."""
    parts = Job.objects.filter(parent=job_id)
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, status=JobStatus.WAITING)
        if not (job := waiting.select_for_update(no_key=True).first()):
            return
        if failed := parts.filter(status=JobStatus.FAILED).first():
            waiting.update(status=JobStatus.FAILED, error=failed.error)
            parts.filter(status__in=UNFINISHED).update(status=JobStatus.CANCELLED, claim=None)
            return
        state = parts.aggregate(
            done=Sum(F("share") * F("progress")), left=Count("pk", filter=~Q(status=JobStatus.DONE))
        )
        waiting.update(progress=state["done"])
        if not state["left"]:
            waiting.update(status=JobStatus.QUEUED)
            announce(job)


def settle_all() -> None:
    for job_id in Job.objects.filter(status=JobStatus.WAITING).values_list("pk", flat=True):
        settle(job_id)
