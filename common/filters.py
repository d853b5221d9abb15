"""Template filters and tags that every page has."""

import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# HTML in a guideline is shown as typed, so "<person>" can be written about.
_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@register.filter
def markdown(source: str) -> SafeString:
    return mark_safe(nh3.clean(_markdown.render(source)))


def without_markup(source: str) -> str:
    """Markdown's words as text. What begins a line stays as typed, since "1." or ">" may be meant."""
    lines = []
    for line in filter(str.strip, source.splitlines()):
        tokens = _markdown.parseInline(line)[0].children or []
        lines.append("".join(token.content for token in tokens))
    return "\n".join(lines)


@register.simple_tag
@cache
def preload_modules(*folders: str) -> SafeString:
    """Links that fetch these folders' modules at once, where imports would fetch them level by level."""
    root = Path(settings.STATICFILES_DIRS[0])
    paths = [
        path.relative_to(root).as_posix()
        for folder in folders
        for path in sorted(root.glob(f"{folder}/*.js"))
    ]
    return format_html_join("", '<link rel="modulepreload" href="{}">', ((static(path),) for path in paths))


@register.simple_tag
def form_key() -> SafeString:
    """A hidden field that names this copy of a form, for storing its text once and for `data-keep`."""
    return format_html('<input type="hidden" name="form_key" value="{}">', secrets.token_hex(16))


@register.filter
def figure(value: float | None) -> str:
    """A measure to two decimals, with a true minus sign and no negative zero."""
    return "–" if value is None or value == "" else f"{value:z.2f}".replace("-", "−")


def shown_difference(before: float, after: float) -> float:
    """The difference between two figures as they are shown, so that the reader's own subtraction gives it."""
    return round(after, 2) - round(before, 2)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None or share == "" else f"{share:.0%}"


@register.filter
def fine_percent(share: float | None) -> str:
    """With one decimal. Only the whole is shown as 100%."""
    return "–" if share is None or share == "" else f"{min(share, 0.999) if share < 1 else share:.1%}"


@register.filter
def duration(seconds: float | None) -> str:
    """Such as "8 s", "2 min 5 s" or "3 h 20 min"."""
    if seconds is None or seconds == "":
        return "–"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


@register.filter
def counted(number: int, noun: str) -> str:
    """`3|counted:"span"` is "3 spans"; `"category,categories"` names an irregular plural."""
    singular, _, plural = noun.partition(",")
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def pairs(mapping: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """In place of `.items`, which a user's key called "items" would shadow."""
    return list(mapping.items())
