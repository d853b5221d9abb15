"""Which tests the pass on PostgreSQL repeats, and how the tests are dealt to the processes."""

import pytest
from django.db import connection

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
ONE_DATABASE_IS_ENOUGH = {"about_the_browser", "about_the_figures"}
# The longest groups start first, so that no process is left working alone at the end. The solver's tests
# compile the code that every report needs, and the three groups after them need none of it meanwhile.
FIRST = [
    "system.test_new_database",  # It is short, but has to see the test database before a restore replaces it.
    *("measures.test_solver", "system.test_restoring", "system.test_upgrades", "system.test_commands"),
    *("access", "system.test_recovery", "curation.test_histories", "browser.test_loop"),
    *("browser.test_firefox", "manual.test_tutorial"),
    *("browser.test_accessibility", "browser.test_saving", "api.test_docs", "system.test_report"),
    *("browser.test_signing_out", "faults.test_crowding", "system.test_packaging", "tests.test_query_counts"),
]


def group_of(item):
    """A process takes a file at a time, and all of tests/access, whose fixtures are slow to build."""
    return "access" if item.path.parent.name == "access" else f"{item.path.parent.name}.{item.path.stem}"


def is_repeated(item):
    """Whether the test is about the test database. tests/access asks for every page on both databases."""
    marks, fixtures = {mark.name for mark in item.iter_markers()}, set(item.fixturenames)
    uses_database = "django_db" in marks or DATABASE_FIXTURES & fixtures
    return bool(uses_database) and "browser_type" not in fixtures and not marks & ONE_DATABASE_IS_ENOUGH


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.xdist_group(group_of(item)))


def pytest_collection_modifyitems(config, items):
    if connection.vendor == "postgresql":
        config.hook.pytest_deselected(items=[item for item in items if not is_repeated(item)])
        items[:] = filter(is_repeated, items)
    items.sort(key=lambda item: [*FIRST, group_of(item)].index(group_of(item)))
