"""A later release: the product's settings, plus this package's migrations."""

from accordant.settings import *  # noqa: F403
from accordant.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.system.later"]
