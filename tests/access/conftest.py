import pytest
from django.db import transaction

from tests.access.furnished import furnish
from tests.access.reading import everything_for


@pytest.fixture(scope="package")
def world(django_db_setup, django_db_blocker):
    """Built once, in a transaction that holds this folder's tests. None of them may be transactional."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield furnish()
        transaction.set_rollback(True)


@pytest.fixture(scope="package")
def seen_by_lead(world):
    return everything_for(world, world.lead)


@pytest.fixture(scope="package")
def seen_by_annotator(world):
    return everything_for(world, world.annotator)


@pytest.fixture(scope="package")
def seen_by_blind_lead(world):
    return everything_for(world, world.blind_lead)
