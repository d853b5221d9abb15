from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from common.errors import Refusal


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Turn an action's refusal into errors on the form, so that what was typed stays on the page."""
    try:
        yield
    except Refusal as refusal:
        for line in [refusal.message, *refusal.details]:
            form.add_error(None, line)
