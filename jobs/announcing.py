from django.conf import settings
from django.db import transaction

from jobs.models import Job


def announce(job: Job) -> None:
    """Wake a worker through Redis. Idle workers also read the table, so a lost message only costs time."""
    if settings.REDIS_URL:
        from jobs.broker import deliver_in_background  # Celery is slow to import.

        transaction.on_commit(lambda: deliver_in_background(job), robust=True)
