"""Links that reset a password."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from common.errors import Refusal
from projects.access import memberships
from projects.attempts import forget_mails
from projects.log import record
from projects.models import Member, Role, User, Verb


def reset_path(user: User) -> str:
    """It works for a day, until the password changes or its owner signs in.

    It opens the account's projects to whoever holds it, so their logs say that it was made.
    """
    for member in memberships(user):
        record(member.project_id, Verb.MADE, f"a link that resets the password of {member}")
    number = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[number, default_token_generator.make_token(user)])


def member_reset_path(lead: Member, member: Member) -> str:
    """A lead can help only an account that opens nothing beyond what the lead already leads."""
    user = member.user
    if user is None:
        raise Refusal(f"{member} has no account. Invite them under People.")
    led = Member.objects.filter(user=lead.user_id, role=Role.LEAD, removed_at=None).values("project")
    beyond = memberships(user).exclude(role=Role.ANNOTATOR, project__in=led)
    if not user.is_from_class_link or user.is_administrator or beyond.exists():
        raise Refusal(
            f"The account of {member} is not just a seat in your class. "
            "Ask whoever runs this installation for a reset link."
        )
    return reset_path(user)


def after_reset(user: User) -> None:
    """Whoever knew the old password may have made tokens, or connected their own single sign-on."""
    user.issuer = user.subject = ""
    user.save(update_fields=["issuer", "subject"])
    user.tokens.all().delete()
    forget_mails(user.email)  # Their links no longer work.
