"""Deleting an account, whose work stays in each project under a pseudonym."""

from django.db import transaction

from accordant.leaving.names import erase_name
from annotation.crowds.models import CrowdWorker
from common.errors import Deleted, Refusal
from common.text import quoted_list
from exchange.models import Import, Restoration
from projects.access import memberships
from projects.actions.members import is_only_lead, remove_member
from projects.actions.projects import adopt_leaderless_projects, lock_project
from projects.jobs import cancel_jobs
from projects.log import record
from projects.models import DeletedAccount, Event, Member, User, Verb

NOBODY = "a deleted account"


def obstacle_to_deleting(user: User) -> str | None:
    if user.is_administrator:
        return "This account is the administrator. First make another one that, under All accounts."
    if led := [member.project.name for member in memberships(user) if is_only_lead(member)]:
        return (
            f"This account is the only lead of {quoted_list(led)}. "
            "First make someone else a lead under People, or delete the project."
        )
    return None


@transaction.atomic
def delete_account(user: User) -> None:
    members = _lock(user)
    if obstacle := obstacle_to_deleting(user):
        raise Refusal(obstacle)
    DeletedAccount.objects.create(number=user.pk, created_at=user.created_at)
    _delete(user, members)


@transaction.atomic
def delete_again(user: User) -> None:
    """For an account that a backup brought back. Nothing can be asked of its owner, so nothing stops this."""
    _delete(user, _lock(user))
    adopt_leaderless_projects()


def _lock(user: User) -> list[Member]:
    """Locking the account also makes a project that it is about to join wait."""
    members = user.memberships.select_related("project", "user").order_by("project")
    for project_id in members.values_list("project", flat=True):
        lock_project(project_id)
    if not User.objects.select_for_update().filter(pk=user.pk).values("pk"):
        raise Deleted("The account")
    user.refresh_from_db()
    return list(members)


def _delete(user: User, members: list[Member]) -> None:
    for model in Import, Restoration:
        cancel_jobs(model.objects.filter(user=user).values("job"))
    for member in members:
        if not member.removed_at and not is_only_lead(member):
            remove_member(member)
        record(member.project_id, Verb.DELETED, f"the account of {member}")
        CrowdWorker.objects.filter(member=member).delete()  # A Prolific id names a person.
        erase_name(member)
    Event.objects.filter(project=None, actor=user.username).update(actor=NOBODY)
    user.delete()
