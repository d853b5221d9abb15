"""Which function does which kind of job. Each app registers its own in `tasks.py`."""

from collections.abc import Callable
from typing import TypeVar

from django.utils.module_loading import autodiscover_modules

from jobs.run import Run

__all__ = ["Run", "handler", "handler_for", "load_handlers"]

Handler = Callable[..., None]
H = TypeVar("H", bound=Handler)

_handlers: dict[str, Handler] = {}


def handler(kind: str) -> Callable[[H], H]:
    """Register `function(run, **arguments)`. It may be run again, so it ends in `run.finishing()`."""

    def register(function: H) -> H:
        _handlers[kind] = function
        return function

    return register


def load_handlers() -> None:
    """They are not imported at start-up, because the web process runs no job."""
    autodiscover_modules("tasks")


def handler_for(kind: str) -> Handler:
    load_handlers()
    return _handlers[kind]
