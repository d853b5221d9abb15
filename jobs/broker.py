"""The Celery app, and sending it a message. A message is only a job's id and lane."""

import logging
import math
import ssl
from concurrent.futures import ThreadPoolExecutor

from celery import Celery
from django.conf import settings
from django.utils import timezone
from kombu.exceptions import OperationalError

from jobs.models import BETWEEN_TURNS, Job

logger = logging.getLogger(__name__)

TASK = "run_job"
PRIORITIES = list(range(10))  # Redis serves the lowest first.
REDIS_OPTIONS = {
    "socket_connect_timeout": 2,
    "socket_timeout": 5,
    "global_keyprefix": "accordant:",
    "priority_steps": PRIORITIES,
}
# Without this, Celery accepts any certificate. Options in the address replace it, and default to the same.
CHECKED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}

# Celery's fixup for Django is left out, as it lets a file in the working directory shadow our packages.
app = Celery("accordant", fixups=[])
app.conf.update(
    # The broker is named for reading and for writing, so that an unrelated CELERY_BROKER_URL cannot win.
    broker_read_url=settings.REDIS_URL or "memory://localhost",
    broker_write_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else {"polling_interval": 0.02},
    broker_use_ssl=CHECKED if settings.REDIS_URL.startswith("rediss://") else False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
app.set_default()

_courier = ThreadPoolExecutor(max_workers=1)


def deliver(job: Job) -> None:
    turns_ahead = math.ceil((job.turn_at - timezone.now()) / BETWEEN_TURNS)
    priority = min(max(turns_ahead, 0), PRIORITIES[-1])
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            app.send_task(
                TASK,
                [job.pk, job.lane],
                queue=job.lane,
                priority=priority,
                connection=broker,
                ignore_result=True,
            )
    except OperationalError as error:
        logger.warning("Job %s waits, because Redis cannot be reached: %s", job.pk, error)


def deliver_in_background(job: Job) -> None:
    _courier.submit(deliver, job)
