"""`{% load trying %}`: whether to offer a language model, and the way from a run to the tries that use it."""

from django import template
from django.db.models import QuerySet

from predictions.language.permission import endpoints_for
from predictions.models import Run
from predictions.trying.models import DraftTry
from projects.models import Member

register = template.Library()


@register.filter
def may_ask_a_model(member: Member | None) -> bool:
    return bool(member and member.is_lead and endpoints_for(member.project_id).exists())


@register.filter
def tries_of(run: Run) -> QuerySet[DraftTry]:
    return DraftTry.objects.filter(**{"after" if run.draft else "before": run})


@register.filter
def signed(number: float) -> str:
    return f"{round(number):+,}".replace("-", "−") if round(number) else "0"


@register.filter
def signed_end(number: float) -> str:
    """An end of an interval has a decimal, since its side of 0 matters."""
    return f"{number:+,.1f}".replace("-", "−")
