from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import access_round
from annotation.editor.operations import LONGEST_VALUE
from annotation.models import Round
from common.api import parsed
from common.pages import number_in
from curation import decisions, gold
from curation.adjudication import (
    DocumentGold,
    MadeDecision,
    NewDecision,
    adjudicable,
    described,
    search_for_open,
)
from projects.access import Visitor
from projects.models import Member


def _access(user: Visitor, round_id: int, document_id: int) -> tuple[Round, Member]:
    round_, member = access_round(user, round_id, lead=True)
    get_object_or_404(adjudicable(round_, member).values("pk"), pk=document_id)
    return round_, member


@never_cache
def page(request: HttpRequest, round_id: int, document_id: int) -> HttpResponse:
    round_, member = _access(request.user, round_id, document_id)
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


@extend_schema(responses=DocumentGold)
@api_view(["GET"])
def document_gold(request: Request, round_id: int, document_id: int) -> Response:
    """A document's cases, each with what the annotators said and what is decided."""
    round_, _ = _access(request.user, round_id, document_id)
    return Response(described(gold.document_gold(round_, document_id)).model_dump())


@extend_schema(request=NewDecision, responses=MadeDecision)
@api_view(["POST"])
def make_decision(request: Request, round_id: int, document_id: int) -> Response:
    """Decide a case. 409 means that someone else has decided it, or that its votes have changed."""
    round_, member = _access(request.user, round_id, document_id)
    decision = decisions.decide(round_, document_id, member, **parsed(NewDecision, request).model_dump())
    return Response(MadeDecision(id=decision.pk, outcome=decision.outcome).model_dump())


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def withdraw_decision(request: Request, round_id: int, document_id: int, decision_id: int) -> Response:
    round_, _ = _access(request.user, round_id, document_id)
    decisions.withdraw(get_object_or_404(round_.decisions, document=document_id, pk=decision_id))
    return Response(status=204)
