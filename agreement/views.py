from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agreement.actions import request_report, usual_parameters
from agreement.forms import ParametersForm
from agreement.headlines import headlines
from agreement.queries import history, latest_report, pending_report
from annotation.access import access_round, blind_documents
from annotation.queries import previews
from common.downloads import svg_response
from common.forms import refusals_shown_on
from common.pages import page_of
from jobs.queue import cancel, workers_alive
from projects.access import access_project


def report_page(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    report = latest_report(round_)
    form = ParametersForm(request.POST if "alpha" in request.POST else None, initial=usual_parameters(round_))
    if request.method == "POST" and (not form.is_bound or form.is_valid()):
        with refusals_shown_on(form):
            request_report(round_, form.cleaned_data if form.is_bound else None)
            return redirect("report", round_id)
    context: dict[str, Any] = {"member": member, "round": round_, "report": report, "form": form}
    if pending := pending_report(round_):
        context |= {"job": pending.job, "workers_alive": workers_alive()}
    if report and report.result:
        results = report.documents.exclude(document__in=blind_documents(member)).defer("alignment")
        page = page_of(request, results.order_by(F("score").asc(nulls_last=True), "id"))
        context |= {
            "headlines": headlines(report.result, round_.version.scheme),
            "page": page,
            "documents": previews(row.document_id for row in page),
        }
    return render(request, "agreement/report.html", context)


@require_POST
def cancel_report(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, _ = access_round(request.user, round_id, lead=True)
    if (pending := pending_report(round_)) and pending.job:
        cancel(pending.job)
    return redirect("report", round_id)


def history_svg(request: HttpRequest, project_id: int) -> HttpResponse:
    from agreement.charts import history_chart

    member = access_project(request.user, project_id, lead=True)
    return svg_response(history_chart(history(member.project)))
