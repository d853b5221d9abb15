from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.downloads import download
from common.forms import refusals_shown_on
from exchange.archive.access import access_restoration
from exchange.archive.actions import receive_archive, start_restoring
from exchange.archive.forms import ArchiveForm, RestoreForm
from exchange.archive.writing import archive_for
from jobs.queue import cancel, workers_alive
from projects.access import Visitor, access_project
from projects.models import User


def archive_response(user: Visitor, project_id: int) -> HttpResponseBase:
    member = access_project(user, project_id, lead=True)
    return download(archive_for(member), f"{member.project} archive", "zip", "application/zip")


def download_archive(request: HttpRequest, project_id: int) -> HttpResponseBase:
    return archive_response(request.user, project_id)


def upload_archive(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(receive_archive(cast(User, request.user), form.cleaned_data["file"]))
    return render(request, "exchange/restore.html", {"form": form})


def restoration_page(request: HttpRequest, restoration_id: int) -> HttpResponse:
    restoration = access_restoration(request.user, restoration_id)
    if restoration.project:
        messages.success(request, "The project is restored. Invite its members again from the People page.")
        return redirect(restoration.project)
    form = RestoreForm(restoration.contents, restoration.user.username, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(start_restoring(restoration, **form.cleaned_data))
    context = {
        "restoration": restoration,
        "form": form,
        "job": restoration.job,
        "workers_alive": workers_alive(),
    }
    return render(request, "exchange/restoration.html", context)


@require_POST
def cancel_restoration(request: HttpRequest, restoration_id: int) -> HttpResponse:
    restoration = access_restoration(request.user, restoration_id)
    if restoration.job:
        cancel(restoration.job)
    return redirect(restoration)
