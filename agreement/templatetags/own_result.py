"""Lets a round's page, which belongs to a lower layer, show an annotator their result."""

from contextlib import suppress
from typing import Any

from django import template

from agreement.pooled.own import OwnResult, own_result
from agreement.pooled.readings import MOST_COLUMNS
from annotation.models import Round
from annotation.pooled import Withheld
from jobs.queue import workers_alive
from projects.models import Member

register = template.Library()
MOST_PARTNERS = 12


@register.inclusion_tag("agreement/pooled/_own_result.html")
def show_own_result(round_: Round, member: Member) -> dict[str, Any]:
    with suppress(Withheld):
        found = own_result(round_, member)
        context = {"round": round_, "member": member, "found": found, "job": found.job}
        partners = found.partners[:MOST_PARTNERS]
        shown: dict[str, Any] = {"tasks": found.tasks, "partners": partners}
        if len(found.tasks) > MOST_COLUMNS:
            pairs = [
                (f"You and {own.member}", own.figures) for own in partners if own.figures != found.figures
            ]
            shown |= {"tasks": [], "columns": [("Together", found.figures), *pairs]}
        elif earlier := _on_the_text_before(round_, member):
            shown |= {"earlier_round": earlier[0], "earlier_figures": earlier[1].figures}
        return context | shown | {"workers_alive": workers_alive()}
    return {}


def _on_the_text_before(round_: Round, member: Member) -> tuple[Round, OwnResult] | None:
    """The same group's part and result, if the member was in it and may see them."""
    if not round_.group_id or not round_.part_of or not round_.part_of.follows_id:
        return None
    parts = Round.objects.filter(part_of=round_.part_of.follows_id, group=round_.group_id)
    part = parts.filter(assignments__annotator=member).first()
    if part and part.in_discussion:
        with suppress(Withheld):
            return part, own_result(part, member)
    return None
