import secrets
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone

from common.prepared import Prepared
from projects.names import VEIL, folded
from projects.thresholds import CUSTOMARY

NAME_LENGTH = 150
# A class link's code has no vowels, so it spells no word, and no digits, so a phone needs one keyboard.
CODE_LETTERS = "bcdfghjkmnpqrstvwxz"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_username=(username or "").casefold())

    def get(self, *conditions: Any, **values: Any) -> "User":
        """Django asks for each request's account in this way, so that query is prepared."""
        is_by_id = not conditions and values.keys() == {"pk"} and isinstance(values["pk"], int)
        return (is_by_id and _user.first(values["pk"])) or super().get(*conditions, **values)


_user: Prepared["User"] = Prepared(lambda pk: User.objects.filter(pk=pk))


class User(AbstractBaseUser):
    """An account. What it may do in a project is decided by its Member row there."""

    username = models.CharField(max_length=NAME_LENGTH, unique=True, validators=[UnicodeUsernameValidator()])
    # Names match in any letter case. SQLite can fold only ASCII, so Python does it.
    folded_username = models.TextField(unique=True, editable=False)
    # An account that a class link or single sign-on made has the name of its owner. Others may have the same.
    name = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    folded_name = models.TextField(db_index=True, editable=False, default="")
    email = models.EmailField(blank=True)
    # Who the owner is to an OpenID Connect provider.
    issuer = models.TextField(blank=True, db_default="", default="", editable=False)
    subject = models.TextField(blank=True, db_default="", default="", editable=False)
    is_administrator = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "subject"], condition=~models.Q(subject=""), name="one_account_an_identity"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_username, self.folded_name = self.username.casefold(), folded(self.name)
        super().save(*args, **kwargs)

    @property
    def has_password(self) -> bool:
        return settings.ALLOWS_PASSWORDS and self.has_usable_password()

    @property
    def is_from_class_link(self) -> bool:
        return bool(self.name) and not self.subject

    def clean(self) -> None:
        super().clean()
        if User.objects.filter(folded_username=self.username.casefold()).exclude(pk=self.pk).exists():
            raise ValidationError({"username": "That name is taken."})


class DeletedAccount(models.Model):
    """Tells a restore which accounts of an older backup to delete again. It names nobody."""

    number = models.BigIntegerField()
    created_at = models.DateTimeField(help_text="With its number, this told the account from all others.")

    def __str__(self) -> str:
        return f"Account {self.number}"


class Token(models.Model):
    """Lets a script act as its owner. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=NAME_LENGTH)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


# The name of a project in which a large import's rows wait. Every real project has another.
HOLDING = ""


class RealProjects(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().exclude(name=HOLDING)


class Project(models.Model):
    # Names are not unique, because refusing a taken one would tell an outsider of the project.
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    is_simulated = models.BooleanField(default=False, help_text="Its annotations were made by a simulation.")
    threshold = models.FloatField(default=CUSTOMARY, help_text="The agreement that is enough.")
    allows_precedent = models.BooleanField(
        default=False, db_default=False, help_text="Annotators can search gold."
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = RealProjects()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Role(models.TextChoices):
    LEAD = "lead"
    ANNOTATOR = "annotator"


def new_pseudonym() -> str:
    return f"annotator-{secrets.token_hex(4)}"


class Member(models.Model):
    """Someone whose work a project holds. Imported annotators have no account until they are invited."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    name = models.CharField(max_length=NAME_LENGTH)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    removed_at = models.DateTimeField(null=True)
    led_until = models.DateTimeField(null=True, help_text="They could read everyone’s work until then.")
    promoted_at = models.DateTimeField(null=True, help_text="Another lead made them one, without asking.")
    # Two members can draw the same one, so read it through projects.pseudonyms.
    pseudonym = models.CharField(max_length=40, default=new_pseudonym, editable=False)
    class_link = models.ForeignKey("ClassLink", models.SET_NULL, null=True, related_name="members")
    former_names = models.JSONField(default=list, editable=False, help_text="Files may still use these.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="member_name_in_project"),
            models.UniqueConstraint(fields=["project", "user"], name="one_member_an_account"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD

    @property
    def is_deleted(self) -> bool:
        """Whether their account was deleted, which leaves only hashes of their names."""
        return not self.user_id and any(name.startswith(VEIL) for name in self.former_names)

    def has_led_since(self, time: datetime) -> bool:
        return self.is_lead or (self.led_until is not None and self.led_until > time)

    def take_role(self, role: str) -> None:
        """The caller saves `role` and `led_until`."""
        if self.is_lead and role != Role.LEAD:
            self.led_until = self.removed_at or timezone.now()
        self.role = role


class Invitation(models.Model):
    """A link that lets one person join, as a new member or as an imported one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=20, choices=Role)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    made_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=NAME_LENGTH, blank=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Invitation to {self.project}"

    @property
    def meant_for(self) -> str:
        return str(self.member or self.note or f"a new {self.role}")


def new_code() -> str:
    """Twelve letters, which are 51 bits."""
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(12))


class ClassLink(models.Model):
    """A link that lets many people join as annotators. Its code is kept as it is, to be shown again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="class_links")
    code = models.CharField(max_length=12, unique=True, default=new_code, editable=False)
    seats = models.PositiveIntegerField()
    expires_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Class link to {self.project}"

    def get_absolute_url(self) -> str:
        return reverse("class-link", args=[self.project_id, self.pk])

    @property
    def written_code(self) -> str:
        return f"{self.code[:4]}-{self.code[4:8]}-{self.code[8:]}"

    @property
    def join_path(self) -> str:
        return reverse("join-class", args=[self.written_code])

    @property
    def seated(self) -> models.QuerySet[Member]:
        """Removing a member frees their seat."""
        return self.members.filter(removed_at=None).order_by("pk")

    @property
    def state(self) -> str:
        if self.withdrawn_at:
            return "withdrawn"
        if self.expires_at <= timezone.now():
            return "expired"
        return "full" if self.seated.count() >= self.seats else "open"


class Attempt(models.Model):
    """A recent try at a password that has not been followed by a success, or a request for a reset link."""

    name_hash = models.CharField(max_length=64, db_index=True)
    browser_hash = models.CharField(max_length=64, db_index=True, default="")
    address_hash = models.CharField(max_length=64, db_index=True, default="")
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Attempt at {self.made_at}"


class Verb(models.TextChoices):
    IMPORTED = "imported"
    PUBLISHED = "published"
    OPENED = "opened"
    ADJUDICATED = "adjudicated"
    EXPORTED = "exported"
    DELETED = "deleted"
    INVITED = "invited"
    JOINED = "joined"
    MADE = "made"
    CHANGED = "changed"
    REMOVED = "removed"


class Event(models.Model):
    """An entry in a project's log. It holds names, since what they name may be gone."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="events", db_index=False)
    actor = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Empty for the command line.")
    verb = models.CharField(max_length=20, choices=Verb)
    subject = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["project", "created_at"])]

    def __str__(self) -> str:
        return f"{self.actor} {self.verb} {self.subject}"
