"""Creates the database, or brings it up to date."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import DatabaseError, connection
from filelock import FileLock

from accordant import __version__
from accordant.home import create_home
from accordant.schema import all_or_nothing, applied_migrations, apply_migrations, known_migrations, named
from common.errors import Refusal

logger = logging.getLogger(__name__)

POSTGRESQL_MIGRATION_LOCK = int.from_bytes(b"accord")


def prepare_database() -> None:
    with opened_for_migration():
        applied, known = applied_migrations(), known_migrations()
        if unknown := applied - known:
            raise Refusal(
                f"The database {_name()} was last used by a newer Accordant than this one, {__version__}. "
                "Upgrade Accordant, or restore a backup from before the upgrade.",
                [f"Unknown migrations: {named(unknown)}"],
            )
        if applied == known:
            return
        try:
            if applied and connection.vendor == "sqlite":
                _keep_copy(f"before-{__version__}-{len(applied)}.sqlite3")
            with all_or_nothing():
                apply_migrations(known)
        except (DatabaseError, sqlite3.Error) as error:
            raise Refusal(
                f"The database {_name()} cannot be brought up to date, and is as it was.", _cause(error)
            ) from error


@contextmanager
def opened_for_migration() -> Iterator[None]:
    """One process at a time is in this block."""
    create_home(settings.ACCORDANT_HOME)
    try:
        with _migration_lock():
            yield
    except DatabaseError as error:
        advice = (
            "If it is damaged, move it away and restore a backup."
            if connection.vendor == "sqlite"
            else "Check DATABASE_URL, and that the server is running."
        )
        raise Refusal(f"The database {_name()} cannot be opened. {advice}", _cause(error)) from error


def _keep_copy(name: str) -> None:
    copy = settings.ACCORDANT_HOME / name
    partial = copy.with_suffix(".partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(partial)) as target:
            connection.connection.backup(target)
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)
    logger.warning("Upgrading the database. A copy of it as it was is %s", copy)


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.ACCORDANT_HOME / "migration.lock"):
            yield
        return
    # Processes on several machines share nothing but the database.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [POSTGRESQL_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [POSTGRESQL_MIGRATION_LOCK])


def _name() -> str:
    return connection.settings_dict["NAME"]


def _cause(error: Exception) -> list[str]:
    return str(error).splitlines()[:1]
