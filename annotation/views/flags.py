"""The Flags page and its forms."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import blind_to, visible_flags
from annotation.actions import flags
from annotation.excerpts import excerpts
from annotation.forms import FlagFilterForm
from annotation.models import Assignment, Flag, Reply
from annotation.training.checks import nameless_rounds
from annotation.waiting import unanswered_flags, unread_replies
from common.errors import Refusal
from common.pages import page_of
from projects.access import access_project
from projects.models import Member

FLAGS_A_PAGE = 20


def flag_list(request: HttpRequest, project_id: int) -> HttpResponse:
    """A lead gets every flag in the project, and an annotator their own. What waits for them comes first."""
    member = access_project(request.user, project_id)
    form = FlagFilterForm(member, request.GET)
    found = form.filtered(visible_flags(member), member).annotate(
        is_unread=Exists(unread_replies(member).filter(pk=OuterRef("pk"))),
        is_unanswered=Exists(unanswered_flags(member).filter(pk=OuterRef("pk"))),
    )
    found = found.order_by("-is_unread", "-is_unanswered", "-id")
    found = found.select_related(
        "assignment__annotator", "assignment__round__version", "assignment__document"
    )
    found = found.defer("assignment__document__text", "assignment__submission", "assignment__draft")
    found = found.defer("assignment__round__version__instructions", "assignment__round__version__scheme_data")
    page = page_of(request, found.prefetch_related("replies__author"), FLAGS_A_PAGE)
    places = [(flag.assignment.document_id, flag.start or 0, flag.end or 0) for flag in page]
    context = {
        "member": member,
        "form": form,
        "has_flags": bool(page) or visible_flags(member).exists(),
        "page": page,
        "rows": list(zip(page, excerpts(places), strict=True)),
        "nameless": nameless_rounds(member),
        "held_back": _documents_held_back(member),
    }
    return render(request, "annotation/flags.html", context)


def _documents_held_back(member: Member) -> int:
    """Count the documents on which a lead cannot see others' flags. Whether there are any stays secret."""
    if not member.is_lead:
        return 0
    shared = Assignment.objects.filter(blind_to(member)).exclude(annotator=member)
    return shared.values("document").distinct().count()


@require_POST
def answer_flag(request: HttpRequest, project_id: int, flag_id: int) -> HttpResponse:
    member, flag = _access_flag(request, project_id, flag_id)
    posted = request.POST
    text, is_only_a_reply = posted.get("text", ""), not posted.keys() & {"resolved", "read"}
    try:
        flags.answer(
            flag,
            member,
            text=text if text.strip() or is_only_a_reply else None,
            key=posted.get("form_key", ""),
            resolved=posted["resolved"] == "yes" if "resolved" in posted else None,
            read="read" in posted,
        )
    except Refusal as refusal:
        return _back(request, project_id, flag_id, refusal)
    return _back(request, project_id, flag_id)


@require_POST
def change_reply(request: HttpRequest, project_id: int, flag_id: int, reply_id: int) -> HttpResponse:
    member, flag = _access_flag(request, project_id, flag_id)
    try:
        if "remove" not in request.POST:
            written = get_object_or_404(Reply, flag=flag, pk=reply_id)
            flags.edit_reply(written, member, request.POST.get("text", ""))
        elif remaining := flag.replies.filter(pk=reply_id).first():
            flags.remove_reply(remaining, member)
    except Refusal as refusal:
        return _back(request, project_id, flag_id, refusal)
    return _back(request, project_id, flag_id)


def _access_flag(request: HttpRequest, project_id: int, flag_id: int) -> tuple[Member, Flag]:
    member = access_project(request.user, project_id)
    return member, get_object_or_404(visible_flags(member), pk=flag_id)


def _back(
    request: HttpRequest, project_id: int, flag_id: int, refusal: Refusal | None = None
) -> HttpResponse:
    """Go back to the flag or, after a refusal, to the message at the top of the page."""
    if refusal:
        messages.error(request, refusal.message)
    fragment = None if refusal else f"flag-{flag_id}"
    return redirect(reverse("flags", args=[project_id], query=request.GET, fragment=fragment))
