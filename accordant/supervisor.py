"""Keeps worker processes running as children of this one."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKS = 1
SECONDS_TO_STOP = 5


@contextmanager
def supervised_workers(count: int) -> Iterator[None]:
    """Run `count` workers during the block, and replace any that dies. SIGTERM ends the block."""
    children = [_start() for _ in range(count)]
    ended = threading.Event()

    def replace_the_dead() -> None:
        while not ended.wait(SECONDS_BETWEEN_CHECKS):
            for index, child in enumerate(children):
                if child.poll() is not None:
                    logger.warning("A worker ended with status %s. Starting another.", child.returncode)
                    _stop([child])
                    children[index] = _start()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    watcher = threading.Thread(target=replace_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
        _stop(children)


def _start() -> subprocess.Popen[bytes]:
    # Our import path and not the working directory, where a user's annotation.py would shadow ours.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "accordant.worker_process"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        # Ctrl-C reaches only the parent, which then stops its children in order. Not a session of its own,
        # to which Linux would give an equal share of the processor whatever its priority.
        process_group=0,
    )


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        if child.stdin:
            child.stdin.close()
    for child in children:
        try:
            child.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            child.kill()
