"""Every command shares a lock on the database for as long as it runs. A restore needs that lock alone.

The lock ends with its process, however that ends.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import OperationalError, connection

from accordant.home import USE_LOCK, create_home, create_private, unwritable, writing_in
from common.errors import Refusal
from common.outages import is_busy

if TYPE_CHECKING:
    import psycopg  # Slow to import, and Windows on ARM lacks its library.

POSTGRESQL_LOCK = int.from_bytes(b"in use")
SECONDS_BETWEEN_CHECKS = 1
SECONDS_FOR_A_RESTORE = 24 * 3600


def shared_use() -> AbstractContextManager[None]:
    """Waits for a restore that has begun."""
    return _file_lock(alone=False) if connection.vendor == "sqlite" else _shared_on_postgresql()


def sole_use() -> AbstractContextManager[None]:
    return _file_lock(alone=True) if connection.vendor == "sqlite" else _alone_on_postgresql()


@contextmanager
def _file_lock(*, alone: bool) -> Iterator[None]:
    """A transaction on an empty database is a lock that can be shared, wherever SQLite works."""
    path = settings.ACCORDANT_HOME / USE_LOCK
    create_home(path.parent)
    with writing_in(path.parent):
        create_private(path)
    # SQLite would open the database all the same, and fail at the first save.
    if not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)):
        raise unwritable(path.parent)
    with closing(sqlite3.connect(path, timeout=0 if alone else SECONDS_FOR_A_RESTORE)) as lock:
        begin = "PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE" if alone else "BEGIN; SELECT * FROM sqlite_master"
        try:
            with connection.wrap_database_errors:
                lock.executescript(begin)
        except OperationalError as error:
            if is_busy(error):
                raise _in_use() from None
            raise
        yield


@contextmanager
def _alone_on_postgresql() -> Iterator[None]:
    with _connected() as session:
        if session.execute("SELECT pg_try_advisory_lock(%s)", [POSTGRESQL_LOCK]).fetchone() != (True,):
            raise _in_use()
        yield


@contextmanager
def _shared_on_postgresql() -> Iterator[None]:
    """On a connection of its own, since a server that is idle may have no other."""
    import psycopg

    session, ended, owner = _sharing(), threading.Event(), os.getpid()

    def outlast_restarts() -> None:
        nonlocal session
        while not ended.wait(SECONDS_BETWEEN_CHECKS):
            with suppress(psycopg.Error, OperationalError):
                if session.closed:
                    session = _sharing()
                session.execute("SELECT 1")

    keeper = threading.Thread(target=outlast_restarts, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        if os.getpid() == owner:  # The processes that gunicorn forks leave through here too.
            ended.set()
            keeper.join(SECONDS_BETWEEN_CHECKS)
            if not keeper.is_alive():
                session.close()


def _sharing() -> "psycopg.Connection":
    session = _connected()
    with connection.wrap_database_errors:
        session.execute("SELECT pg_advisory_lock_shared(%s)", [POSTGRESQL_LOCK])
    return session


def _connected() -> "psycopg.Connection":
    import psycopg

    with connection.wrap_database_errors:
        return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def _in_use() -> Refusal:
    return Refusal(
        f"Accordant is using the database {connection.settings_dict['NAME']}, so nothing was restored. "
        "Stop every server, worker and other command of it first."
    )
