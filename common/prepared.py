"""Statements that are built once, for the few that run at every save or several times a second.

Django takes several times as long to build a small query as the database takes to answer it, and PostgreSQL
takes longer to plan it than to run it. PostgreSQL may come to use one plan for all values, so this suits
only queries that find a few rows by an index.
"""

import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, TypeVar

from django.db import connection, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import ModelIterable, get_related_populators  # type: ignore[attr-defined]

Row = TypeVar("Row")
MOST_VALUES = 16


class Prepared(Generic[Row]):
    """Decorates a function that makes a query of its arguments. Calling it then gives the rows, as a list.

    The function runs once, on stand-ins, so it must only hand them to filters. They stand for numbers, texts
    and times, never None. The rows are models, with `select_related` and annotations, or tuples.
    For a list of ids that a relation is to be in, write `document__id__in`.
    """

    def __init__(self, query: Callable[..., QuerySet[Any, Row]]) -> None:
        self.query = query
        self._compiled: dict[int, _Compiled] = {}

    def __call__(self, *values: int | str | datetime) -> list[Row]:
        if (count := len(values)) > MOST_VALUES:  # Each number of values would be another statement to keep.
            return list(self.query(*values))
        if count not in self._compiled:
            self._compiled[count] = _Compiled(self.query(*map(_StandIn, range(count))))
        return self._compiled[count].rows(values)

    def first(self, *values: int | str | datetime) -> Row | None:
        return next(iter(self(*values)), None)


def update(row: Model, names: Sequence[str]) -> None:
    """Like `save(update_fields=names)`, for a row that is locked and so known to be there."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    execute(f'UPDATE "{row._meta.db_table}" SET {settings} WHERE id = %s', [*_stored(row, fields), row.pk])


def insert(rows: Sequence[Model]) -> None:
    """Like `bulk_create`, but the rows do not learn their ids."""
    if len(rows) > 1:
        type(rows[0])._base_manager.bulk_create(rows)
        return
    meta = rows[0]._meta
    fields = [field for field in meta.fields if not field.primary_key]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    execute(f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({places})', _stored(rows[0], fields))


def execute(sql: str, values: Sequence[Any]) -> list[Any]:
    """Run a statement, which PostgreSQL then keeps for as long as the connection. Returns any rows."""
    database = connections["default"]
    if database.vendor != "postgresql":
        with database.cursor() as cursor:
            cursor.execute(sql, values)
            return cursor.fetchall()
    database.close_if_health_check_failed()
    database.ensure_connection()
    session, sql = database.connection, sys.intern(sql)
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    cursor = wrap(_cursor_for(session, sql))
    # Left on, psycopg would also remember the last hundred other statements, however large.
    usual, session.prepare_threshold = session.prepare_threshold, 0
    try:
        cursor.execute(sql, values)
    finally:
        session.prepare_threshold = usual
    return [] if cursor.cursor.rownumber is None else cursor.fetchall()


def _cursor_for(session: Any, sql: str) -> Any:
    """A cursor that is given the very same string again keeps what it has learnt of the columns' types."""
    cursors = vars(session).setdefault("cursors_by_statement", {})
    if sql not in cursors:
        from psycopg import Cursor

        cursors[sql] = Cursor(session)
    return cursors[sql]


def _stored(row: Model, fields: Sequence["Field[Any, Any]"]) -> list[Any]:
    database = connections["default"]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


class _StandIn(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Compiled:
    """Reads rows as Django's `ModelIterable` does, with all that does not depend on them worked out once."""

    def __init__(self, query: QuerySet[Any, Any]) -> None:
        compiler: Any = query.query.get_compiler("default")
        self.sql, self.parameters = compiler.as_sql()
        if connection.vendor == "postgresql":
            self._write_out_constants()
        self.converters = compiler.get_converters([column for column, *_ in compiler.select])
        self.compiler, self.model = compiler, None
        if query._iterable_class is ModelIterable:
            self.model, self.places = query.model, compiler.klass_info["select_fields"]
            self.names = [compiler.select[place][0].target.attname for place in self.places]
            self.related = get_related_populators(compiler.klass_info, compiler.select, "default")

    def _write_out_constants(self) -> None:
        """A plan for all values could not use an index that covers only some."""
        from psycopg.sql import quote

        written = [
            "%s" if isinstance(own, _StandIn) else quote(own).replace("%", "%%") for own in self.parameters
        ]
        self.sql = self.sql.replace("%%", "%%%%") % tuple(written)
        self.parameters = [own for own in self.parameters if isinstance(own, _StandIn)]

    def rows(self, values: Sequence[Any]) -> list[Any]:
        values = [
            connection.ops.adapt_datetimefield_value(own) if isinstance(own, datetime) else own
            for own in values
        ]
        found = execute(
            self.sql, [values[own.place] if isinstance(own, _StandIn) else own for own in self.parameters]
        )
        rows = self.compiler.apply_converters(found, self.converters)
        return list(map(self._instance if self.model else tuple, rows))

    def _instance(self, row: Sequence[Any]) -> Model:
        assert self.model
        instance: Model = self.model.from_db("default", self.names, [row[place] for place in self.places])
        for related in self.related:
            related.populate(row, instance)
        for name, place in self.compiler.annotation_col_map.items():
            setattr(instance, name, row[place])
        return instance
