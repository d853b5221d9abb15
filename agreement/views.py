from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agreement import downloads, findings, tables
from agreement.access import access_report
from agreement.actions import request_report, request_reports, stop_report, usual_parameters
from agreement.changes import steps_between
from agreement.comparing import pairs_of
from agreement.contents import ROUNDS_IN_FULL, of_early_report, of_round
from agreement.current.state import early_report, following
from agreement.drift.showing import TOO_LITTLE, drift_in, for_page
from agreement.forms import ParametersForm, StampForm, TableFilterForm
from agreement.models import Report
from agreement.peeking import StillRunning, refuse_peeking
from agreement.queries import (
    document_results,
    history,
    history_table,
    pending_report,
    visible_report,
)
from agreement.reliability.grid import grid_of
from agreement.structure.tables import amounts_table
from agreement.withholding import withheld_from
from annotation.access import access_round
from common.downloads import download, svg_response
from common.forms import refusals_shown_on
from common.pages import page_of
from common.spreadsheets import CSV_TYPE, csv_lines
from guidelines.queries import latest_version, rating_summaries
from projects.access import access_project
from projects.models import Member

ROWS_AT_A_GLANCE = 10
STEPS_A_PAGE = 5
PEOPLE_TABLES = {"pairs": tables.pairs_table, "annotators": tables.annotators_table, "amounts": amounts_table}


