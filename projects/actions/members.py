"""Changing a member's role, and removing one."""

from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from projects.actions.projects import lock_project
from projects.audit import record
from projects.models import Member, Role, Verb


@transaction.atomic
def change_role(member: Member, role: str) -> None:
    if role != Role.LEAD:
        _keep_a_lead(member)
        if member.is_lead:
            _withdraw_links(member)
    member.role = role
    member.save(update_fields=["role"])
    record(member.project_id, Verb.CHANGED, f"the role of {member} to {role}")


@transaction.atomic
def remove_member(member: Member) -> None:
    """Their access ends with their next request. Their work stays, under their name."""
    _keep_a_lead(member)
    member.removed_at = timezone.now()
    member.save(update_fields=["removed_at"])
    _withdraw_links(member)
    record(member.project_id, Verb.REMOVED, member.name)


def _withdraw_links(leaving: Member) -> None:
    """A lead may have kept a link that they made, to come back with."""
    links = leaving.project.invitations.filter(used_at=None)
    (links if leaving.is_lead else links.filter(member=leaving)).delete()


def is_only_lead(member: Member) -> bool:
    leads = member.project.members.filter(role=Role.LEAD, removed_at=None, user__isnull=False)
    return list(leads[:2]) == [member]


def _keep_a_lead(leaving: Member) -> None:
    lock_project(leaving.project_id)
    if is_only_lead(leaving):
        raise Refusal(f"{leaving} is the only lead. Make someone else a lead first.")
