"""Reports to take away: one HTML file that needs nothing else, and tables for a spreadsheet."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings
from django.http import StreamingHttpResponse
from django.template.loader import render_to_string

from agreement import findings, tables
from agreement.actions import keep_downloaded
from agreement.contents import across_versions, of_round
from agreement.drift.showing import drift_rows
from agreement.hiding_names import hide_names, hide_names_in_steps, hide_pooled_names
from agreement.models import Report
from agreement.pooled.sets import set_figures
from agreement.pooled.table import guideline_table
from agreement.queries import Stage, document_results, history, history_table, measured
from agreement.reliability import files
from agreement.reliability.grid import has_codebook
from agreement.standings import standings
from agreement.structure.tables import amounts_table, structure_tables
from common.downloads import download
from common.spreadsheets import CSV_TYPE, csv_lines
from guidelines.models import MAIN
from guidelines.ratings import CRITERIA
from projects.log import record
from projects.models import Member, Project, Verb

STYLESHEETS = ["tokens", "base", "guideline", "report", "reliability", "findings", "overview"]
MOST_ROWS = 100


def standalone_report(project: Project, reader: Member | None, *, pseudonymise: bool = False) -> str:
    """Agreement across versions, then each round's latest report. The command line has no reader."""
    from agreement.charts import history_chart

    record(project.pk, Verb.EXPORTED, "the report")
    everything = history(project, reader)
    while not keep_downloaded(measured(everything)):
        everything = history(project, reader)
    names = hide_names(project, everything) if pseudonymise else None
    reports = measured(everything)
    stages = [Stage(report.round, report) for report in reports]
    sheets = [settings.ASSETS_DIR / "static" / "css" / f"{name}.css" for name in STYLESHEETS]
    across = across_versions(project, stages)
    if pseudonymise:
        hide_names_in_steps(across["steps"])
    context = across | {
        "standalone": True,
        "project": project,
        "member": reader,
        "styles": "\n".join(sheet.read_text("utf-8") for sheet in sheets),
        "history_image": _embedded(history_chart(stages)),
        **_pooled(project, reader, pseudonymise),
        "sections": [_round_section(report, reader, names) for report in reports],
    }
    return render_to_string("agreement/standalone.html", context)


def _pooled(project: Project, reader: Member | None, pseudonymise: bool) -> dict[str, Any]:
    """The figures of groups, trials and rival guidelines, as far as they have been computed."""
    sets = [(own, set_figures(own, reader)) for own in project.round_sets.all()]
    table = guideline_table(project, reader) if project.guidelines.exists() else None
    if pseudonymise:
        hide_pooled_names(sets, table)
    return {"sets": sets, "table": table, "criteria": CRITERIA, "hides_members": pseudonymise}


def report_rows(report: Report, reader: Member, name: str) -> Iterable[Iterable[object]] | None:
    """The table of that name with its header, if the report has one."""
    keep_downloaded([report])
    if name == "reliability":
        return files.spreadsheet_rows(report)
    if name == "drift":
        return drift_rows(report)
    if name == "documents":
        return tables.spreadsheet_rows(tables.documents_table(report, document_results(report, reader)))
    own = [tables.measures_table(report), tables.pairs_table(report), tables.annotators_table(report)]
    own += [amounts] if (amounts := amounts_table(report)).rows else []
    for table in own + tables.category_tables(report) + structure_tables(report):
        if table.name == name:
            return tables.spreadsheet_rows(table)
    return findings.tables(report).get(name)


def reliability_file(report: Report, suffix: str) -> StreamingHttpResponse:
    keep_downloaded([report])
    title = f"{report.round} reliability"
    if suffix == "tex":
        return download(
            files.latex_lines(files.paper(report)), title, "tex", "application/x-tex; charset=utf-8"
        )
    return download(csv_lines(files.spreadsheet_rows(report)), title, "csv", CSV_TYPE)


def history_rows(project: Project, reader: Member) -> Iterator[list[Any]]:
    stages = history(project, reader)
    table = history_table(stages)
    if has_codebook(stages):
        _add_alphas(table)
    titles = [part for _, title in table["columns"] for part in tables.measure_titles(title)]
    has_named = project.guidelines.exists()
    yield ["Version", "Round", *titles, "Settings of gamma", "Out of date"] + ["Guideline"] * has_named
    for round_, report, found in table["rows"]:
        if report:
            measures = [found[key].measure if key in found else None for key, _ in table["columns"]]
            cells = [cell for measure in measures for cell in tables.measure_cells(measure)]
            parameters = ", ".join(f"{key} {value}" for key, value in sorted(report.parameters.items()))
            row = [round_.version.number, round_.name, *cells, parameters, "yes" if report.is_stale else "no"]
            yield row + [str(round_.version.guideline or MAIN)] * has_named


def _add_alphas(table: dict[str, Any]) -> None:
    """A codebook is judged by alphas, which for single choices and attributes are not leading headlines."""
    columns = dict(table["columns"])
    for _, report, found in table["rows"]:
        titles = {own.title for own in found.values()}
        for standing in standings(report) if report else ():
            if (alpha := standing.headline).title not in titles:
                found[alpha.key], columns[alpha.key] = alpha, alpha.title
    table["columns"] = list(columns.items())


def _round_section(report: Report, reader: Member | None, pseudonyms: dict[int, str] | None) -> str:
    from agreement.charts import round_chart

    results = document_results(report, reader)
    context = of_round(report, MOST_ROWS) | {
        "standalone": True,
        "member": reader,
        "pseudonyms": pseudonyms,
        "prefix": f"round-{report.round_id}-",
        "image": _embedded(round_chart(report)),
        "documents_table": tables.documents_table(report, results[:MOST_ROWS]),
        "documents": results.count(),
    }
    return render_to_string("agreement/_standalone_round.html", context)


def _embedded(drawing: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
