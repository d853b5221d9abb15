"""The only way from a request to a project. Other apps' access functions start from these."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from common.prepared import Prepared
from projects.models import ClassLink, Member, User

Visitor = User | AnonymousUser


def memberships(user: Visitor) -> QuerySet[Member]:
    return _of_user(user.pk) if isinstance(user, User) else Member.objects.none()


def _of_user(user_id: int) -> QuerySet[Member]:
    return Member.objects.filter(user=user_id, removed_at=None).select_related("project")


@Prepared
def _membership(user_id: int, project_id: int) -> QuerySet[Member]:
    return _of_user(user_id).filter(project=project_id)


def access_project(user: Visitor, project_id: int, *, lead: bool = False) -> Member:
    """The user's membership. To an outsider the project does not exist."""
    member = _membership.first(user.pk, project_id) if isinstance(user, User) else None
    if member is None:
        raise Http404("There is no such project, or you are not a member of it.")
    if lead and not member.is_lead:
        raise PermissionDenied("Only a lead of this project can do that.")
    return member


def access_class_link(code: str) -> ClassLink | None:
    """Anyone who has the code may see the link. It can be typed in any case, with or without hyphens."""
    return ClassLink.objects.select_related("project").filter(code=code.lower().replace("-", "")).first()


def require_administrator(user: Visitor) -> None:
    if not (isinstance(user, User) and user.is_administrator):
        raise PermissionDenied("Only the administrator of this installation can do that.")
