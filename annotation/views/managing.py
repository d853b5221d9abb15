"""Renaming, restaffing and deleting."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import access_round
from annotation.actions import deleting, rounds, staffing
from annotation.forms import HandOverForm, NewcomerForm, RoundNameForm
from annotation.models import Document, Round
from common.filters import counted
from common.forms import refusals_shown_on
from projects.access import access_project
from projects.models import Member, Project


def manage_round(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    posted = {request.POST.get("action"): request.POST}
    rename = RoundNameForm(posted.get("rename"), initial={"name": round_.name})
    newcomer = NewcomerForm(round_, posted.get("add"))
    hand_over = HandOverForm(round_, posted.get("hand-over"))
    if rename.is_valid():
        with refusals_shown_on(rename):
            rounds.rename_round(round_, **rename.cleaned_data)
            return redirect(round_)
    if newcomer.is_valid():
        with refusals_shown_on(newcomer):
            count = staffing.add_annotator(round_, **newcomer.cleaned_data)
            messages.success(request, f"Assigned {counted(count, 'more document')}.")
            return redirect(round_)
    if hand_over.is_valid():
        with refusals_shown_on(hand_over):
            count = staffing.hand_over(round_, **hand_over.cleaned_data)
            messages.success(
                request, f"Took {counted(count, 'document')} off {hand_over.cleaned_data['giver']}."
            )
            return redirect(round_)
    context = {
        "member": member,
        "round": round_,
        "rename": rename,
        "newcomer": newcomer,
        "hand_over": hand_over,
    }
    return render(request, "annotation/manage_round.html", context)


def delete_round(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    return _confirmed_delete(request, member, round_, then=member.project.get_absolute_url())


def delete_document(request: HttpRequest, project_id: int, document_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    document = get_object_or_404(member.project.documents, pk=document_id)
    return _confirmed_delete(request, member, document, then=member.project.get_absolute_url())


def delete_project(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    return _confirmed_delete(request, member, member.project, then="home")


def _confirmed_delete(
    request: HttpRequest, member: Member, thing: Project | Round | Document, *, then: str
) -> HttpResponse:
    """The confirmation repeats what it was shown, so work that arrived since is not deleted unseen."""
    losses = deleting.losses(thing)
    if request.POST.get("confirm") == str(losses):
        deleting.delete(thing)
        messages.success(request, f"Deleted “{thing.name}”.")
        return redirect(then)
    context = {"member": member, "thing": thing, "kind": thing._meta.verbose_name, "losses": losses}
    return render(request, "annotation/delete.html", context)
