from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import access_round
from common.filters import counted
from common.forms import refusals_shown_on
from exchange import formats
from exchange.formats import corpus
from exchange.forms import PasteForm, PredictionsForm, UploadForm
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
