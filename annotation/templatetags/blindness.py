"""`{% load blindness %}`: why a page shows a member less than there is."""

from typing import Any

from django import template
from django.db.models import Exists, OuterRef, Q

from annotation.access import blind_to, could_draw, queues_of
from annotation.models import UNFINISHED, Round
from annotation.pooled import WHY_WITHHELD
from annotation.training.checks import has_key
from projects.models import Member

register = template.Library()


@register.simple_tag
def hidden_documents(round_: Round, member: Member) -> dict[str, Any]:
    """How many of the round's documents the member is blind to, and the rounds in which they wait."""
    hidden = round_.assignments.filter(blind_to(member, among=round_.assignments.all())).values("document")
    if not (count := hidden.distinct().count()):
        return {}
    shared = round_.assignments.filter(document=OuterRef("document"))
    waiting = member.assignments.filter(
        Exists(shared), ~has_key(), status__in=UNFINISHED, round=OuterRef("pk")
    )
    queues = [
        q.round_id
        for q in queues_of(member)
        if could_draw(q, member).filter(Exists(shared), due__gt=0).exists()
    ]
    rounds = Round.objects.filter(Exists(waiting) | Q(pk__in=queues), project=round_.project_id)
    return {"count": count, "rounds": rounds, "in_queue": bool(queues)}


@register.simple_tag
def why_withheld() -> str:
    return WHY_WITHHELD
