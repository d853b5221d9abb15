from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.access import access_round
from annotation.editor.operations import LONGEST_VALUE
from common.pages import number_in
from curation import gold
from curation.adjudication import (
    access_gold,
    described,
    search_for_open,
)


@never_cache
def page(request: HttpRequest, round_id: int, document_id: int) -> HttpResponse:
    round_, member = access_gold(request.user, round_id, document_id)
    found = gold.document_gold(round_, document_id)
    setup = {
        "text": found.document.text,
        "scheme": round_.version.scheme.model_dump(),
        "gold": described(found).model_dump(),
        "at": number_in(request, "at", None),
        "longestValue": LONGEST_VALUE,
        "urls": {
            "decisions": reverse("api-decisions", args=[round_id, document_id]),
            "example": reverse("make-example", args=[round_id, 0]),
            "next": reverse("next-open", args=[round_id], query={"after": document_id}),
        },
    }
    context = {"member": member, "round": round_, "document": found.document, "setup": setup}
    return render(request, "curation/adjudication.html", context)


@never_cache
def next_open(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    after = number_in(request, "after", 0)
    document_id, searched_to = search_for_open(round_, member, after)
    if document_id:
        return redirect("adjudicate", round_id, document_id)
    if searched_to:
        return redirect(reverse("next-open", args=[round_id], query={"after": searched_to}))
    messages.success(request, f"No {'later ' if after else ''}document has a disagreement left to decide.")
    return redirect("gold", round_id)
