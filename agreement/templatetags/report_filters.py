from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode

from annotation.models import Round

register = template.Library()


@register.filter
def cases_url(round_: Round, filters: Mapping[str, Any]) -> str:
    return reverse("cases", args=[round_.pk]) + (f"?{urlencode(filters, doseq=True)}" if filters else "")


@register.filter
def beside(first: Iterable[Any], second: Iterable[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=True))


@register.filter
def shift(value: float | None) -> str:
    """Signed, and to three decimals, since one annotator of a crowd changes little."""
    return "–" if value is None else f"{value:+z.3f}".replace("-", "−")
