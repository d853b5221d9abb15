from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest

from common.snapshots import short_snapshot

ROWS_A_PAGE = 50
FEW_TO_SKIP = 500  # rows
IDS_A_STRETCH = 512  # of documents
Default = TypeVar("Default")


class FromTheNearerEnd(Paginator):
    """Passes at most half of a query's rows to reach a page, and reads only the ids of those.

    The count says where a page lies from the far end, so use it within `turning`.
    """

    def __init__(self, rows: Any, size: int) -> None:
        super().__init__(_without_ties(rows) if isinstance(rows, QuerySet) else rows, size)

    def page(self, number: int | str) -> Page:
        rows, number = self.object_list, self.validate_number(number)
        start = (number - 1) * self.per_page
        if start <= FEW_TO_SKIP or not isinstance(rows, QuerySet):
            return super().page(number)
        end, has_objects = min(start + self.per_page, self.count), not rows.query.values_select
        # An annotation can turn out to be a constant, which PostgreSQL orders by only if it is selected.
        sorting = [name for name in _ordered_by(rows) if name in rows.query.annotation_select]
        keys = rows.values_list("pk", *sorting) if has_objects else rows
        if self.count - end < start:
            found = list(keys.reverse()[self.count - end : self.count - start])[::-1]
        else:
            found = list(keys[start:end])
        if has_objects:
            found = list(rows.filter(pk__in=[key[0] for key in found]))
        return Page(found, number, self)


class InDocumentOrder:
    """Counts by stretches of documents, so that a page sorts only the stretches in which it lies.

    Both queries have the same rows. `by_document` is ordered, and has an index on the documents at hand.
    """

    def __init__(self, counted: QuerySet[Any, Any], by_document: QuerySet[Any, Any]) -> None:
        self._counted, self._by_document = counted, by_document

    @cached_property
    def _stretches(self) -> tuple[list[int], list[int]]:
        """Their numbers, and how many cases come before each one and before the end."""
        rows = self._counted.order_by().annotate(stretch=F("document") / IDS_A_STRETCH)
        sizes = sorted(rows.values_list("stretch").annotate(Count("document")))
        return [number for number, _ in sizes], [0, *accumulate(size for _, size in sizes)]

    def count(self) -> int:
        return self._stretches[1][-1]

    def __getitem__(self, page: slice) -> list[Any]:
        if page.start >= page.stop:
            return []
        numbers, before = self._stretches
        first, last = bisect_right(before, page.start) - 1, bisect_left(before, page.stop) - 1
        ids = numbers[first] * IDS_A_STRETCH, (numbers[last] + 1) * IDS_A_STRETCH - 1
        rows = self._by_document.filter(document__gte=ids[0], document__lte=ids[1])
        return list(rows[page.start - before[first] : page.stop - before[first]])


def _ordered_by(rows: QuerySet[Any, Any]) -> list[str]:
    order = rows.query.order_by or rows.model._meta.ordering
    return [own.lstrip("-") for own in order if isinstance(own, str)]


def _without_ties(rows: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
    """Adds the id to the order, since tied rows could be on two pages or on none.

    The id would undo a `distinct`, so whoever pages distinct values must order by all of them.
    """
    order = rows.query.order_by or rows.model._meta.ordering
    names = {name.removesuffix("_id") for name in _ordered_by(rows)}
    keys = [("pk",), ("id",), *(own.fields for own in rows.model._meta.total_unique_constraints)]
    is_strict = rows.query.distinct or any(map(names.issuperset, keys))
    return rows if is_strict else rows.order_by(*order, "pk")


@contextmanager
def turning(page: str | None) -> Iterator[None]:
    """A row that arrives between the count and a later page must not shift that page."""
    if page in (None, "1"):
        yield
    else:
        with short_snapshot():
            yield


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_A_PAGE) -> Page:
    """The page that `?page=` asks for; templates/parts/pager.html draws its links."""
    with turning(number := request.GET.get("page")):
        return FromTheNearerEnd(rows, size).get_page(number)


def number_in(request: HttpRequest, name: str, default: Default) -> int | Default:
    """A whole number from the address, small enough for a database."""
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else default
