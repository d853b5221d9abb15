"""Jobs whose timing a test controls, through files in the working directory."""

import os
import time
from pathlib import Path

from jobs.registry import handler
from projects.models import User


@handler("gated")
def gated(run):
    Path(f"started-{os.getpid()}").touch()
    while not Path("gate").exists():
        run.progress(0.5)
        time.sleep(0.05)
    with run.finishing():
        User.objects.create(username=f"effect-{run.job.pk}-{run.job.attempts}")
