"""Real PostgreSQL and Redis servers on loopback, which a test can stop and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest


def missing(what):
    """Skip for want of a program, or fail where everything is meant to be installed."""
    if os.environ.get("TEST_REQUIRE_PROGRAMS"):
        pytest.fail(f"{what} is not installed", pytrace=False)
    pytest.skip(f"{what} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=90):
    """The first true value of `condition()`. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.05)
    return value


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self, port=None):
        self.port = port or free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="accordant-server-"))
        self.account = {}
        self.process = None

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, cwd=self.folder, **self.account
            )
        wait_until(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Server):
    """Keeps nothing, so it starts again empty."""

    def __init__(self):
        self.program = shutil.which("redis-server") or missing("Redis (redis-server)")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def is_ready(self):
        return is_listening(self.port)


class Postgres(Server):
    stop_signal = signal.SIGINT  # Does not wait for clients to leave.

    def __init__(self, port=None):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1]) or missing("PostgreSQL (initdb)")
        super().__init__(port)
        self.programs = Path(initdb).resolve().parent
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.account = {"user": "nobody", "extra_groups": []}
            shutil.chown(self.folder, "nobody")
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(
            [initdb, "data", *options], cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account
        )

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self.programs / "postgres", "-D", "data", "-c", "fsync=off", *address]

    def is_ready(self):
        check = [self.programs / "pg_isready", "--quiet", "--dbname", self.url_of("postgres")]
        return subprocess.run(check).returncode == 0

    def crash(self):
        """End without a checkpoint, so that the next start has to replay the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def url_of(self, database):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        """The URL of a new, empty database."""
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url_of(name)
