from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

ROWS_A_PAGE = 50
Default = TypeVar("Default")


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_A_PAGE) -> Page:
    """The page that `?page=` asks for; templates/parts/pager.html draws its links."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def number_in(request: HttpRequest, name: str, default: Default) -> int | Default:
    """A whole number from the address, small enough for a database."""
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else default
