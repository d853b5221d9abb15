"""`{% load reruns %}`: where a page offers to do a round again."""

from django import template
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Round, Status
from annotation.queue.models import QueuedDocument
from annotation.training.checks import has_key
from guidelines.ancestry import path
from guidelines.models import GuidelineVersion
from projects.models import Project

register = template.Library()


@register.filter
def awaits_rerun(round_: Round, version: GuidelineVersion | None) -> bool:
    """Whether it has submitted work on a document that no round has taken up under this later version."""
    if not version or round_.part_of_id or not _is_later(version, round_.version):
        return False
    return _not_taken_up(version).filter(round=round_).exists()


def _not_taken_up(version: GuidelineVersion) -> QuerySet[Assignment]:
    # Given a join to the rounds, PostgreSQL may read every queue.
    rounds = list(Round.with_training.filter(version=version).values_list("pk", flat=True))
    again = Assignment.objects.filter(~has_key(), round__in=rounds, document=OuterRef("document"))
    queued = QueuedDocument.objects.filter(round__in=rounds, document=OuterRef("document"), due__gt=0)
    return Assignment.objects.filter(~Exists(again), ~Exists(queued), status=Status.SUBMITTED)


def _is_later(version: GuidelineVersion, other: GuidelineVersion) -> bool:
    if version.guideline_id == other.guideline_id:
        return version.number > other.number
    return not path(other, version).goes_back


@register.simple_tag
def round_to_rerun(version: GuidelineVersion) -> Round | None:
    """The newest round that awaits a rerun under this version."""
    awaiting = Exists(_not_taken_up(version).filter(round=OuterRef("pk")))
    rounds = version.project.rounds.exclude(version=version).filter(awaiting, part_of=None)
    newest_first = rounds.select_related("version").reverse()
    return next((round_ for round_ in newest_first if _is_later(version, round_.version)), None)


@register.filter
def has_rival_versions(project: Project) -> bool:
    return project.versions.exclude(published_at=None).count() > 1
