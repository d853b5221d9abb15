"""A restore brings back work. It must not bring back a way in that was closed since the backup."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import DatabaseError, transaction
from django.utils import timezone

from accordant.leaving.actions import delete_again
from projects.actions.accounts import make_administrator
from projects.actions.members import is_only_lead
from projects.models import ClassLink, DeletedAccount, Invitation, Member, Project, Role, Token, User


@contextmanager
def withdrawn_access_kept() -> Iterator[None]:
    """The block replaces the database. What the old one knew of the same accounts and projects then holds."""
    known = None
    with suppress(DatabaseError), transaction.atomic():  # It may be new, or a far later release's.
        known = _Access()
    yield
    if known:
        known.impose()
    _sign_everyone_out()


class _Access:
    """Accounts and projects are known by their id and the moment of their making, which no others share."""

    def __init__(self) -> None:
        accounts = User.objects.values_list("pk", "created_at", "password")
        self.passwords = {(pk, made): password for pk, made, password in accounts}
        self.projects = set(Project.objects.values_list("pk", "created_at"))
        self.tokens = set(Token.objects.values_list("token_hash", flat=True))
        self.invitations = set(Invitation.objects.filter(used_at=None).values_list("token_hash", flat=True))
        members = Member.objects.values_list("project", "user", "role", "removed_at")
        self.members = {(project, user): (role, removed) for project, user, role, removed in members if user}
        self.class_links: dict[str, ClassLink] = {}
        with suppress(DatabaseError), transaction.atomic():  # An earlier release's database has none.
            self.class_links = {link.code: link for link in ClassLink.objects.all()}
        self.administrator = (
            User.objects.filter(is_administrator=True).values_list("pk", "created_at").first()
        )
        self.identities: dict[tuple[int, datetime], dict[str, str]] = {}
        self.deleted: set[tuple[int, datetime]] = set()
        with suppress(DatabaseError), transaction.atomic():
            for pk, made, issuer, subject in User.objects.values_list(
                "pk", "created_at", "issuer", "subject"
            ):
                self.identities[pk, made] = {"issuer": issuer, "subject": subject}
            self.deleted = set(DeletedAccount.objects.values_list("number", "created_at"))

    def impose(self) -> None:
        self._impose_accounts()
        for user in User.objects.all():
            if password := self.passwords.get((user.pk, user.created_at)):
                User.objects.filter(pk=user.pk).update(password=password)
                user.tokens.exclude(token_hash__in=self.tokens).delete()
        for project in Project.objects.all():
            if (project.pk, project.created_at) in self.projects:
                project.invitations.filter(used_at=None).exclude(token_hash__in=self.invitations).delete()
                for member in project.members.filter(removed_at=None).order_by("pk"):
                    self._narrow(member)
                for link in project.class_links.filter(withdrawn_at=None):
                    self._narrow_link(link)

    def _impose_accounts(self) -> None:
        restored = {(user.pk, user.created_at): user for user in User.objects.order_by("pk")}
        staying = [user for key, user in restored.items() if key not in self.deleted]
        if self.administrator in restored:
            make_administrator(restored[self.administrator])
        for number, made in self.deleted:
            DeletedAccount.objects.get_or_create(number=number, created_at=made)
            if user := restored.get((number, made)):
                # Its successor may have joined after the backup. `resetpassword` opens the oldest account.
                if staying and not User.objects.filter(is_administrator=True).exclude(pk=number).exists():
                    make_administrator(staying[0])
                delete_again(user)
        for key in restored.keys() & self.identities.keys():
            User.objects.filter(**self.identities[key]).exclude(subject="").update(issuer="", subject="")
            User.objects.filter(pk=key[0]).update(**self.identities[key])

    def _narrow_link(self, link: ClassLink) -> None:
        if later := self.class_links.get(link.code):
            link.seats, link.expires_at = min(link.seats, later.seats), min(link.expires_at, later.expires_at)
        link.withdrawn_at = later.withdrawn_at if later else timezone.now()
        link.save()

    def _narrow(self, member: Member) -> None:
        # A project keeps its last lead, since whoever took over may have joined after the backup.
        if member.user_id and not is_only_lead(member):
            role, member.removed_at = self.members.get(
                (member.project_id, member.user_id), (member.role, None)
            )
            member.take_role(member.role if role == Role.LEAD else role)
            member.save(update_fields=["role", "led_until", "removed_at"])


def _sign_everyone_out() -> None:
    """Sessions are left only if another Django application shares their table. It signs with its own key."""
    for session in Session.objects.all():
        with suppress(signing.BadSignature):
            signing.loads(session.session_data, str(settings.SECRET_KEY), SessionStore().key_salt)
            session.delete()
