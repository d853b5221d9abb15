from django.db import transaction

from common.errors import Conflict
from projects.actions.projects import adopt_leaderless_projects
from projects.models import User


@transaction.atomic
def create_first_account(user: User) -> User:
    """The first account is the administrator, and leads whatever was imported before it existed."""
    if User.objects.exists():
        raise Conflict("Someone has already created the first account. Ask them for an invitation.")
    user.is_administrator = True
    user.save()
    adopt_leaderless_projects()
    return user
