"""A new table or cache that keeps members' names fails here until deleting an account reaches it."""

import re

import pytest
from django.apps import apps

from accordant.leaving.actions import delete_account
from projects.models import User

pytestmark = pytest.mark.django_db


def fields_with(name):
    return {
        f"{model._meta.label}.{field}"
        for model in apps.get_models()
        for row in model._base_manager.values()
        for field, value in row.items()
        if re.search(rf"\b{name}\b", str(bytes(value) if isinstance(value, memoryview) else value))
    }


def test_no_table_keeps_the_name(world):
    assert {"projects.Member.name", "agreement.Report.by_annotator"} < fields_with("bob")
    delete_account(User.objects.get(username="bob"))
    assert fields_with("bob") == set()
