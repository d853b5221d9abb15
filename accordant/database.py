"""Creates the database, or brings it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from accordant.home import create_home
from common.errors import Refusal

POSTGRESQL_MIGRATION_LOCK = int.from_bytes(b"accord")


def prepare_database() -> None:
    create_home(settings.ACCORDANT_HOME)
    try:
        with _migration_lock():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        name = connection.settings_dict["NAME"]
        advice = (
            "" if connection.vendor == "sqlite" else " Check DATABASE_URL, and that the server is running."
        )
        raise Refusal(
            f"The database {name} cannot be opened.{advice}", str(error).splitlines()[:1]
        ) from error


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
