"""`{% load suggesting %}`: the rounds in which a run could make suggestions."""

from django import template

from annotation.models import Round
from annotation.queries import rounds_with_work_left
from predictions.models import Run

register = template.Library()


@register.filter
def rounds_to_assist(run: Run) -> list[Round]:
    """Those with work still to do. One part stands for its whole set."""
    rounds = rounds_with_work_left(Round.objects.filter(project=run.project_id))
    return list({own.part_of or own: own for own in rounds.select_related("part_of", "assistance")}.values())
