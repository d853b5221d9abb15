import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from common.errors import Refusal
from common.text import digest
from projects.actions.projects import add_member, lock_project, lock_project_as_lead
from projects.log import record
from projects.models import Invitation, Member, Project, User, Verb

LIFETIME = timedelta(days=14)


@transaction.atomic
def invite(
    project: Project, role: str, *, by: Member | None = None, member: Member | None = None, note: str = ""
) -> str:
    """Returns the link's token. Only its hash is kept, so it can be shown just once."""
    lock_project(project.pk)
    if by:
        lock_project_as_lead(by)
    if member and member.user_id:
        raise Refusal(f"{member.name} already has an account.")
    if member and member.is_deleted:
        raise Refusal(f"The account of {member} was deleted. Their work stays under that pseudonym.")
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        project=project,
        token_hash=digest(token),
        role=role,
        member=member,
        made_by=by,
        note=note,
        expires_at=timezone.now() + LIFETIME,
    )
    record(project.pk, Verb.INVITED, f"{member or note or 'someone'} as {role}")
    return token


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now())


def find_invitation(token: str) -> Invitation:
    invitation = open_invitations().filter(token_hash=digest(token)).first()
    if invitation is None:
        raise Refusal("This invitation has been used, withdrawn or has expired. Ask the lead for a new link.")
    return invitation


def used_invitation(token: str) -> Invitation | None:
    return Invitation.objects.filter(token_hash=digest(token), used_at__isnull=False).first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> Member:
    """`user` may be a new, unsaved account; it is created only if the invitation still holds."""
    lock_project(invitation.project_id)
    if not open_invitations().filter(pk=invitation.pk).update(used_at=timezone.now()):
        raise Refusal("This invitation has just been used. Ask the lead for a new link.")
    user.save()
    member = invitation.project.members.filter(user=user).first()
    if member and (member.removed_at is None or invitation.member):
        raise Refusal(f"You are already in this project as {member.name}. The link still works for another.")
    if invitation.member:
        member = Member.objects.get(pk=invitation.member.pk)
        if member.user_id:
            raise Refusal(f"Someone has already joined as {member.name}. Ask the lead for a new link.")
    if member is None:
        member = add_member(invitation.project, user, invitation.role)
    else:
        member.take_role(invitation.role)
        member.user, member.removed_at = user, None
        member.save()
    # The log takes the name from the member, so this comes last.
    record(invitation.project_id, Verb.JOINED, f"as {invitation.role}", by=user)
    return member
