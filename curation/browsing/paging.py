"""Counts the cases that the filters let through and finds a page of them, without sorting them all."""

from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import Count, F, Max, Min, QuerySet

from annotation.access import blind_to
from common.pages import InDocumentOrder
from curation.browsing.filters import CaseFilterForm
from curation.models import ListedCase
from projects.models import Member

MOST_SORTED = 50_000

Ids = QuerySet[ListedCase, int]


class WorstFirst:
    """For filters that have to read the rows. A page follows the index on disorder from its nearer end."""

    def __init__(self, as_stored: Ids, by_disorder: Ids) -> None:
        self._as_stored, self._by_disorder = as_stored, by_disorder

    @cached_property
    def _found(self) -> dict[str, Any]:
        """The count, and the bounds within which the index has to be followed."""
        bounds = {"disorder__gte": Min("disorder"), "disorder__lte": Max("disorder")}
        if connection.vendor == "postgresql":  # It would read the rows on documents that are hidden.
            bounds |= {"document__gte": Min("document"), "document__lte": Max("document")}
        return self._as_stored.aggregate(count=Count("*"), **bounds)

    def count(self) -> int:
        return int(self._found["count"])

    def __getitem__(self, page: slice) -> list[int]:
        if page.start >= page.stop:
            return []
        count = (bounds := dict(self._found)).pop("count")
        to_pass = min(page.stop, count - page.start)
        # The index leads to the rows out of order, which takes about four times as long for each.
        if count <= MOST_SORTED and 4 * to_pass > count:
            rows = self._as_stored
        else:
            rows = self._by_disorder.filter(**bounds)
        if to_pass == page.stop:
            return list(rows[page])
        return list(rows.reverse()[count - page.stop : to_pass])[::-1]


def case_ids(form: CaseFilterForm, member: Member) -> Ids | list[int] | InDocumentOrder | WorstFirst:
    """For a paginator: those of `form.filtered` that the member may see."""
    if not form.is_valid():
        return []
    cases = form.round.cases.all()
    is_blind = blind_to(member, among=cases)

    def ids(rows: QuerySet[ListedCase], *, by_document: bool = False) -> Ids:
        return form.filtered(rows, by_document=by_document).exclude(is_blind).values_list("pk", flat=True)

    if form.names_documents:
        return list(ids(cases))
    if form.is_indexed:
        counted = ids(cases)
    elif _is_better_scanned(cases):
        counted = ids(ListedCase.objects.alias(unindexed=F("round") + 0).filter(unindexed=form.round.pk))
    else:
        counted = ids(cases, by_document=True)
    if form.cleaned_data["order"]:
        return InDocumentOrder(counted, ids(cases, by_document=True))
    return counted if form.is_indexed else WorstFirst(counted, ids(cases))


def _is_better_scanned(cases: QuerySet[ListedCase]) -> bool:
    """SQLite takes the round's index even to most of the table, which is three times as slow as a scan."""
    if connection.vendor != "sqlite":
        return False
    most_rows = ListedCase.objects.aggregate(last=Max("pk"))["last"] or 0
    return cases[most_rows // 4 :].exists()
