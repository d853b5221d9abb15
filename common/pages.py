from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

ROWS_A_PAGE = 50


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_A_PAGE) -> Page:
    """The page that `?page=` asks for; templates/parts/pager.html draws its links."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
