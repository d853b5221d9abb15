"""The first stage of a report: its pooled figures, which are shown before the rest is there."""

from typing import Any

from agreement.computing.whole import Measured
from agreement.measures.pooling.figures import Pooled
from agreement.models import Report
from agreement.structure.families import documents_with, families_in
from jobs.registry import Run


def write(run: Run, measured: Measured, revision: int) -> Pooled:
    """Store the figures in the unfinished report. One that was restored keeps those that it had."""
    run.progress(0.96, "Putting the report together")
    report, pooled = measured.report, measured.pooled()
    if report.finished_at:
        return pooled
    result: dict[str, Any] = {**pooled.figures, "measured": measured.identities()}
    if families := families_in(pooled.figures):
        result["documents_with"] = {own.key: documents_with(own, pooled.structure.ledger) for own in families}
    fields = {"result": result, "round_revision": revision, "fingerprint": measured.fingerprint()}
    with run.writing():
        Report.objects.filter(pk=report.pk).update(**fields)
    vars(report).update(fields)
    return pooled
