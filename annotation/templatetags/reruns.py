"""`{% load reruns %}`: where a page offers to do a round again."""

from django import template
from django.db.models import Exists, OuterRef

from annotation.models import Assignment, Round, Status
from guidelines.models import GuidelineVersion

register = template.Library()


@register.filter
def awaits_rerun(round_: Round, version: GuidelineVersion | None) -> bool:
    """Whether it has submitted work on a document that no round has taken up under this later version."""
    if not version or version.number <= round_.version.number:
        return False
    again = Assignment.objects.filter(round__version=version, document=OuterRef("document"))
    return round_.assignments.filter(~Exists(again), status=Status.SUBMITTED).exists()


@register.simple_tag
def round_to_rerun(version: GuidelineVersion) -> Round | None:
    """The newest round that awaits a rerun under this version."""
    rounds = version.project.rounds.select_related("version").reverse()
    return next((round_ for round_ in rounds if awaits_rerun(round_, version)), None)
