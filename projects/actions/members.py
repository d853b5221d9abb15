"""Changing a member's role, and removing one."""

from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from projects.actions.projects import lock_project
from projects.models import Member, Role


@transaction.atomic
def change_role(member: Member, role: str) -> None:
    if role != Role.LEAD:
        _keep_a_lead(member)
    member.role = role
    member.save(update_fields=["role"])


@transaction.atomic
def remove_member(member: Member) -> None:
    """Their access ends with their next request. Their work stays, under their name."""
    _keep_a_lead(member)
    member.removed_at = timezone.now()
    member.save(update_fields=["removed_at"])
    member.project.invitations.filter(member=member, used_at=None).delete()


def _keep_a_lead(leaving: Member) -> None:
    lock_project(leaving.project_id)
    leads = leaving.project.members.filter(role=Role.LEAD, removed_at=None, user__isnull=False)
    if not leads.exclude(pk=leaving.pk).exists() and leads.exists():
        raise Refusal(f"{leaving} is the only lead. Make someone else a lead first.")
