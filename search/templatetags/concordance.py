"""`{% load concordance %}`: a line's annotations. A page can have thousands, too many for a template."""

from collections.abc import Iterator
from html import escape

from django import template
from django.template.defaultfilters import truncatechars
from django.utils.safestring import SafeString, mark_safe

from search.lines import Line
from search.marks.showing import Said

register = template.Library()


@register.simple_tag
def annotations_of(line: Line, with_names: bool, rounds: list[tuple[str, str]]) -> SafeString:
    """Their rounds are named if there are several `rounds`."""
    items = (" ".join(_parts(said, line, with_names, len(rounds) > 1)) for said in line.said)
    return mark_safe("".join(f"<li>{item}</li>\n" for item in items))


def _parts(said: Said, line: Line, with_names: bool, with_round: bool) -> Iterator[str]:
    if said.category:
        yield f'<span class="chip color-{escape(said.color)}"><bdi>{escape(said.category)}</bdi></span>'
        if (said.start, said.end) != (line.hit.start, line.hit.end):
            yield f'<q dir="auto">{_cut(said.text or "", 40)}</q>'
        if said.shown:
            yield f"<bdi>{_cut(said.shown, 60)}</bdi>"
    else:
        yield f"<bdi>{_cut(said.what, 80)}</bdi>" if said.question else f"<i>{escape(said.what)}</i>"
    if with_names:
        gold = f"<b>gold</b>{', ' * bool(said.annotators)}" if said.is_gold else ""
        round_ = f" · <bdi>{escape(str(said.round))}</bdi>" if with_round else ""
        yield f'<span class="muted">– {gold}<bdi>{escape(", ".join(said.annotators))}</bdi>{round_}</span>'
    if said.outdated:
        yield f'<span class="outdated">Outdated: {escape(said.outdated)}</span>'


def _cut(text: str, most: int) -> str:
    return escape(text if len(text) <= most else truncatechars(text, most))
