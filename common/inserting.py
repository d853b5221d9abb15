from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from django.db import connection, connections, models


def insert_rows(like: models.Model, names: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert copies of `like`, whose fields `names` take each row's values, ready for the database.

    `bulk_create` builds an object and a query's worth of SQL for each, while SQLite keeps every other writer
    waiting.
    """
    fields = {field.name: field for field in like._meta.fields if not field.primary_key}
    varying = [fields.pop(name) for name in names]
    constant = tuple(f.get_db_prep_save(getattr(like, f.attname), connection) for f in fields.values())
    columns = [str(field.column) for field in [*varying, *fields.values()]]
    insert_values(type(like), columns, (row + constant for row in rows))


def insert_values(model: type[models.Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row has a value for each of `columns`, ready for the database."""
    quoted = connection.ops.quote_name
    table = f"{quoted(model._meta.db_table)} ({', '.join(map(quoted, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", list(rows))


def compress_quickly() -> None:
    """Until the transaction ends, PostgreSQL compresses long values with LZ4, if it has that."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, 'lz4', true) FROM pg_settings "
                "WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"
            )


def refresh_statistics(*changed: type[models.Model]) -> None:
    """Run ANALYZE after a bulk insert, so that PostgreSQL's query plans use the new row counts."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for model in changed:
                cursor.execute(f"ANALYZE {connection.ops.quote_name(model._meta.db_table)}")


def prepared(model: type[models.Model], objects: Iterable[models.Model]) -> Callable[[], None]:
    """A function that inserts the objects, with all the work that can be done before a transaction done."""
    database, fields = connections["default"], [f for f in model._meta.fields if not f.primary_key]
    rows = [tuple(f.get_db_prep_save(getattr(each, f.attname), database) for f in fields) for each in objects]
    return partial(insert_values, model, [str(field.column) for field in fields], rows)
