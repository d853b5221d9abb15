"""The pages that show cases. What their forms do is in `posts`."""

from functools import cache

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.access import blind_to
from annotation.models import Round
from common.pages import page_of
from curation.browsing import cards
from curation.browsing.access import access_cases, visible_threads
from curation.browsing.filters import STRUCTURE_KINDS, CaseFilterForm, disagreements_by_question
from curation.browsing.listing import current_list
from curation.browsing.paging import case_ids
from curation.models import Cause, ListedCase
from jobs.queue import workers_alive

CASES_A_PAGE = 20
NAMING = ("annotator", "between", "dissenter")
JUST_DECIDED = "just decided"  # the session's key for the last case that was decided on the list


def case_list(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_cases(request.user, round_id)
    if _hides_names(request) and any(value for key in NAMING for value in request.GET.getlist(key)):
        messages.info(
            request, "A filter by annotator would give names away, so it is off while they are hidden."
        )
        others = {key: values for key, values in request.GET.lists() if key not in NAMING}
        return redirect(reverse("cases", args=[round_id], query=others))
    names = {} if _hides_names(request) else cards.member_names(round_)
    listing, cases = current_list(round_), cards.visible_cases(round_, member)
    form = CaseFilterForm(round_, names, request.GET)
    page = page_of(request, case_ids(form, member), CASES_A_PAGE)
    document = form.cleaned_data.get("document")
    kept = _just_decided(request, round_, cases, list(page))
    every = round_.cases.all()
    context = {
        "member": member,
        "round": round_,
        "listing": listing,
        "workers_alive": listing.is_behind and workers_alive(),
        "form": form,
        "structure": form.structure,  # In a template, `form.structure` would be the field.
        "page": page,
        "names": names,
        "causes": Cause.choices,
        "counts": disagreements_by_question(every.exclude(blind_to(member, among=every)))
        if len(round_.version.scheme.questions) > 1 or form.structures
        else None,
        "cards": cards.cards_of(round_, cards.listed(round_, [*kept, *page]), names),
        "detached": cards.detached_threads(round_, member, document) if document else [],
        # The template calls these, if there are no cases to show.
        "is_partly_blind": cache(round_.assignments.filter(blind_to(member)).exists),
        "has_cases": cache(
            cases.filter(kind=form.of_kind, question=form.asked.id if form.asked else "").exists
        ),
    }
    return render(request, "curation/cases.html", context)


def _just_decided(
    request: HttpRequest, round_: Round, cases: QuerySet[ListedCase], shown: list[int]
) -> list[int]:
    """A case that its decision took out of the filter shows once more, so that it can be made an example."""
    match request.session.pop(JUST_DECIDED, None):
        case [round_.pk, document_id, key]:
            return list(
                cases.filter(document=document_id, key=key).exclude(pk__in=shown).values_list("pk", flat=True)
            )
    return []


def thread_page(request: HttpRequest, round_id: int, thread_id: int) -> HttpResponse:
    """One discussion, at an address that outlasts its case."""
    round_, member = access_cases(request.user, round_id)
    thread = get_object_or_404(visible_threads(member), round=round_, pk=thread_id)
    names = {} if _hides_names(request) else cards.member_names(round_)
    context = {
        "member": member,
        "round": round_,
        "thread": thread,
        "structure": thread.kind if thread.kind in STRUCTURE_KINDS else None,
        "names": names,
        "causes": Cause.choices,
        "cards": cards.cards_of(round_, cards.discussed_in(thread), names),
    }
    return render(request, "curation/thread.html", context)


def _hides_names(request: HttpRequest) -> bool:
    return request.GET.get("names") == "hidden"
