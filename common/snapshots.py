from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that sees one state of the database and holds up no writer."""
    with ExitStack() as stack:
        if connection.in_atomic_block:
            pass
        elif connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            # Not `atomic`, which begins IMMEDIATE and so takes the one writer's place.
            cursor = stack.enter_context(connection.cursor())
            cursor.execute("BEGIN DEFERRED")
            stack.callback(connection.rollback)
        yield
