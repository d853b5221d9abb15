"""Jobs whose timing a test controls, through files in the working directory."""

import os
import time
from pathlib import Path

from django.db import connection

from jobs.registry import Run, handler
from projects.models import User


@handler("gated")
def gated(run):
    Path(f"started-{os.getpid()}").touch()
    while not Path("gate").exists():
        run.progress(0.5)
        time.sleep(0.05)
    with run.finishing():
        User.objects.create(username=f"effect-{run.job.pk}-{run.job.attempts}")


@handler("noted")
def noted(run, name):
    with Path("notes").open("a") as notes:
        print(name, file=notes)


@handler("divided")
def divided(run, kind, parts, resumed=False):
    if not resumed:
        run.split(kind, parts, share=1, message="", then={"resumed": True})


def mark_done_unless_held(run, mark_done=Run.mark_done):
    """A file `hold-KIND` stops the next such job at the worst moment: all written, nothing committed."""
    hold = Path(f"hold-{run.job.kind}")
    if connection.in_atomic_block and hold.exists():
        held = hold.rename(f"started-{os.getpid()}")
        while held.exists():
            time.sleep(0.05)
    return mark_done(run)


Run.mark_done = mark_done_unless_held
