"""Taking a seat through a class link."""

import secrets
from collections.abc import Collection
from itertools import count

from django.db import transaction
from django.utils.text import slugify

from common.errors import Conflict, Refusal
from projects.actions.class_links import lock_class_link
from projects.credentials import accounts_called
from projects.log import record
from projects.models import ClassLink, Member, Project, User, Verb
from projects.names import folded

# Signing in tries the password on every account of that name that has one.
MOST_NAMESAKES = 20
WHY_CLOSED = {
    "withdrawn": "This link has been withdrawn. To join, ask whoever leads the class for a new one.",
    "expired": "This link has expired. To join, ask whoever leads the class to extend it.",
    "full": "All seats are taken. To join, ask whoever leads the class to add a seat.",
}


class NamesakeArrived(Conflict):
    """An account of the same name was made meanwhile, most likely by the first half of a double click."""


def free_name(project: Project, name: str) -> str:
    """The name, or else "name 2" and so on, so that no member's differs from it only in case or spacing."""
    taken = set(map(folded, project.members.values_list("name", flat=True)))
    options = (name if number == 1 else f"{name[:140]} {number}" for number in count(1))
    return next(option for option in options if folded(option) not in taken)


def new_account(name: str, password: str | None) -> User:
    """An unsaved account. Call this outside any transaction, since hashing the password takes a while."""
    number = 10**7 + secrets.randbelow(9 * 10**7)
    user = User(name=name, username=f"{slugify(name, allow_unicode=True)[:40]}-{number}".lstrip("-"))
    user.set_password(password)
    return user


@transaction.atomic
def take_seat(link: ClassLink, user: User, *, namesakes: Collection[User] = ()) -> tuple[Member, bool]:
    """The user's seat, and whether it is new. Whoever has one gets it back, even if the link has closed.

    A new account is saved only if it gets a seat. `namesakes` are then the accounts of the same name that
    its password was tried on.
    """
    lock_class_link(link)
    if user.pk is None and not user.has_usable_password():
        if user.subject and User.objects.filter(issuer=user.issuer, subject=user.subject).exists():
            raise Conflict("You have just joined. Open the link again to go on.")
    elif user.pk is None:
        if set(accounts_called(user.name)) != set(namesakes):
            raise NamesakeArrived("Someone of the same name joined at the same moment. Try again.")
        if len(namesakes) >= MOST_NAMESAKES:
            raise Refusal("Too many accounts have that name. Add a surname or an initial.")
    elif member := link.project.members.filter(user=user).first():
        if member.removed_at:
            raise Refusal("You were removed from this project. To come back, ask its lead for an invitation.")
        return member, False
    if why_closed := WHY_CLOSED.get(link.state):
        raise Refusal(why_closed)
    if user.pk is None:
        user.save()
    member = link.project.members.create(user=user, name=free_name(link.project, str(user)), class_link=link)
    record(link.project_id, Verb.JOINED, "as annotator, through a class link", by=user)
    return member, True
