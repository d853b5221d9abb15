import secrets

from django.db import connection, transaction

from common.errors import Conflict, Deleted
from common.text import digest
from projects.actions.projects import adopt_leaderless_projects
from projects.models import User


@transaction.atomic
def create_first_account(user: User) -> User:
    """The first account is the administrator, and leads whatever was imported before it existed."""
    if connection.vendor == "postgresql":  # There is no row to lock yet. SQLite has one writer at a time.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {User._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
    if User.objects.exists():
        raise Conflict("Someone has already created the first account. Ask them for an invitation.")
    user.is_administrator = True
    user.save()
    adopt_leaderless_projects()
    return user


@transaction.atomic
def make_administrator(user: User) -> None:
    """There is one administrator, so whoever was that before no longer is."""
    if not User.objects.filter(pk=user.pk).update(is_administrator=True):
        raise Deleted("The account")
    User.objects.filter(is_administrator=True).exclude(pk=user.pk).update(is_administrator=False)


def create_token(user: User, name: str) -> str:
    """The token itself, which can be shown just once."""
    token = f"acc_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, token_hash=digest(token))
    return token
