"""Keeps worker processes running as children of this one, and starts more while jobs wait for them."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Count

from jobs.models import Job, JobStatus, Lane
from jobs.recovery import DATABASE_ERRORS

logger = logging.getLogger(__name__)

HELPER = "helper"  # It takes only the parts of long jobs.
MOST_CORES = 8  # Each process needs a few hundred MB.
SECONDS_BETWEEN_CHECKS = 0.2
SECONDS_BETWEEN_REPLACEMENTS = 1
SECONDS_OF_PATIENCE = 1  # Starting a process takes about as long.
SECONDS_IDLE = 300
SECONDS_TO_STOP = 5

Child = subprocess.Popen[bytes]


@dataclass
class Crew:
    """The processes of one role, which is a lane or HELPER. `least` of them stay even without work."""

    role: str
    least: int
    most: int
    patience: float = 0
    children: list[Child] = field(default_factory=list)
    kept_up_at: float = field(default_factory=time.monotonic)
    needed_at: float = field(default_factory=time.monotonic)

    def grow_to(self, count: int) -> None:
        while len(self.children) < min(count, self.most):
            self.children.append(_start(self.role))

    def replace_the_dead(self) -> None:
        for index, child in enumerate(self.children):
            if child.poll() is not None:
                logger.warning("A worker ended with status %s. Starting another.", child.returncode)
                _stop([child])
                self.children[index] = _start(self.role)

    def adapt(self, queued: int, running: int) -> None:
        now = time.monotonic()
        if not queued or queued + running <= len(self.children):
            self.kept_up_at = now
        elif now - self.kept_up_at >= self.patience:
            self.grow_to(queued + running)
        if queued or running:
            self.needed_at = now
        elif now - self.needed_at > SECONDS_IDLE:
            _stop(self.children[self.least :])
            del self.children[self.least :]


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(allowed or 1, MOST_CORES)


def embedded_workers() -> AbstractContextManager[None]:
    return _supervised([_short_crew(), Crew(Lane.LONG, 0, usable_cores()), Crew(Lane.NETWORK, 0, 1)])


def workers(count: int) -> AbstractContextManager[None]:
    return _supervised([_short_crew(), Crew(Lane.LONG, count, count), Crew(Lane.NETWORK, 0, count)])


def helpers() -> AbstractContextManager[None]:
    """For a command that runs jobs itself: the other cores share the parts of a long one."""
    return _supervised([Crew(HELPER, 0, usable_cores() - 1, SECONDS_OF_PATIENCE)])


def exit_when_terminated() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _short_crew() -> Crew:
    """The second process is for when a job turns out not to be short."""
    return Crew(Lane.SHORT, 1, 2, SECONDS_OF_PATIENCE)


@contextmanager
def _supervised(crews: list[Crew]) -> Iterator[None]:
    # Reading the table can wait for a minute, so it has its own thread, and the end waits for neither.
    ended, changing = threading.Event(), threading.Lock()

    def keep_replacing() -> None:
        while not ended.wait(SECONDS_BETWEEN_REPLACEMENTS):
            with changing:
                for crew in () if ended.is_set() else crews:
                    crew.replace_the_dead()

    def keep_adapting() -> None:
        while not ended.wait(SECONDS_BETWEEN_CHECKS):
            jobs = _jobs_by_role_and_status()
            with changing:
                for crew in () if ended.is_set() else crews:
                    try:
                        crew.adapt(jobs[crew.role, JobStatus.QUEUED], jobs[crew.role, JobStatus.RUNNING])
                    except OSError as error:
                        logger.warning("Another worker cannot be started: %s", error)
        connection.close()

    try:
        for crew in crews:
            crew.grow_to(crew.least)
        for chore in keep_replacing, keep_adapting:
            threading.Thread(target=chore, daemon=True).start()
        yield
    finally:
        ended.set()
        with changing:
            _stop([child for crew in crews for child in crew.children])


def _jobs_by_role_and_status() -> Counter[tuple[str, str]]:
    jobs = Counter[tuple[str, str]]()
    active = Job.objects.filter(status__in=[JobStatus.QUEUED, JobStatus.RUNNING])
    try:
        for lane, status, count, parts in active.values_list("lane", "status").annotate(
            Count("pk"), Count("parent")
        ):
            jobs[lane, status] = count
            if lane == Lane.LONG:
                jobs[HELPER, status] = parts
    except DATABASE_ERRORS:
        connection.close()  # The workers report an outage.
    return jobs


def _start(role: str) -> Child:
    # Ctrl-C reaches only the parent, which then stops its children in order. Not a session of its own,
    # to which Linux would give an equal share of the processor whatever its priority.
    if sys.platform == "win32":
        group, flags = None, subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    else:
        group, flags = 0, 0
    # Our import path and not the working directory, where a user's annotation.py would shadow ours.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "accordant.worker_process", role],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL if role == HELPER else None,  # The command may write its result there.
        process_group=group,
        creationflags=flags,
    )


def _stop(children: list[Child]) -> None:
    for child in children:
        if child.stdin:
            child.stdin.close()
    for child in children:
        try:
            child.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            child.kill()
