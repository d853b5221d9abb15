"""`{% load suggesting %}`: the rounds in which a run could make suggestions."""

from django import template
from django.db.models import Exists, OuterRef

from annotation.models import UNFINISHED, Assignment, Round
from annotation.queue.models import QueuedDocument
from predictions.models import Run

register = template.Library()


@register.filter
def rounds_to_assist(run: Run) -> list[Round]:
    """Those with work still to do. One part stands for its whole set."""
    unfinished = Assignment.objects.filter(round=OuterRef("pk"), status__in=UNFINISHED)
    undrawn = QueuedDocument.objects.filter(round=OuterRef("pk"), free__gt=0)
    rounds = Round.objects.filter(Exists(unfinished) | Exists(undrawn), project=run.project_id)
    return list({own.part_of or own: own for own in rounds.select_related("part_of", "assistance")}.values())
