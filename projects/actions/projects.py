"""Creating, describing, finding and locking a project."""

import re

from django.db import connection, transaction

from common.errors import Conflict, Deleted, Refusal
from common.text import is_storable, quoted_list, unused_name
from projects.access import memberships
from projects.log import record
from projects.models import NAME_LENGTH, Member, Project, Role, User, Verb
from projects.thresholds import CUSTOMARY, check_threshold


@transaction.atomic
def create_project(
    name: str,
    lead: User | None,
    *,
    description: str = "",
    simulated: bool = False,
    threshold: float = CUSTOMARY,
    allows_precedent: bool = False,
) -> Project:
    """Without a lead, as from the command line, the administrator leads it, now or once there is one."""
    _claim_name(name, lead)
    check_threshold(threshold)
    project = Project.objects.create(
        name=name,
        description=description,
        is_simulated=simulated,
        threshold=threshold,
        allows_precedent=allows_precedent,
    )
    if lead:
        add_member(project, lead, Role.LEAD)
    else:
        adopt_leaderless_projects()
    return project


@transaction.atomic
def describe_project(
    project: Project,
    lead: User | None,
    *,
    name: str,
    description: str,
    threshold: float | None = None,
    allows_precedent: bool | None = None,
) -> None:
    """A setting that is not given stays as it is."""
    if name != project.name:
        _claim_name(name, lead)
    lock_project(project.pk)
    Project.objects.filter(pk=project.pk).update(name=name, description=description)
    if threshold is not None:
        _change_threshold(project.pk, threshold)
    if allows_precedent is not None:
        otherwise = Project.objects.filter(pk=project.pk, allows_precedent=not allows_precedent)
        if otherwise.update(allows_precedent=allows_precedent):
            now = "can" if allows_precedent else "cannot"
            record(project.pk, Verb.CHANGED, f"the settings, so that annotators {now} search gold")
    project.refresh_from_db()


def _change_threshold(project_id: int, threshold: float) -> None:
    """It is logged, because a reviewer may ask whether the bar was moved after the figures were in."""
    check_threshold(threshold)
    project = Project.objects.filter(pk=project_id)
    if (earlier := project.values_list("threshold", flat=True).get()) != threshold:
        project.update(threshold=threshold)
        record(project_id, Verb.CHANGED, f"the threshold for agreement from {earlier} to {threshold}")


def taken_names(user: User | None) -> set[str]:
    """The names of the user's own projects. The command line, which has no user, knows every project."""
    projects = Project.objects.filter(members__in=memberships(user)) if user else Project.objects
    return set(projects.values_list("name", flat=True))


def _claim_name(name: str, user: User | None) -> None:
    if not name.strip() or len(name) > NAME_LENGTH or not is_storable(name):
        raise Refusal(f"A project needs a name of 1 to {NAME_LENGTH} characters.")
    if connection.vendor == "postgresql":  # Two who ask for one name at once take turns.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"{user and user.pk} {name}"])
    if name in taken_names(user):
        raise Conflict(f"There is already a project called “{name}”. Choose another name.")


def add_member(project: Project, user: User, role: str) -> Member:
    name = unused_name(str(user), set(project.members.values_list("name", flat=True)))
    return Member.objects.create(project=project, user=user, name=name, role=role)


def adopt_leaderless_projects() -> None:
    administrator = User.objects.filter(is_administrator=True).order_by("id").first()
    if administrator is None:
        return
    led = Member.objects.filter(role=Role.LEAD, user__isnull=False, removed_at=None).values("project")
    for project in Project.objects.exclude(pk__in=led):
        seats = project.members.filter(role=Role.LEAD, user=None, removed_at=None)
        if own := project.members.filter(user=administrator).first():
            own.role, own.removed_at = Role.LEAD, None
            own.save(update_fields=["role", "removed_at"])
        # The demo keeps a lead's seat free, with documents to try the editor on.
        elif seat := (seats if project.is_simulated else seats.filter(name=administrator.username)).first():
            others = project.members.exclude(pk=seat.pk).values_list("name", flat=True)
            seat.user, seat.name = administrator, unused_name(administrator.username, set(others))
            seat.save()
        else:
            add_member(project, administrator, Role.LEAD)


def lock_project(project_id: int) -> None:
    """Take the project's lock until the transaction ends. It comes first: see `annotation/locks.py`."""
    if not Project.objects.select_for_update(no_key=True).filter(pk=project_id).values("pk"):
        raise Deleted("The project")


def lock_project_as_lead(lead: Member) -> None:
    """For making a link, which must not outlast a demotion that happens at the same moment."""
    lock_project(lead.project_id)
    if not Member.objects.filter(pk=lead.pk, role=Role.LEAD, removed_at=None).exists():
        raise Refusal("You are no longer a lead of this project.")


def project_called(name: str) -> Project | None:
    """For the command line. Where several projects share a name, "#12" names the one with that id."""
    found = list(Project.objects.filter(name=name).order_by("pk"))
    if len(found) > 1:
        leads = Member.objects.filter(role=Role.LEAD, removed_at=None).order_by("pk")
        choices = [
            f"'#{project.pk}', led by {quoted_list(lead.name for lead in leads.filter(project=project))}"
            for project in found
        ]
        raise Refusal(f"{len(found)} projects are called “{name}”. Give one of these as its name:", choices)
    if not found and re.fullmatch("#[0-9]{1,18}", name):
        return Project.objects.filter(pk=name[1:]).first()
    return found[0] if found else None


def find_project(name: str) -> Project:
    project = project_called(name)
    if project is None:
        names = ", ".join(f"“{other}”" for other in Project.objects.order_by("name")) or "none yet"
        raise Refusal(f"There is no project called “{name}”. The projects are: {names}.")
    return project
