from collections import Counter

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.access import access_round, blind_documents
from common.downloads import download
from common.filters import counted
from common.forms import refusals_shown_on
from curation.gold import Rule
from exchange import formats
from exchange.exporting.lines import Selection, corpus_lines, training_lines
from exchange.formats import corpus
from exchange.forms import ExportForm, PasteForm, PredictionsForm, UploadForm
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from exchange.importing.predictions import import_predictions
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


def predictions(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    if "remove" in request.POST:
        round_.predictions.filter(program=request.POST["remove"].replace("\0", "")).delete()
        return redirect("import-predictions", round_id)
    form = PredictionsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        sources = [formats.Source.of_bytes(file.name, file.read()) for file in form.cleaned_data["uploads"]]
        with refusals_shown_on(form):
            stored, others = import_predictions(round_, form.cleaned_data["program"], formats.read(sources))
            left = f" Left out {counted(others, 'text')} not in this round." if others else ""
            messages.success(request, f"Added predictions for {counted(stored, 'document')}.{left}")
            return redirect("gold", round_id)
    programs = round_.predictions.values_list("program").annotate(Count("pk")).order_by("program")
    context = {"member": member, "round": round_, "form": form, "programs": programs}
    return render(request, "exchange/predictions.html", context)


def export(request: HttpRequest, project_id: int) -> HttpResponseBase:
    member = access_project(request.user, project_id, lead=True)
    form = ExportForm(member.project, request.GET or None)
    if form.is_valid():
        selection = Selection(member.project, form.cleaned_data["round"], member)
        labels = form.cleaned_data["labels"]
        lines = (
            corpus_lines(selection) if labels == "all" else training_lines(selection, Rule(labels), Counter())
        )
        return download(
            lines, f"{member.project} {selection.round or ''} {labels}", "jsonl", "application/jsonl"
        )
    context = {"member": member, "form": form, "hidden": blind_documents(member).distinct().count()}
    return render(request, "exchange/export.html", context)
