"""The documents' rows. A report writes only those that differ, and shares the rest with the one before."""

import time
from collections.abc import Callable, Iterable, Mapping

from django.db import connection
from django.db.models import QuerySet
from pydantic_core import to_json

from agreement.measures.pooling.documents import ON_LABELS, document_measures
from agreement.measures.pooling.ground import Ground
from agreement.measures.pooling.summary import Summary
from agreement.models import DocumentResult, Report
from agreement.reliability.documents import (
    AGREED,
    AGREED_CATEGORIES,
    agreed_categories,
    agreed_questions,
    counts_agreed_questions,
)
from agreement.structure.families import GIVEN_SPANS, families_in
from common.id_lists import id_list
from common.inserting import insert_rows

ROWS_A_DELETE = 2000
_VARYING = "score", "submissions", "own_measures"


def leading_measure(report: Report) -> str:
    """The one by which its documents are listed."""
    if report.round.version.scheme.categories and not report.start.leaves_no_marking:
        return "gamma"
    on_labels = AGREED if counts_agreed_questions(report.round.version.scheme) else ON_LABELS
    families = families_in(report.figures)
    return next((AGREED_CATEGORIES if own is GIVEN_SPANS else own.key for own in families), on_labels)


def newest(report: Report) -> QuerySet[DocumentResult]:
    """The round's rows that nothing has replaced. Some may be from a report that was never finished."""
    return DocumentResult.objects.filter(round=report.round_id, until=None)


def replacing(report: Report, summaries: Mapping[int, Summary], ground: Ground) -> Callable[[], None]:
    """A function that writes these documents' rows, as far as they differ."""
    scheme, leading, rows = report.round.version.scheme, leading_measure(report), {}
    stored = newest(report).filter(document__in=id_list(summaries))
    known = {pk: rest for pk, *rest in stored.values_list("document", *_VARYING)}
    counts_questions, has_given = counts_agreed_questions(scheme), "given_categories" in report.figures
    for pk, summary in summaries.items():
        measures = document_measures(summary, ground)
        if counts_questions:
            measures[AGREED] = agreed_questions(summary["answers"], scheme)
        if has_given:
            given = summary.get("given")
            measures[AGREED_CATEGORIES] = agreed_categories(given["items"] if given else [])
        score, submissions = measures[leading]["value"], len(summary["annotators"])
        if known.get(pk) != [score, submissions, measures]:
            rows[pk] = pk, score, submissions, to_json(measures).decode()

    def write() -> None:
        if replaced := known.keys() & rows.keys():
            retire(report, replaced)
        if rows:
            like = DocumentResult(round_id=report.round_id, since=report.pk)
            insert_rows(like, ["document", *_VARYING], rows.values())

    return write


def retire(report: Report, document_ids: Iterable[int]) -> None:
    """Earlier reports keep these documents' rows, and this one does not have them."""
    newest(report).filter(document__in=document_ids).update(until=report.pk)


def delete_retired(report: Report) -> None:
    """Only the latest report is browsed by document. A page may just be reading the one before it."""
    retired = DocumentResult.objects.filter(round=report.round_id, until__lt=report.pk)
    while True:
        began = time.monotonic()
        deleted, _ = DocumentResult.objects.filter(pk__in=retired.values("pk")[:ROWS_A_DELETE]).delete()
        if deleted < ROWS_A_DELETE:
            return
        if connection.vendor == "sqlite":  # Its writers do not queue, so they need a gap to get in.
            time.sleep(time.monotonic() - began)
