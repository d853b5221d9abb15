from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Queries in the block see one state of the database, and hold up no writer however long they take."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        with _reading_from_copy():
            yield


@contextmanager
def short_snapshot() -> Iterator[None]:
    """As `snapshot`, for a few queries. On SQLite it copies nothing, so writers wait for the block."""
    if connection.in_atomic_block or connection.vendor != "sqlite":
        with snapshot():
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the lock for writing.
        try:
            yield
        finally:
            connection.connection.rollback()


@contextmanager
def _reading_from_copy() -> Iterator[None]:
    """A long read of the SQLite file would keep every writer waiting. They wait only for the copying."""
    connection.ensure_connection()
    live = connection.connection
    # A database without a name is a private temporary file, which goes however the process ends.
    with closing(
        connection.get_new_connection(connection.get_connection_params() | {"database": ""})
    ) as copy:
        with connection.wrap_database_errors:
            copy.execute("PRAGMA cache_spill=1")  # Or much of the copy would stay in memory.
            live.backup(copy)
            copy.executescript("PRAGMA query_only=ON; BEGIN")
        connection.connection = copy
        try:
            yield
        finally:
            connection.connection = live
