"""Calls the functions that look for work which nobody asks for, such as a report on a round that changed."""

import logging
import time

from django.conf import settings
from django.utils.module_loading import import_string

from jobs.recovery import DATABASE_ERRORS, pause_after

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_AFTER_A_FAULT = 60


def look() -> None:
    for watch in settings.WATCHES:
        import_string(watch)()


def keep_watching() -> None:
    """Runs in a thread of each worker, so that it goes on while the worker is busy."""
    while True:
        try:
            look()
        except DATABASE_ERRORS as error:
            pause_after(error)
        except Exception:
            logger.exception("Looking for changes failed")
            time.sleep(SECONDS_AFTER_A_FAULT)
        time.sleep(SECONDS_BETWEEN_LOOKS)
