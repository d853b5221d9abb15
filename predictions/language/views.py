"""The administrator's page of endpoints, and the pages on which a lead starts and steers a run."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotation.selection_form import preselected
from common.forms import refusals_shown_on
from common.pages import number_in
from guidelines.queries import all_published
from predictions.access import access_run
from predictions.language import actions
from predictions.language.describing import in_a_row
from predictions.language.endpoints import save_endpoint
from predictions.language.estimates import Estimate, estimate
from predictions.language.forms import EndpointForm, RunForm
from predictions.language.models import Endpoint
from predictions.language.planning import trial_of
from predictions.language.prompt import document_message, is_bare
from predictions.language.settings import settings_of
from predictions.models import Source
from projects.access import access_project, require_administrator
from projects.models import Member

# The session keeps the form of a trial, so that the whole run is one step away.
TRIED = "tried_run"


@sensitive_post_parameters("key")
def endpoints(request: HttpRequest, endpoint_id: int | None = None) -> HttpResponse:
    require_administrator(request.user)
    endpoint = Endpoint() if endpoint_id is None else get_object_or_404(Endpoint, pk=endpoint_id)
    if endpoint.pk and "delete" in request.POST:
        endpoint.delete()
        messages.success(request, f"Removed {endpoint}. What it has coded is still there.")
        return redirect("endpoints")
    form = EndpointForm(endpoint, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            save_endpoint(endpoint, form.changes())
            messages.success(request, f"Saved {endpoint}.")
            return redirect("endpoints")
    context = {
        "form": form,
        "is_new": endpoint_id is None,
        "endpoints": Endpoint.objects.annotate(others=Count("projects")).order_by("pk"),
    }
    return render(request, "predictions/language/endpoints.html", context)


def new_run(request: HttpRequest, project_id: int) -> HttpResponse:
    """The first sending shows what would leave and where to. It leaves when that same plan is sent again."""
    member = access_project(request.user, project_id, lead=True)
    tried = request.session.get(TRIED, {}).get(request.GET.get("run")) if request.method == "GET" else None
    data = request.POST or (QueryDict(tried) if tried else None)
    form = RunForm(member.project, data, initial=_initial(request, member))
    context = {"member": member, "form": form, "has_version": all_published(member.project).exists()}
    if form.is_valid():
        with refusals_shown_on(form):
            given, ids = form.cleaned_data, form.selection().document_ids()
            planned = estimate(given["endpoint"], given["version"], ids, settings=form.run_settings())
            if planned.fingerprint in (request.POST.get("start"), request.POST.get("try")):
                return _start(request, member, form, ids)
            context |= _preview(planned) | {"endpoint": given["endpoint"]}
    return render(request, "predictions/language/new_run.html", context)


def _initial(request: HttpRequest, member: Member) -> dict[str, Any]:
    initial: dict[str, Any] = preselected(request.GET)
    if round_ := member.project.rounds.filter(pk=number_in(request, "round", 0)).first():
        initial |= {"source": str(round_.pk), "version": round_.version_id}
    if run := member.project.runs.filter(pk=number_in(request, "run", 0), source=Source.ENDPOINT).first():
        settings = settings_of(run)
        stamp = Endpoint(address=settings.address, model=run.model).stamp
        initial |= {"endpoint": stamp, "version": run.version_id, "temperature": settings.temperature}
        # The rest includes what other rounds hold, and the run sends nothing twice.
        initial.setdefault("source", "all")
    return initial


def _start(request: HttpRequest, member: Member, form: RunForm, ids: list[int]) -> HttpResponse:
    given, is_trial = form.cleaned_data, "try" in request.POST
    run = actions.start_run(
        member,
        given["endpoint"],
        given["version"],
        trial_of(ids) if is_trial else ids,
        round_=form.round(),
        settings=form.run_settings(),
    )
    kept = QueryDict(mutable=True)
    for name in form.fields:
        kept.setlist(name, request.POST.getlist(name))
    request.session[TRIED] = {str(run.pk): kept.urlencode()} if is_trial else {}
    return redirect(run)


def _preview(planned: Estimate) -> dict[str, Any]:
    scheme, trial = planned.run.version.scheme, trial_of(planned.chosen)
    return {
        "planned": planned,
        "is_bare": is_bare(planned.run.version.instructions, scheme),
        "not_asked": in_a_row(planned.run.settings["not_asked"]),
        "message": document_message("(the text)", dict.fromkeys(scheme.shown_meta, "(its value)"), scheme),
        "shown_meta": in_a_row([f"“{key}”" for key in scheme.shown_meta]),
        "offers_trial": len(trial) < planned.requests and not set(trial).isdisjoint(planned.unsent),
    }


@require_POST
def cancel_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run, _ = access_run(request.user, run_id)
    actions.cancel_run(run)
    return redirect(run)


@require_POST
def resume_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run, _ = access_run(request.user, run_id)
    actions.resume_run(run)
    return redirect(run)


@require_POST
def retry_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run, _ = access_run(request.user, run_id)
    actions.retry_failed(run, [code.replace("\0", "") for code in request.POST.getlist("problem")])
    return redirect(run)
