from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import visible_flags
from annotation.actions import flags
from annotation.excerpts import excerpts
from annotation.forms import FlagFilterForm
from common.pages import page_of
from projects.access import access_project

FLAGS_A_PAGE = 20


def flag_list(request: HttpRequest, project_id: int) -> HttpResponse:
    """Every doubt in the project for a lead, and their own for an annotator."""
    member = access_project(request.user, project_id)
    form = FlagFilterForm(member.project, request.GET)
    found = form.filtered(visible_flags(member)).order_by("-id")
    found = found.select_related("assignment__annotator", "assignment__round", "assignment__document")
    found = found.defer("assignment__document__text", "assignment__submission", "assignment__draft")
    page = page_of(request, found.prefetch_related("replies__author"), FLAGS_A_PAGE)
    places = [(flag.assignment.document_id, flag.start or 0, flag.end or 0) for flag in page]
    context = {
        "member": member,
        "form": form,
        "page": page,
        "rows": list(zip(page, excerpts(places), strict=True)),
    }
    return render(request, "annotation/flags.html", context)


@require_POST
def answer_flag(request: HttpRequest, project_id: int, flag_id: int) -> HttpResponse:
    member = access_project(request.user, project_id)
    flag = get_object_or_404(visible_flags(member), pk=flag_id)
    text = request.POST.get("text", "")
    if text.strip() or "resolved" not in request.POST:
        flags.reply(flag, member, text)
    if "resolved" in request.POST:
        flags.resolve(flag, resolved=request.POST["resolved"] == "yes")
    return redirect(reverse("flags", args=[project_id], query=request.GET, fragment=f"flag-{flag_id}"))
