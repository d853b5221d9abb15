"""The Celery app and its one task. A message is only a job's id."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from jobs.execution import claim, execute
from jobs.recovery import DATABASE_ERRORS, pause_after
from jobs.run import Run

logger = logging.getLogger(__name__)

REDIS_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5, "global_keyprefix": "accordant:"}

# Without Django's fixup, which would let a file in the working directory shadow one of our packages.
app = Celery("accordant", fixups=[])
app.conf.update(
    # Named for reading and for writing, or an unrelated CELERY_BROKER_URL would win.
    broker_read_url=settings.REDIS_URL or "memory://localhost",
    broker_write_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else {"polling_interval": 0.05},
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

# What this process is running now, and a signal that it could take more.
active_runs: set[Run] = set()
job_ended = threading.Event()

_courier = ThreadPoolExecutor(max_workers=1)


@app.task(name="run_job")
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


def deliver(job_id: int) -> None:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            run_job.apply_async([job_id], connection=broker)
    except OperationalError as error:
        logger.warning("Job %s waits, because Redis cannot be reached: %s", job_id, error)


def deliver_in_background(job_id: int) -> None:
    _courier.submit(deliver, job_id)
