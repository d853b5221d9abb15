"""The first stage of a report: its pooled figures, which are shown before the rest is there."""

from typing import Any

from agreement.computing import parts, storing
from agreement.computing.same_spans import has_evidently_given_spans
from agreement.computing.whole import Measured, parts_to_align
from agreement.measures.shapes import Figures
from agreement.models import Measurement, Report
from agreement.structure.families import documents_with, families_in
from jobs.registry import Run

ALIGNING, SAMPLING = "Aligning the annotations", "Working out chance agreement"


def align(run: Run, report: Report, then: dict[str, Any]) -> bool:
    """Measure the documents that have changed. Returns False if it has left that to parts."""
    all_given = has_evidently_given_spans(report.round)
    work = parts_to_align(run, report, all_given=all_given)
    if len(work) > 1:
        arguments = [{"report_id": report.pk, "all_given": all_given, **own._asdict()} for own in work]
        run.split("report.align", arguments, share=0.7, message=ALIGNING, then=then)
        return False
    for ids, are_neighbours in work:
        run.progress(0, ALIGNING)
        rows = parts.align(report, ids, run.pulse, all_given=all_given, are_neighbours=are_neighbours)
        _store(run, report, rows)
    return True


def sample(run: Run, measured: Measured, passes: int, then: dict[str, Any]) -> bool:
    """Draw the chance samples that are lacking. Returns False if it has left some to parts."""
    report = measured.report
    while True:
        work, samples = measured.parts_to_sample()
        if len(work) != 1:
            break
        run.progress(max(0.7, run.job.progress), SAMPLING)
        _store(run, report, rows := parts.sample(report, dict(work[0]), samples, run.pulse))
        measured.note(rows)
    if work:
        arguments = [{"report_id": report.pk, "donors": donors, "samples": samples} for donors in work]
        # Nobody knows how many passes it will take, so each gets half of the one before.
        run.split("report.sample", arguments, share=0.08 / 2**passes, message=SAMPLING, then=then)
    return not work


def _store(run: Run, report: Report, rows: list[Measurement]) -> None:
    store = storing.replacing_measurements(report, rows)
    with run.writing():
        store()


def write(run: Run, measured: Measured, revision: int) -> Figures:
    """Store the figures in the unfinished report. One that was restored keeps those that it had."""
    run.progress(0.96, "Putting the report together")
    report, pooled = measured.report, measured.pooled()
    if report.finished_at:
        return pooled
    result: dict[str, Any] = {**pooled, "measured": measured.identities()}
    if families := families_in(pooled):
        result["documents_with"] = {own.key: documents_with(own, measured.ledger) for own in families}
    fields = {"result": result, "round_revision": revision, "fingerprint": measured.fingerprint()}
    with run.writing():
        Report.objects.filter(pk=report.pk).update(**fields)
    vars(report).update(fields)
    return pooled
