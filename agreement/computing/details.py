"""The second stage of a report: people, documents, findings and comparisons. It finishes the report."""

from collections.abc import Iterator
from itertools import groupby

from django.utils import timezone

from agreement.anchoring.measuring import anchoring_of
from agreement.comparing import prepare_comparisons
from agreement.computing import storing
from agreement.computing.parts import Pulse
from agreement.computing.whole import Measured
from agreement.drift.periods import completion_times, drift_of
from agreement.findings.gathering import Gathering
from agreement.measures.pooling.documents import document_result
from agreement.measures.pooling.figures import Pooled
from agreement.measures.pooling.whole import pool_people
from agreement.measures.shapes import DocumentResult as DocumentFigures
from agreement.measures.shapes import Figures
from agreement.models import DocumentResult, Report
from agreement.reliability.documents import (
    AGREED,
    AGREED_CATEGORIES,
    agreed_categories,
    agreed_questions,
    counts_agreed_questions,
)
from agreement.structure.families import GIVEN_SPANS, families_in
from agreement.structure.given import start_of
from annotation.assistance.reliability import count_set_aside
from annotation.models import Document
from curation.browsing import listing
from curation.models import ListedCase
from jobs.registry import Run

ROWS_A_WRITE = 500


def prepare(report: Report, document_ids: list[int], pulse: Pulse) -> None:
    """What a part of the first stage does for this one, so that workers share it: it lists the cases."""
    for start in range(0, len(document_ids), listing.DOCUMENTS_A_WRITE):
        pulse()
        listing.refresh_documents(report.round, document_ids[start : start + listing.DOCUMENTS_A_WRITE])


def write(run: Run, measured: Measured, pooled: Pooled, revision: int) -> None:
    report, figures = measured.report, pooled.figures
    gathering = Gathering(measured, figures)
    listing.refresh(report.round, lambda share: run.pulse())
    for start in range(0, len(measured.summaries), ROWS_A_WRITE):
        parts = [document_result(own, pooled) for own in measured.summaries[start : start + ROWS_A_WRITE]]
        rows = _results(measured, parts, figures)
        for text, cases in _texts_and_cases(measured, [row.document_id for row in rows]):
            gathering.add(text, cases)
        run.pulse()
        storing.replacing_results(report, rows)()
    if report.finished_at:  # It was restored from an archive, and keeps the figures that it had.
        return
    run.progress(0.98, "Looking for patterns in the disagreements")
    by_annotator = pool_people(measured.summaries, pooled)
    report.findings = findings = gathering.findings(run.pulse)
    gathering.measure_pairs(by_annotator["pairs"])
    times, samples = completion_times(report.round), figures["settings"]["samples"]
    if drift := drift_of(measured.summaries, times, report.scheme, measured.settings, samples, run.pulse):
        findings["drift"] = drift
    if set_aside := count_set_aside([report.round]):
        findings["set_aside"] = set_aside
    if anchoring := anchoring_of(report.round, measured.settings, run.pulse):
        findings["anchoring"] = anchoring
    # Comparing can mean measuring two rounds again, which needs the memory.
    del measured.rows, measured.summaries
    run.progress(0.99, "Comparing with the other rounds")
    prepare_comparisons(report, run.pulse)
    with run.finishing():
        Report.objects.filter(pk=report.pk).update(
            by_annotator=by_annotator, findings=findings, finished_at=timezone.now()
        )
    storing.delete_earlier_rows(report)


def _results(measured: Measured, parts: list[DocumentFigures], pooled: Figures) -> list[DocumentResult]:
    """Rows for some of the pooled result's "documents"."""
    scheme, on_labels = measured.report.round.version.scheme, "fleiss_kappa_labels"
    if counts_agreed_questions(scheme):
        on_labels = AGREED
        for part in parts:
            part["measures"][AGREED] = agreed_questions(measured.rows[part["id"]].summary["answers"], scheme)
    for part in parts if "given_categories" in pooled else ():
        given = measured.rows[part["id"]].summary.get("given")
        part["measures"][AGREED_CATEGORIES] = agreed_categories(given["items"] if given else [])
    on_structure = [AGREED_CATEGORIES if own is GIVEN_SPANS else own.key for own in families_in(pooled)]
    on_spans = bool(scheme.categories) and not start_of(measured.report.round, pooled).leaves_no_marking
    headline = "gamma" if on_spans else next(iter(on_structure), on_labels)
    return [
        DocumentResult(
            report_id=measured.report.pk,
            document_id=measured.ids[part["id"]],
            score=part["measures"][headline]["value"],
            submissions=len(measured.rows[part["id"]].summary["annotators"]),
            measures=part["measures"],
        )
        for part in parts
    ]


def _texts_and_cases(measured: Measured, document_ids: list[int]) -> Iterator[tuple[str, list[ListedCase]]]:
    """Each document's text, with its cases other than answers."""
    stored = (
        measured.report.round.cases.filter(document__in=document_ids)
        .exclude(kind="answer")
        .order_by("document", "start", "key")
    )
    cases = {pk: list(own) for pk, own in groupby(stored, lambda case: case.document_id)}
    for pk, text in Document.objects.filter(pk__in=document_ids).order_by("pk").values_list("pk", "text"):
        yield text, cases.get(pk, [])
