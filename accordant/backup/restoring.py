"""Rebuilds the tables as the backup's release had them, fills them and migrates on, in one transaction."""

from collections.abc import Callable

from django.apps import apps
from django.db import DatabaseError, DataError, IntegrityError, connection

from accordant.backup.format import is_left_out
from accordant.backup.reading import Backup
from accordant.backup.sequences import continue_after
from accordant.database import opened_for_migration
from accordant.schema import all_or_nothing, applied_migrations, apply_migrations, known_migrations
from common.errors import Refusal
from common.inserting import insert_values, refresh_statistics
from jobs.models import Job, JobStatus


def restore_backup(
    backup: Backup, *, overwrite: bool = False, progress: Callable[..., None] = lambda *_: None
) -> None:
    with opened_for_migration():
        tables = _our_tables()
        try:
            with all_or_nothing():
                if not overwrite and any(_has_rows(table) for table in tables if not is_left_out(table)):
                    raise Refusal(
                        f"The database {connection.settings_dict['NAME']} is not empty. To replace all its "
                        "accounts and projects with the backup's, stop Accordant and add --overwrite."
                    )
                _drop(tables)
                apply_migrations(backup.manifest.migrations)
                _fill(backup, progress)
                apply_migrations(known_migrations())
                Job.objects.filter(status=JobStatus.RUNNING).update(
                    status=JobStatus.QUEUED, claim=None, attempts=0, progress=0, message=""
                )
                refresh_statistics(*apps.get_models())
        except (DatabaseError, OverflowError) as error:
            cause = str(error).splitlines()[:2]
            if isinstance(error, IntegrityError):
                raise backup.damaged(" ".join(cause)) from error
            what = "a value in it" if isinstance(error, DataError | OverflowError) else "it"
            raise Refusal(
                f"{backup.name} was not restored, because the database could not store {what}. "
                "Nothing has changed.",
                cause,
            ) from error


def _our_tables() -> list[str]:
    """By their prefix, so that those of a newer release are among them."""
    labels = {app for app, _ in applied_migrations()} | {"django"}
    prefixes = tuple(f"{label}_" for label in labels)
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def _has_rows(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None


def _drop(tables: list[str]) -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _fill(backup: Backup, progress: Callable[..., None]) -> None:
    done, total = 0, sum(listed.rows for listed in backup.manifest.tables.values())
    for table, model in backup.tables.items():
        listed = backup.manifest.tables[table]
        with connection.cursor() as cursor:  # A migration may have put rows there.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for rows in backup.batches(table):
            insert_values(model, listed.columns, rows)
            done += len(rows)
            progress(done / max(total, done), table)
        continue_after(model, listed.last_id)
    connection.check_constraints()
