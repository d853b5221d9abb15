from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.access import access_round
from annotation.editor.operations import LONGEST_VALUE
from annotation.metadata import shown_meta
from annotation.units import gaps_of
from common.garbage import collecting_rarely
from common.pages import number_in
from curation import gold
from curation.adjudication import access_gold, search_for_open
from curation.adjudication_rows import for_page
from guidelines.wording import for_controls


def _names(request: HttpRequest) -> dict[str, str]:
    return {"names": "hidden"} if request.GET.get("names") == "hidden" else {}


@never_cache
@collecting_rarely()
def page(request: HttpRequest, round_id: int, document_id: int) -> HttpResponse:
    round_, member = access_gold(request.user, round_id, document_id)
    found = gold.document_gold(round_, document_id)
    names, back = _names(request), request.GET.get("back", "")
    # Only this round's list of cases is a place to go back to.
    back = back if back.startswith(reverse("cases", args=[round_id])) else ""
    task = round_.version.scheme.boundary_task
    setup = {
        "text": found.document.text,
        "layout": found.document.layout,
        "gaps": gaps_of(found.document.text, task.unit) if task else [],
        "scheme": for_controls(round_.version.scheme),
        "gold": for_page(found, hide_names=bool(names)),
        "at": number_in(request, "at", None),
        "case": request.GET.get("case"),
        "question": request.GET.get("question"),
        "longestValue": LONGEST_VALUE,
        "urls": {
            "gold": reverse("api-document-gold", args=[round_id, document_id], query=names),
            "decisions": reverse("api-decisions", args=[round_id, document_id]),
            "example": reverse("make-example", args=[round_id, 0]),
            "next": back or reverse("next-open", args=[round_id], query={"after": document_id, **names}),
        },
    }
    context = {
        "member": member,
        "round": round_,
        "document": found.document,
        "shown_meta": shown_meta(found.document.meta, round_.version.scheme),
        "setup": setup,
        "back": back,
        "hides_names": bool(names),
    }
    return render(request, "curation/adjudication.html", context)


@never_cache
def next_open(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    after = number_in(request, "after", 0)
    document_id, searched_to = search_for_open(round_, member, after)
    if document_id:
        return redirect(reverse("adjudicate", args=[round_id, document_id], query=_names(request)))
    if searched_to:
        return redirect(
            reverse("next-open", args=[round_id], query={"after": searched_to, **_names(request)})
        )
    messages.success(
        request, f"No {'later ' if after else ''}document that you can see has a disagreement left."
    )
    return redirect("gold", round_id)
