"""Finding an account from a name and a password.

Usernames are unique, but the names that people give at a class link are not. The password tells their
accounts apart.
"""

from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from common.errors import Refusal
from projects.attempts import Source, count_guess, forgive_guesses
from projects.browsers import source_of
from projects.models import User
from projects.names import folded


def accounts_called(name: str) -> QuerySet[User]:
    """Those that have a password. The one with that username comes first, since it has no other name."""
    if not (key := folded(name)):
        return User.objects.none()
    called = User.objects.filter(Q(folded_username=key) | Q(folded_name=key))
    return called.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("folded_name", "pk")


def account_with(request: HttpRequest, name: str, password: str, accounts: Sequence[User]) -> User | None:
    """The first of `accounts`, which are all those called `name`, that has this password.

    It counts as a guess. Having an account of the same name must not help anyone to guess at another's.
    """
    refuse_if_passwords_are_off()
    key = folded(name)
    if not accounts:
        count_guess(key, source_of(request))
        make_password(password)  # A name without an account takes as long as one with.
    refusals: dict[Source, Refusal | None] = {}
    for account in accounts:
        source = source_of(request, account)
        if source not in refusals:
            refusals[source] = _refusal_of_guess(key, source)
        if not refusals[source] and account.check_password(password):
            if len(accounts) == 1 or source.address is None:
                forgive_guesses(key, source)
            return account
    if refusal := next(filter(None, refusals.values()), None):
        raise refusal
    return None


def refuse_if_passwords_are_off() -> None:
    if not settings.ALLOWS_PASSWORDS:
        raise Refusal(f"Passwords are turned off here. Sign in with {settings.OIDC_PROVIDER['name']}.")


def _refusal_of_guess(name: str, source: Source) -> Refusal | None:
    try:
        count_guess(name, source)
    except Refusal as refusal:
        return refusal
    return None