def report_page(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    try:
        refuse_peeking(round_)
    except StillRunning as refusal:
        messages.info(request, refusal.message)
        return redirect("round-set", round_.part_of_id)
    form = ParametersForm(request.POST if "alpha" in request.POST else None, initial=usual_parameters(round_))
    if "again" in request.POST and (pending := pending_report(round_)):
        request_report(round_, pending.parameters)
        return redirect("report", round_id)
    if request.method == "POST" and (not form.is_bound or form.is_valid()):
        with refusals_shown_on(form):
            parameters = form.parameters() if form.is_bound else usual_parameters(round_)
            request_report(round_, parameters)
            if form.is_bound and form.cleaned_data["all_rounds"]:
                request_reports(member.project, parameters)
            return redirect("report", round_id)
    context: dict[str, Any] = {"member": member, "round": round_, "form": form}
    context["latest_version"] = latest_version(member.project, round_.version.guideline)
    context |= {"following": following(member.project, round_), "report": None}
    # Read in this order, a report that finishes meanwhile is not missed.
    early, report = early_report(round_, member), visible_report(round_, member)
    context["withheld"] = withheld = round_.pk in withheld_from(member)
    if report and not withheld:
        results = document_results(report, member)
        context |= of_round(report, ROWS_AT_A_GLANCE) | {
            "has_figures": bool(report.figures["counts"]["compared_documents"]),
            "documents_table": tables.documents_table(report, results[:ROWS_AT_A_GLANCE]),
            "documents": results.count(),
            "drift": for_page(report),
        }
    if early and not (report and report.pk >= early.pk):
        context |= of_early_report(early) | {"has_figures": True}
    return render(request, "agreement/report.html", context)


def figures_stamp(request: HttpRequest, project_id: int) -> HttpResponse:
    """What an open page asks for, to learn whether its figures have changed."""
    project = access_project(request.user, project_id, lead=True).project
    form = StampForm(request.GET)
    round_id = form.cleaned_data["round"] if form.is_valid() else None
    round_ = get_object_or_404(project.rounds, pk=round_id) if round_id else None
    return HttpResponse(following(project, round_).stamp, content_type="text/plain")


def table_page(request: HttpRequest, round_id: int, name: str) -> HttpResponse:
    """All rows of one of the long tables."""
    round_, member = access_round(request.user, round_id, lead=True)
    state, report = following(member.project, round_), access_report(round_, member)
    form = TableFilterForm(request.GET)
    sought = form.cleaned_data["name"] if form.is_valid() else ""
    if name == "documents":
        results = document_results(report, member)
        page = page_of(request, results.filter(document__name__icontains=sought) if sought else results)
        table = tables.documents_table(report, page)
    elif name in PEOPLE_TABLES:
        table = PEOPLE_TABLES[name](report)
        page = page_of(request, [row for row in table.rows if sought.casefold() in row.title.casefold()])
        table = table._replace(rows=list(page))
    else:
        raise Http404("A report has no such table.")
    context = {"member": member, "round": round_, "report": report, "following": state}
    return render(request, "agreement/table.html", context | {"form": form, "page": page, "table": table})


@require_POST
def cancel_report(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, _ = access_round(request.user, round_id, lead=True)
    stop_report(round_)
    return redirect("report", round_id)


@require_POST
def use_for_all_rounds(request: HttpRequest, round_id: int) -> HttpResponse:
    """Compute every round with this one's settings, and with another chance model if one is given."""
    round_, member = access_round(request.user, round_id, lead=True)
    chance = {"chance": request.POST["chance"]} if "chance" in request.POST else {}
    request_reports(member.project, usual_parameters(round_) | chance)
    return redirect("report", round_id) if chance and "next" not in request.POST else redirect(member.project)


def round_svg(request: HttpRequest, round_id: int) -> HttpResponse | StreamingHttpResponse:
    from agreement.charts import round_chart
    from agreement.drift.chart import drift_chart

    report, _ = _access_report(request, round_id)
    if "drift" in request.GET:
        if (drift := drift_in(report)) is None:
            raise Http404(TOO_LITTLE)
        return _chart(request, drift_chart(drift), f"{report.round} agreement over time")
    return _chart(request, round_chart(report), f"{report.round} agreement")


def history_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Every round with its figures, and the verdicts from the newest to the oldest."""
    member = access_project(request.user, project_id, lead=True)
    state = following(member.project)
    stages = [stage for stage in history(member.project, member) if not stage.round.part_of_id]
    page = page_of(request, pairs_of(stages)[::-1], STEPS_A_PAGE)
    grid = grid_of(stages, ROUNDS_IN_FULL) if page.number == 1 else None
    context = {
        "member": member,
        "history": history_table(stages, spans_only=grid is not None),
        "grid": grid,
        "rating_summaries": rating_summaries(member.project),
        "page": page,
        "steps": steps_between(list(page)),
        "sets": member.project.round_sets.reverse(),
        "following": state,
    }
    return render(request, "agreement/history.html", context)


def history_svg(request: HttpRequest, project_id: int) -> HttpResponse | StreamingHttpResponse:
    from agreement.charts import history_chart

    member = access_project(request.user, project_id, lead=True)
    drawing = history_chart(history(member.project, member), small="small" in request.GET)
    return _chart(request, drawing, f"{member.project} agreement by version")


def table_csv(request: HttpRequest, round_id: int, name: str) -> StreamingHttpResponse:
    report, member = _access_report(request, round_id)
    rows = downloads.report_rows(report, member, name)
    if rows is None:
        raise Http404("This report has no such table.")
    titles = findings.titles(report) | {table.name: table.title for table in tables.category_tables(report)}
    return download(csv_lines(rows), f"{report.round} {titles.get(name, name).lower()}", "csv", CSV_TYPE)


def table_latex(request: HttpRequest, round_id: int) -> StreamingHttpResponse:
    return downloads.reliability_file(_access_report(request, round_id)[0], "tex")


def history_csv(request: HttpRequest, project_id: int) -> StreamingHttpResponse:
    member = access_project(request.user, project_id, lead=True)
    rows = list(downloads.history_rows(member.project, member))
    return download(csv_lines(rows), f"{member.project} agreement by version", "csv", CSV_TYPE)


def report_file(request: HttpRequest, project_id: int) -> StreamingHttpResponse:
    member = access_project(request.user, project_id, lead=True)
    page = downloads.standalone_report(member.project, member, pseudonymise="pseudonymise" in request.GET)
    return download([page], f"{member.project} report", "html", "text/html; charset=utf-8")


def _access_report(request: HttpRequest, round_id: int) -> tuple[Report, Member]:
    round_, member = access_round(request.user, round_id, lead=True)
    return access_report(round_, member), member


def _chart(request: HttpRequest, drawing: str, title: str) -> HttpResponse | StreamingHttpResponse:
    from common.charts import for_print

    if "download" in request.GET:
        return download([for_print(drawing)], title, "svg", "image/svg+xml; charset=utf-8")
    return svg_response(drawing)
