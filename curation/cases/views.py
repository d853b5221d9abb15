"""The pages that show cases. What their forms do is in `posts`."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.access import blind_documents
from common.pages import page_of
from curation.cases import queries
from curation.cases.access import access_cases, visible_threads
from curation.cases.filters import CaseFilterForm
from curation.models import Cause

CASES_A_PAGE = 20
NAMING = ("annotator", "dissenter")


def case_list(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_cases(request.user, round_id)
    if _hides_names(request) and any(value for key in NAMING for value in request.GET.getlist(key)):
        messages.info(
            request, "A filter by annotator would give names away, so it is off while they are hidden."
        )
        kept = {key: values for key, values in request.GET.lists() if key not in NAMING}
        return redirect(reverse("cases", args=[round_id], query=kept))
    names = {} if _hides_names(request) else queries.member_names(round_)
    report = queries.browsed_report(round_)
    cases = queries.visible_cases(report, member)
    form = CaseFilterForm(round_, names, request.GET)
    ids = form.filtered(cases).values_list("pk", flat=True)
    # Without the index, one pass gives both the count and the page.
    page = page_of(request, ids if form.is_indexed else list(ids), CASES_A_PAGE)
    document = form.cleaned_data.get("document")
    context = {
        "member": member,
        "round": round_,
        "report": report,
        "form": form,
        "page": page,
        "names": names,
        "causes": Cause.choices,
        "cards": queries.cards_of(round_, queries.cases_by_id(list(page)), names),
        "detached": queries.detached_threads(round_, member, cases, document) if document else [],
        # The template calls it, if there are no cases to show.
        "is_partly_blind": round_.assignments.filter(document__in=blind_documents(member)).exists,
    }
    return render(request, "curation/cases.html", context)


def thread_page(request: HttpRequest, round_id: int, thread_id: int) -> HttpResponse:
    """One discussion, at an address that outlasts reports."""
    round_, member = access_cases(request.user, round_id)
    thread = get_object_or_404(visible_threads(member), round=round_, pk=thread_id)
    names = {} if _hides_names(request) else queries.member_names(round_)
    cases = queries.cases_of_thread(thread, queries.visible_cases(queries.browsed_report(round_), member))
    context = {
        "member": member,
        "round": round_,
        "thread": thread,
        "names": names,
        "causes": Cause.choices,
        "cards": queries.cards_of(round_, cases, names),
    }
    return render(request, "curation/thread.html", context)


def _hides_names(request: HttpRequest) -> bool:
    return request.GET.get("names") == "hidden"
