"""Someone for whom the provider has vouched, but who has no account here yet.

The provider's word alone makes no account, since a provider may know thousands of people or the whole world.
The session remembers it for some minutes, in which an invitation, a class link or a reset link can use it.
"""

import time
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from common.errors import Conflict
from projects.actions.seats import new_account
from projects.models import User

IN_SESSION = "vouched_for"
SECONDS_REMEMBERED = 600


class Identity(NamedTuple):
    """Only the issuer and the subject say who it is. People can often choose their name and address."""

    issuer: str
    subject: str
    name: str

    def account(self) -> User | None:
        return User.objects.filter(issuer=self.issuer, subject=self.subject).first()


def remember(request: HttpRequest, identity: Identity) -> None:
    request.session.cycle_key()  # Whoever knew the old key must not come to share the identity.
    request.session[IN_SESSION] = [time.time() + SECONDS_REMEMBERED, *identity]


@receiver(user_logged_in)
def _forget(request: HttpRequest, **_: Any) -> None:
    """The session must not keep the name, nor offer the identity to whoever signs in next."""
    request.session.pop(IN_SESSION, None)


def vouched_for(request: HttpRequest) -> Identity | None:
    until, *fields = request.session.get(IN_SESSION, [0])
    if not settings.OIDC_PROVIDER or until < time.time():
        return None
    identity = Identity(*fields)
    return None if identity.account() else identity


def visitor(request: HttpRequest) -> User | None:
    """The account that is signed in, or else an unsaved one for a newcomer."""
    if isinstance(request.user, User):
        return request.user
    if not (identity := vouched_for(request)):
        return None
    user = new_account(identity.name, None)
    user.issuer, user.subject = identity.issuer, identity.subject
    return user


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    """From now on the identity opens this account, and any that did so before no longer does."""
    if identity.account() not in (None, user):
        raise Conflict(f"{identity.name} already has another account here. Sign in to that one.")
    user.issuer, user.subject = identity.issuer, identity.subject
    user.save(update_fields=["issuer", "subject"])


def ways_to_sign_in(request: HttpRequest) -> dict[str, Any]:
    return {"provider": settings.OIDC_PROVIDER.get("name"), "allows_passwords": settings.ALLOWS_PASSWORDS}
