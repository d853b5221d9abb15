"""Slowing down the guessing of passwords, and links that reset one."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from common.errors import Refusal
from projects.access import memberships
from projects.audit import record
from projects.models import Attempt, User, Verb

MOST_ATTEMPTS = 10
WINDOW_MINUTES = 15


def count_attempt(name: str) -> None:
    """Refuse once a name has had its attempts. Counting comes first, so that parallel guesses count too.

    It goes by name and not by address, since a classroom shares one and a guesser has many.
    """
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    attempt = Attempt.objects.create(name_hash=_key(name))
    if Attempt.objects.filter(name_hash=attempt.name_hash).count() > MOST_ATTEMPTS:
        attempt.delete()
        raise Refusal(f"There were too many attempts. Try again in {WINDOW_MINUTES} minutes.")


def forget_attempts(name: str) -> None:
    Attempt.objects.filter(name_hash=_key(name)).delete()


def _key(name: str) -> str:
    # People type their password into the wrong box.
    return salted_hmac("accordant.attempt", name.casefold(), algorithm="sha256").hexdigest()


def reset_path(user: User) -> str:
    """It works for a day, until the password changes or its owner signs in.

    It opens the account's projects to whoever holds it, so their logs say that it was made.
    """
    for member in memberships(user):
        record(member.project_id, Verb.MADE, f"a link that resets the password of {member}")
    number = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[number, default_token_generator.make_token(user)])


def after_reset(user: User) -> None:
    """Whoever knew the old password may have made tokens."""
    user.tokens.all().delete()
    forget_attempts(user.username)
