"""The last id that each table gave out. Votes and jobs name deleted rows, so no id may be given twice."""

from django.db import connection
from django.db.models import Model


def last_id(model: type[Model]) -> int:
    if not (field := model._meta.auto_field):
        return 0
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(table), field.column],
            )
        return cursor.fetchone()[0] or 0


def continue_after(model: type[Model], last: int) -> None:
    if not (field := model._meta.auto_field):
        return
    highest = model._base_manager.order_by("-pk").values_list("pk", flat=True).first()
    if not (last := max(last, highest or 0)):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(table), field.column, last],
            )
