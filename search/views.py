from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.pages import ROWS_A_PAGE, number_in
from jobs.queue import workers_alive
from projects.access import access_project
from projects.models import Member
from search.access import access_search
from search.downloads import hits_file
from search.hits import hits, hits_for
from search.lines import ORDERS, lines_of, sorted_by
from search.lists import save_search
from search.marks.filters import filters_for
from search.marks.indexing import Behind
from search.marks.showing import annotated_lines
from search.marks.works import Reader
from search.paging import ANNOTATED_AHEAD, COUNTED_AHEAD, page_of_hits
from search.query import Query, query_in

MOST_SORTED = 5000
DOCUMENTS_FOR_KEYS = 100


def concordance(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_search(request.user, project_id)
    try:
        query, refusal = query_in(request.GET), None
    except Refusal as error:
        query, refusal = Query(), error
    reader = Reader.of(member)
    context: dict[str, Any] = {
        "filters": filters_for(reader, query),
        "member": member,
        "query": query,
        "refusal": refusal,
        "typed": query.words or request.GET.get("q", ""),
        "keys": _meta_keys(member, query),
        "conditions": [*query.meta, ("", "")],
    }
    try:
        if not query.is_empty:
            context |= _found(request, reader, member, query)
    except Behind as behind:
        context |= {"behind": behind, "workers_alive": workers_alive()}
    except Refusal as error:
        context["refusal"] = error
    return render(request, "search/concordance.html", context, status=400 if context["refusal"] else 200)


@require_safe
def download(request: HttpRequest, project_id: int, suffix: str) -> StreamingHttpResponse:
    return hits_file(access_project(request.user, project_id, lead=True), query_in(request.GET), suffix)


@require_POST
def to_round(request: HttpRequest, project_id: int) -> HttpResponse:
    saved = save_search(access_project(request.user, project_id, lead=True), query_in(request.GET))
    return redirect(f"{reverse('new-round', args=[project_id])}?list={saved.pk}")


def _found(request: HttpRequest, reader: Reader, member: Member, query: Query) -> dict[str, Any]:
    number, order = number_in(request, "page", 1), request.GET.get("sort")
    found = hits_for(reader, query, number * ROWS_A_PAGE + COUNTED_AHEAD)
    context: dict[str, Any] = {}
    if order in ORDERS:
        if len(first := list(islice(found, MOST_SORTED + 1))) > MOST_SORTED:
            context["most_sorted"], found = MOST_SORTED, hits(member, query)
        else:
            context["order"] = order
            found = (line.hit for line in sorted_by(order, lines_of(first)))
    ahead = ANNOTATED_AHEAD if query.is_about_annotations else COUNTED_AHEAD
    page = page_of_hits(found, number, ROWS_A_PAGE, ahead)
    if not page.hits and member.is_lead and query == Query(query.words):
        elsewhere = Query(meta=(("", query.words),))
        context["in_metadata"] = elsewhere if any(hits(member, elsewhere)) else None
    lines = list(annotated_lines(reader, query, page.hits))
    reader.index.job_if_far_behind()  # The next search may need all of the index.
    return context | {"page": page, "lines": lines, "is_annotated": any(line.said for line in lines)}


def _meta_keys(member: Member, query: Query) -> list[str]:
    """Those of the first and the last documents. Any other key is reached by searching all of them."""
    if not member.is_lead:
        return []
    metas = member.project.documents.values_list("meta", flat=True)
    some = [*metas.order_by("pk")[:DOCUMENTS_FOR_KEYS], *metas.order_by("-pk")[:DOCUMENTS_FOR_KEYS]]
    keys = {key for meta in some for key in meta} | {key for key, _ in query.meta}
    return sorted(keys - {""}, key=str.casefold)
