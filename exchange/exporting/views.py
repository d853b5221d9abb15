from collections import Counter

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from annotation.access import blind_documents
from common.downloads import download
from curation.gold import Rule
from exchange.exporting.forms import ExportForm
from exchange.exporting.lines import Selection, corpus_lines, training_lines
from projects.access import access_project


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
