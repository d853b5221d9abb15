"""What the forms on cases, flags and the draft's notes do."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from agreement.models import Case
from annotation.access import blind_documents, visible_flags
from annotation.actions.flags import reply, resolve
from annotation.models import Round
from common.errors import Conflict, Refusal
from curation.cases import discussion, examples
from curation.cases.access import Seen, access_cases, access_seen, visible_threads
from curation.cases.lanes import choices
from curation.decisions import decide
from guidelines.models import GuidelineVersion
from projects.access import access_project
from projects.models import Member


@require_POST
def answer_case(request: HttpRequest, round_id: int) -> HttpResponse:
    """A case has one form, so whichever of its buttons is pressed, a comment that was typed is kept."""
    round_, member = access_cases(request.user, round_id)
    posted = request.POST
    seen = access_seen(round_, member, posted.get("case", ""))
    if not member.is_lead and posted.keys() & {"choice", "settled"}:
        raise PermissionDenied("Only a lead of this project can do that.")
    _keep_comment(request, round_, member, seen)
    if "cause" in posted:
        discussion.give_cause(round_, seen, posted["cause"])
    if "settled" in posted:
        discussion.settle(discussion.threads_about(round_, seen), settled=posted["settled"] == "yes")
    back = _next(request) or reverse("cases", args=[round_id])
    if "choice" in posted:
        try:
            _decide(round_, member, seen, posted["choice"], posted.get("replaces", ""))
        except Conflict as conflict:
            messages.error(request, conflict.message)
            return redirect(back)
    # After a new report, the case may be on another page, or on none.
    if not Case.objects.filter(pk=seen.case_id or 0).exists() and (
        threads := discussion.threads_about(round_, seen)
    ):
        query = {"names": "hidden"} if posted.get("names") == "hidden" else None
        return redirect(reverse("thread", args=[round_id, threads[0].pk], query=query))
    return redirect(f"{back}#case-{seen.case_id}")


def _keep_comment(request: HttpRequest, round_: Round, member: Member, seen: Seen) -> None:
    if (text := request.POST.get("text", "")).strip():
        discussion.comment(round_, seen, member, text)


def _decide(round_: Round, member: Member, seen: Seen, choice: str, replaces: str) -> None:
    marks = {str(index): mark for index, mark in enumerate(choices(seen.votes))}
    if choice not in marks and (seen.question or choice != "reject"):
        raise Refusal("That is none of this case's lanes. Reload the page and choose again.")
    mark = marks.get(choice)
    decide(
        round_,
        seen.document_id,
        member,
        votes=seen.votes,
        question=seen.question,
        span=dict(zip(("start", "end", "category"), mark, strict=True))
        if mark and not seen.question
        else None,
        label=mark[0] if mark and seen.question else None,
        replaces=int(replaces[:18]) if replaces.isdecimal() else None,
    )


@require_POST
def make_example(request: HttpRequest, round_id: int, decision_id: int) -> HttpResponse:
    """Goes back to the address posted as `next`, or else to the document's cases."""
    round_, member = access_cases(request.user, round_id, lead=True)
    anchor = ""
    if "case" in request.POST:
        seen = access_seen(round_, member, request.POST["case"])
        _keep_comment(request, round_, member, seen)
        anchor = f"#case-{seen.case_id}"
    decision = get_object_or_404(
        round_.decisions.exclude(document__in=blind_documents(member)), pk=decision_id
    )
    query = {
        "document": decision.document.name,
        "question": decision.question,
        "kind": "all",
        "decided": "yes",
    }
    back = (_next(request) or reverse("cases", args=[round_id], query=query)) + anchor
    try:
        _announce(request, examples.example_from_decision(decision, request.POST.get("part", "")))
    except Refusal as refusal:
        context = {"member": member, "refusal": refusal, "back": back}
        status = 200 if isinstance(refusal, examples.WhichPart) else refusal.status
        return render(request, "curation/example.html", context, status=status)
    return redirect(back)


@require_POST
def make_flag_example(request: HttpRequest, project_id: int, flag_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    flag = get_object_or_404(visible_flags(member), pk=flag_id)
    if (text := request.POST.get("text", "")).strip():
        reply(flag, member, text)
    negative = request.POST.get("negative") == "yes"
    _announce(request, examples.example_from_flag(flag, request.POST.get("target", ""), negative=negative))
    return redirect(reverse("flags", args=[project_id], query=request.GET))


@require_POST
def settle_note(request: HttpRequest, project_id: int, kind: str, note_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    if kind == "flag":
        resolve(get_object_or_404(visible_flags(member), pk=note_id))
    else:
        discussion.settle([get_object_or_404(visible_threads(member), pk=note_id)])
    return JsonResponse({"settled": True})


def _announce(request: HttpRequest, draft: GuidelineVersion) -> None:
    address = reverse("draft", args=[draft.project_id])
    wording = 'It is now an example in <a href="{}">the draft of version {}</a>.'
    messages.success(request, format_html(wording, address, draft.number))


def _next(request: HttpRequest) -> str:
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and address.isprintable()
    return address if is_ours and url_has_allowed_host_and_scheme(address, None) else ""
