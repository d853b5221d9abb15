from contextlib import suppress
from typing import Any

from agreement.comparing import comparisons
from agreement.computing import details, headline, parts, storing
from agreement.computing.blocks import Block, Tallier
from agreement.computing.whole import Measured
from agreement.measures.garbage import without_garbage_collection
from agreement.measures.pooling.ground import chance_in
from agreement.models import Report, RoundSums
from agreement.pooled import sums
from annotation.models import Round
from common.errors import Refusal
from jobs.registry import Run, handler


@handler("report")
@without_garbage_collection()
def compute_report(
    run: Run, report_id: int, revision: int | None = None, passes: int = 0, chance: list[Any] | None = None
) -> None:
    """Runs again after each set of parts. `revision` is the round's when the first set began."""
    report = _report(report_id)
    if revision is None:
        # Read before the submissions are, so one that arrives meanwhile leaves the report marked stale.
        revision = report.round.revision
        if not headline.align(run, report, then={"revision": revision}):
            return None
    measured = Measured(run, report)
    if chance:  # The figures are written, and the parts have tallied the details.
        return details.write(run, measured, revision, chance, may_split=False)
    if not headline.sample(run, measured, passes, then={"revision": revision, "passes": passes + 1}):
        return None
    figures = headline.write(run, measured, revision)
    return details.write(run, measured, revision, list(chance_in(figures)), may_split=True)


@handler("report.align")
@without_garbage_collection()
def align_part(
    run: Run, report_id: int, document_ids: list[int], all_given: bool, are_neighbours: bool
) -> None:
    report = _report(report_id)
    rows = parts.align(report, document_ids, run.pulse, all_given=all_given, are_neighbours=are_neighbours)
    store_rows = storing.replacing_measurements(report, rows)
    details.prepare(report, sorted(document_ids), run.pulse)
    with run.finishing():
        store_rows()


@handler("report.sample")
@without_garbage_collection()
def sample_part(run: Run, report_id: int, donors: list[tuple[int, list[int]]], samples: int) -> None:
    report = _report(report_id)
    store = storing.replacing_measurements(report, parts.sample(report, dict(donors), samples, run.pulse))
    with run.finishing():
        store()


@handler("report.tally")
@without_garbage_collection()
def tally_part(run: Run, report_id: int, chance: list[Any], blocks: list[list[Any]]) -> None:
    details.tally(run, Tallier(_report(report_id), chance), [Block(*own) for own in blocks])


@handler("sums")
def compute_sums(run: Run) -> None:
    """Each round is stored as soon as it is done, so no group waits for a later one or fails with another."""
    waiting = RoundSums.objects.filter(job=run.job).order_by("pk").values_list("round", flat=True)
    rounds = list(Round.objects.filter(pk__in=waiting).select_related("version"))
    refusals = []
    for done, round_ in enumerate(rounds):
        run.progress(done / len(rounds), "Measuring agreement")
        try:
            found = sums.measured(round_, run.pulse)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            with run.writing():
                RoundSums.objects.filter(round=round_).update(**found)
    if refusals:
        raise refusals[0]


@handler("comparison")
def compare_reports(run: Run, before_id: int, after_id: int) -> None:
    run.progress(0, "Comparing the rounds")
    with suppress(Report.DoesNotExist):  # It has been replaced, and the page asks about its successor.
        comparisons([(_report(before_id), _report(after_id))], run.pulse)


def _report(report_id: int) -> Report:
    return Report.objects.select_related("round__version").get(pk=report_id)
