"""Which migrations a database has had, and changing that as a whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from django.db import connection, transaction
from django.db.migrations import RunPython, RunSQL
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model

from search.marks.watching import unwatch, watch

Migration = tuple[str, str]  # an app and a name

DJANGO_APPS = ("auth", "contenttypes", "sessions")
# On PostgreSQL, our tables' comments begin so and end with their app. An older release knows them by that.
MARK = "Accordant: "


def applied_migrations() -> set[Migration]:
    """Without those of any other Django application that shares a PostgreSQL database."""
    recorded = set(MigrationRecorder(connection).applied_migrations())
    if connection.vendor == "sqlite":
        return recorded
    ours = {app for app, _ in known_migrations()} | set(marked_tables().values())
    return {(app, name) for app, name in recorded if app in ours}


def marked_tables() -> dict[str, str]:
    """Our tables on PostgreSQL, each with the name of its app."""
    with connection.cursor() as cursor:
        tables = connection.introspection.get_table_list(cursor)
    comments = {table.name: getattr(table, "comment", None) or "" for table in tables}
    return {
        name: comment.removeprefix(MARK) for name, comment in comments.items() if comment.startswith(MARK)
    }


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def named(migrations: Iterable[Migration]) -> str:
    return ", ".join(sorted(f"{app}.{name}" for app, name in migrations))


def models_after(migrations: Iterable[Migration]) -> list[type[Model]]:
    """A model for each table, as it was in the release that had these migrations."""
    state = MigrationLoader(None).project_state(sorted(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """A transaction in which tables can change. SQLite allows that only if its checks were off beforehand."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def apply_migrations(migrations: Iterable[Migration], on_step: Callable[[str], None] | None = None) -> None:
    """`on_step` hears of each migration as it begins, as in "step 2 of 5 (projects.0002_…)".

    A new database takes no steps.
    """
    numbers = count(1)

    def follow(stage: str, migration: object = None, *_: object) -> None:
        if stage == "apply_start" and on_step:
            on_step(f"step {next(numbers)} of {len(plan)} ({migration})")
        # PostgreSQL alters no table that has deferred checks waiting.
        if stage == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    applied = applied_migrations()
    if targets := sorted(set(migrations) - applied):
        executor = MigrationExecutor(connection, follow)
        # We make the plan, since Django's would go back to a target that an earlier one has passed.
        graph = executor.loader.graph
        needed = {key for target in targets for key in graph.forwards_plan(target)}
        plan = [(graph.nodes[key], False) for key in needed - executor.loader.applied_migrations.keys()]
        unwatch()
        state = executor.migrate(targets, plan) if applied else _create_at_once(executor, needed)
        if executor.loader.graph.nodes.keys() <= applied_migrations():
            watch()
        if connection.vendor == "postgresql":
            _mark(state.apps.get_models(include_auto_created=True))


def _create_at_once(executor: MigrationExecutor, needed: set[Migration]) -> ProjectState:
    """Makes each table in its last form. Step by step, Django builds most models anew for every change.

    A migration's own code runs afterwards, unless it is `elidable` because it only changes existing rows.
    """
    whole_plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    steps = [step for step, _ in whole_plan if (step.app_label, step.name) in needed]
    state = ProjectState(real_apps=executor.loader.unmigrated_apps)
    for step in steps:
        step.mutate_state(state, preserve=False)
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in state.apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
    state.is_delayed = False  # The models were built after the last change, so none is out of date.
    with connection.schema_editor() as editor:
        for step in steps:
            for operation in step.operations:
                if isinstance(operation, RunPython | RunSQL) and not operation.elidable:
                    operation.database_forwards(step.app_label, editor, state, state)
            executor.record_migration(step)
    return state


def _mark(models: Iterable[type[Model]]) -> None:
    with connection.cursor() as cursor:
        for meta in (model._meta for model in models):
            if meta.managed and not meta.proxy and meta.app_label not in DJANGO_APPS:
                table = connection.ops.quote_name(meta.db_table)
                cursor.execute(f"COMMENT ON TABLE {table} IS %s", [MARK + meta.app_label])
