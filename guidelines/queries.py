from django.db.models import QuerySet

from guidelines.models import GuidelineVersion
from projects.models import Project


def published_versions(project: Project) -> QuerySet[GuidelineVersion]:
    return project.versions.exclude(published_at=None)


def latest_version(project: Project) -> GuidelineVersion | None:
    return published_versions(project).last()
