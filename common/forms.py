from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.db.models import QuerySet
from django.forms import BaseForm, ModelChoiceField

from common.errors import Refusal


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Turn an action's refusal into errors on the form, so that what was typed stays on the page."""
    try:
        yield
    except Refusal as refusal:
        for line in [refusal.message, *refusal.details]:
            form.add_error(None, line)


def offer(form: BaseForm, name: str, choices: QuerySet[Any]) -> None:
    """Set what a model choice field offers, which is also all that it accepts."""
    cast(ModelChoiceField, form.fields[name]).queryset = choices
