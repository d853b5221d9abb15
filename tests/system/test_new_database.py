"""A new database gets its tables at once. The suite's own got them from Django, step by step."""

import re

import pytest
from django.db import connection
from django.db.migrations import Migration

from accordant.schema import all_or_nothing, applied_migrations, apply_migrations, known_migrations
from accordant.tables import drop, our_tables

ON_POSTGRESQL = """
    SELECT table_name, concat_ws(
        ' ', column_name, udt_name, character_maximum_length, is_nullable, column_default, is_identity
    ) FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE connamespace = 'public'::regnamespace
    UNION ALL SELECT tablename, regexp_replace(indexdef, 'INDEX \\S+', 'INDEX') FROM pg_indexes
        WHERE schemaname = 'public'
    UNION ALL SELECT relname, reloptions::text FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND reloptions IS NOT NULL
    UNION ALL SELECT tgname, pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
"""


def schema():
    """Without the order of columns, or on PostgreSQL the names that a renamed table has left behind."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(ON_POSTGRESQL)
            return sorted(cursor.fetchall())
        cursor.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {
            name: sorted(re.split(r", | \(", sql.removesuffix(")"))) if kind == "table" else sql
            for kind, name, sql in cursor.fetchall()
        }


class Compared(Exception):
    """Rolls the transaction back, so that later tests have the database as it was."""


@pytest.mark.django_db(transaction=True)
def test_it_takes_no_steps_and_is_the_same_as_one_that_took_them_all(monkeypatch):
    step_by_step = schema()
    monkeypatch.delattr(Migration, "apply")
    with pytest.raises(Compared), all_or_nothing():
        drop(our_tables())
        assert not applied_migrations()
        apply_migrations(known_migrations())
        assert schema() == step_by_step
        assert applied_migrations() == known_migrations()
        raise Compared
