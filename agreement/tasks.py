from django.utils import timezone

from agreement.computing import parts
from agreement.computing.whole import Measured, parts_to_align
from agreement.findings.gathering import Gathering
from agreement.models import Case, DocumentResult, Report
from jobs.registry import Run, handler

ROWS_A_WRITE = 500


@handler("report")
def compute_report(run: Run, report_id: int, revision: int | None = None, passes: int = 0) -> None:
    """Runs again after each set of parts. `revision` is the round's when the first set began."""
    report = _report(report_id)
    if revision is None:
        # Read before the submissions are, so one that arrives meanwhile leaves the report marked stale.
        revision = report.round.revision
        if work := [{"report_id": report_id, "document_ids": ids} for ids in parts_to_align(report.round)]:
            then = {"revision": revision}
            return run.split("report.align", work, share=0.6, message="Aligning the annotations", then=then)
    measured = Measured(report)
    work = [
        {"report_id": report_id, "donors": donors, "samples": measured.samples}
        for donors in measured.parts_to_sample()
    ]
    if work:
        # Nobody knows how many passes it will take, so each gets half of the one before.
        share, then = 0.18 / 2**passes, {"passes": passes + 1}
        return run.split(
            "report.sample", work, share=share, message="Working out chance agreement", then=then
        )
    return _finish(run, measured, revision)


@handler("report.align")
def align_part(run: Run, report_id: int, document_ids: list[int]) -> None:
    rows = parts.align(_report(report_id), document_ids, run.pulse)
    with run.finishing():
        parts.store(rows)


@handler("report.sample")
def sample_part(run: Run, report_id: int, donors: list[tuple[int, list[int]]], samples: int) -> None:
    rows = parts.sample(_report(report_id), dict(donors), samples, run.pulse)
    with run.finishing():
        parts.store(rows)


def _report(report_id: int) -> Report:
    return Report.objects.select_related("round__version").get(pk=report_id)


def _finish(run: Run, measured: Measured, revision: int) -> None:
    run.progress(0.96, "Putting the report together")
    result = measured.pooled()
    documents, gathering = result.pop("documents"), Gathering(measured)
    # In short writes, which keep no annotator waiting. Nobody sees them until the report is finished.
    for start in range(0, len(documents), ROWS_A_WRITE):
        rows, cases = measured.details(documents[start : start + ROWS_A_WRITE], gathering.add)
        run.pulse()
        DocumentResult.objects.bulk_create(rows, ignore_conflicts=True)
        Case.objects.bulk_create(cases, ignore_conflicts=True, batch_size=2000)
    run.progress(0.98, "Looking for patterns in the disagreements")
    findings = gathering.findings(result["measures"], run.pulse)
    result["measured"] = measured.identities()
    by_annotator = {key: result.pop(key) for key in ("pairs", "annotators")}
    with run.finishing():
        Report.objects.filter(pk=measured.report.pk).update(
            result=result,
            by_annotator=by_annotator,
            findings=findings,
            round_revision=revision,
            fingerprint=measured.fingerprint(),
            finished_at=timezone.now(),
        )
    # Only a round's latest report is browsed, and its rows are as many as the spans.
    for model in Case, DocumentResult:
        model.objects.filter(report__round=measured.report.round_id, report__lt=measured.report.pk).delete()
