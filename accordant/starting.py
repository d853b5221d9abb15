"""Setting Django up, in a command or a worker."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
import platformdirs
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


@contextmanager
def importing() -> Iterator[None]:
    """What is imported here lives as long as the process, so searching it for garbage only takes time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "accordant.settings")
    try:
        with importing():
            django.setup()
    except ValueError as error:
        raise ImproperlyConfigured(f"A setting in the environment cannot be read: {error}") from error
    _find_room_for_compiled_code()


def _find_room_for_compiled_code() -> None:
    """Numba tries the installation and then the user's cache folder. Both may be read-only."""
    cache = platformdirs.user_cache_path()
    nearest = next(folder for folder in (cache, *cache.parents) if os.access(folder, os.F_OK))
    if not (os.access(settings.PACKAGE_DIR, os.W_OK) or os.access(nearest, os.W_OK)):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.ACCORDANT_HOME / "compiled"))
