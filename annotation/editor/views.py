from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.access import access_own_assignment, access_round
from annotation.editor import queries
from annotation.editor.operations import LONGEST_VALUE


@require_safe
@never_cache  # The Back button must not bring up the work as it was.
def editor(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment, member = access_own_assignment(request.user, assignment_id)
    round_ = assignment.round
    setup = {
        "text": assignment.document.text,
        "scheme": round_.version.scheme.model_dump(),
        "state": queries.state_of(assignment).model_dump(),
        "longestValue": LONGEST_VALUE,
        # The time tells apart installations that were served at the same address.
        "outbox": f"{assignment.pk}@{round_.created_at.timestamp():.0f}",
        "urls": {
            "state": reverse("api-assignment", args=[assignment.pk]),
            "changes": reverse("api-assignment-changes", args=[assignment.pk]),
            "next": reverse("next-assignment", args=[round_.pk]),
        },
    }
    context = {
        "member": member,
        "round": round_,
        "document": assignment.document,
        "progress": queries.own_progress(round_, member),
        "previous": queries.previous_assignment(assignment),
        "setup": setup,
    }
    return render(request, "editor/editor.html", context)


@require_safe
@never_cache
def next_assignment(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id)
    assignment = queries.next_assignment(round_, member)
    if assignment is None:
        messages.success(request, "You have no documents left to annotate in this round.")
    return redirect(assignment or round_)
