"""The second stage of a report: people, documents, findings and comparisons. It finishes the report."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.utils import timezone

from agreement.actions import delete_replaced_reports
from agreement.anchoring.measuring import anchoring_of
from agreement.comparing import prepare_comparisons
from agreement.computing import rows
from agreement.computing.blocks import Block, Tallier, blocks_of
from agreement.computing.memos import Memos
from agreement.computing.parts import Pulse
from agreement.computing.whole import Measured
from agreement.drift.periods import Drift, completion_times, drift_of
from agreement.findings.gathering import Gathering
from agreement.measures.pooling.blocks import WORK_A_BLOCK
from agreement.models import Report
from annotation.assistance.reliability import count_set_aside
from curation.browsing import listing
from jobs.registry import Run

# Less than this is done at once, which is quicker than handing it to other workers.
WORK_A_PART = 5 * WORK_A_BLOCK


def prepare(report: Report, document_ids: list[int], pulse: Pulse) -> None:
    """What a part of the first stage does for this one, so that workers share it: it lists the cases."""
    listing.refresh_changed(report.round, document_ids, lambda share: pulse())


def write(run: Run, measured: Measured, revision: int, chance: list[Any], *, may_split: bool) -> None:
    """`chance` is what `ground.chance_in` gave for the figures of these measurements."""
    report = measured.report
    if may_split:
        listing.refresh(report.round, lambda share: run.pulse())
    tallier, blocks = Tallier(report, chance), blocks_of(measured, chance)
    lacking = tallier.lacking(run, blocks)
    if may_split and len(parts := list(_divided(lacking))) > 1:
        work = [{"report_id": report.pk, "chance": chance, "blocks": part} for part in parts]
        then = {"revision": revision, "chance": chance}
        return run.split("report.tally", work, share=0.1, message="Looking at the disagreements", then=then)
    tally(run, tallier, lacking)
    if report.finished_at:  # It was restored from an archive, and keeps the figures that it had.
        return None
    run.progress(0.98, "Looking for patterns in the disagreements")
    people, tallies = tallier.totals(blocks)
    by_annotator = people.people()
    tallies.measure_pairs(by_annotator["pairs"])
    report.findings = findings = Gathering(measured, tallies).findings(run.pulse)
    if drift := _drift(measured, run.pulse):
        findings["drift"] = drift
    if set_aside := count_set_aside([report.round]):
        findings["set_aside"] = set_aside
    if anchoring := anchoring_of(report.round, measured.settings, run.pulse):
        findings["anchoring"] = anchoring
    run.progress(0.99, "Comparing with the other rounds")
    prepare_comparisons(report, run.pulse)
    with run.finishing():
        Report.objects.filter(pk=report.pk).update(
            by_annotator=by_annotator, findings=findings, finished_at=timezone.now()
        )
    rows.delete_retired(report)
    return delete_replaced_reports(report)


def tally(run: Run, tallier: Tallier, blocks: list[Block]) -> None:
    """Each few blocks are stored as soon as they are done, and harmless to do twice."""
    for some in _divided(blocks):
        store = tallier.tally(some, run.pulse)
        with run.writing():
            store()


def _divided(blocks: list[Block]) -> Iterator[list[Block]]:
    part, work = [], 0
    for block in blocks:
        part.append(block)
        if (work := work + block.work) >= WORK_A_PART:
            yield part
            part, work = [], 0
    if part:
        yield part


def _drift(measured: Measured, pulse: Pulse) -> Drift | None:
    report, compared = measured.report, {own.id for own in measured.outline if own.submissions > 1}
    times = {name: time for name, time in completion_times(report.round).items() if name in compared}
    samples, memos = report.figures["settings"]["samples"], Memos(report.round_id, "drift")
    ledger_of = partial(measured.ledger_of, memos=memos)
    drift = drift_of(ledger_of, times, report.scheme, measured.settings, samples, pulse)
    memos.forget_others()
    return drift
