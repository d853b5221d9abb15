"""The list of a project's runs, the page of one, and what it said on one document."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access import blind_to
from common.pages import page_of
from predictions.access import access_run, visible_predictions
from predictions.actions import delete_run
from predictions.listing import lines_of, marked_in
from predictions.models import Prediction, Run
from predictions.queries import FAILED, STATUSES, terms_of, with_counts
from projects.access import access_project

RUNS_A_PAGE, PREDICTIONS_A_PAGE = 50, 20
OPENING, LONGEST_TEXT = 90, 5000  # characters of a text, in the list and on its own page


@require_safe
def models(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    runs = member.project.runs.select_related("version__guideline", "round", "job").order_by("-pk")
    page = page_of(request, with_counts(runs), RUNS_A_PAGE)
    return render(request, "predictions/models.html", {"member": member, "page": page})


@require_safe
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    _, member = access_run(request.user, run_id)
    shown: Any = get_object_or_404(
        with_counts(Run.objects.select_related("version", "round", "job")), pk=run_id
    )
    visible, only_failed = visible_predictions(member, shown), request.GET.get("status") == "failed"
    rows = (visible.filter(FAILED) if only_failed else visible).order_by("document")
    if shown.answered + shown.failed < shown.documents:
        # Documents that wait come last, or the few answers of an unfinished run would be lost among them.
        rows = rows.alias(waits=STATUSES["waiting"]).order_by("waits", "document")
    page = page_of(request, rows.values_list("pk", flat=True), PREDICTIONS_A_PAGE)
    named = Prediction.objects.annotate(name=F("document__name"), opening=Left("document__text", OPENING + 1))
    found = named.in_bulk(list(page))
    lines = lines_of((found[pk] for pk in page if pk in found), terms_of(shown).scheme)
    context = {"member": member, "run": shown, "page": page, "lines": lines}
    context |= {
        "only_failed": only_failed,
        "hidden": shown.predictions.filter(blind_to(member)).count(),
        "opening": OPENING,
    }
    return render(request, "predictions/run.html", context)


@require_safe
def prediction(request: HttpRequest, run_id: int, document_id: int) -> HttpResponse:
    shown, member = access_run(request.user, run_id)
    answered = visible_predictions(member, shown).filter(STATUSES["coded"]).order_by("document")
    own = get_object_or_404(answered.select_related("document"), document=document_id)
    scheme, ids = terms_of(shown).scheme, answered.values_list("document", flat=True)
    page = page_of(request, sorted(own.work["spans"], key=lambda span: (span["start"], -span["end"])))
    context = {
        "member": member,
        "run": shown,
        "document": own.document,
        "said": lines_of([own], scheme)[0].said,
        "page": page,
        "marked": list(marked_in(own.document.text, page, scheme)),
        "previous": ids.filter(document__lt=document_id).last(),
        "next": ids.filter(document__gt=document_id).first(),
        "longest": LONGEST_TEXT,
    }
    return render(request, "predictions/prediction.html", context)


@require_POST
def delete(request: HttpRequest, run_id: int) -> HttpResponse:
    deleted, member = access_run(request.user, run_id)
    delete_run(deleted)
    messages.success(request, f"Deleted the run of “{deleted.model}”.")
    return redirect("models", member.project_id)
