from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.access import blind_documents
from common.downloads import download
from common.forms import refusals_shown_on
from exchange import formats
from exchange.exporting.lines import Selection, corpus_lines, majority_lines
from exchange.formats import corpus
from exchange.forms import ExportForm, PasteForm, UploadForm
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from projects.access import access_project


def add_documents(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    paste = PasteForm(request.POST if "paste" in request.POST else None)
    upload = UploadForm(request.POST, request.FILES) if "upload" in request.POST else UploadForm()
    form = paste if paste.is_bound else upload
    if form.is_valid():
        given = form.cleaned_data
        if form is paste:
            entry = corpus.line({"id": given["name"], "text": given["text"]})
            sources, options = [formats.Source.of_bytes("The pasted text", entry.encode())], Options()
        else:
            sources = [formats.Source.of_bytes(file.name, file.read()) for file in given["uploads"]]
            options = Options(given["round"] or None, given["new_version"], sources[0].stem[:150])
        with refusals_shown_on(form):
            summary = import_records(member.project, lambda: formats.read(sources), options)
            messages.success(request, " ".join(summary.lines()))
            return redirect("project", project_id)
    return render(request, "exchange/import.html", {"member": member, "paste": paste, "upload": upload})


def export(request: HttpRequest, project_id: int) -> HttpResponseBase:
    member = access_project(request.user, project_id, lead=True)
    form = ExportForm(member.project, request.GET or None)
    if form.is_valid():
        selection = Selection(member.project, form.cleaned_data["round"], member)
        labels = form.cleaned_data["labels"]
        lines = corpus_lines(selection) if labels == "all" else majority_lines(selection, Counter())
        return download(
            lines, f"{member.project} {selection.round or ''} {labels}", "jsonl", "application/jsonl"
        )
    context = {"member": member, "form": form, "hidden": blind_documents(member).distinct().count()}
    return render(request, "exchange/export.html", context)
