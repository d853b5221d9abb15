"""Blocks of documents, whose tallies are kept so that a report only has to add them up."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet, Sum
from pydantic_core import from_json

from agreement.computing import rows
from agreement.computing.memos import as_text, key_of
from agreement.computing.whole import Measured
from agreement.findings.listed import by_document
from agreement.findings.tallies import Tallies
from agreement.inputs import questions_of, settings_for, structure_of
from agreement.measures.pooling.blocks import cut_into_blocks
from agreement.measures.pooling.ground import Ground
from agreement.measures.pooling.people import MOST_PAIRS, PeopleSums, listed_pairs, pairs_in
from agreement.measures.scope import scope_of
from agreement.models import Memo, Report
from annotation.models import Document
from common.id_lists import id_list
from common.inserting import compress_quickly, insert_rows
from curation.browsing.cards import member_names
from curation.cases.case import Kind
from curation.models import ListedCase
from jobs.registry import Run

KIND = "block"
BLOCKS_A_READ = 50


class Block(NamedTuple):
    key: str
    documents: list[int]
    pairs: list[Any] | None  # the pairs of annotators that get figures, or None for all
    work: int


def blocks_of(measured: Measured, chance: list[Any]) -> list[Block]:
    report, cases = measured.report, _case_stamps(measured.report)
    shared = key_of(
        report.parameters,
        report.round.version.scheme.model_dump_json(),
        chance,
        report.start.given,
        rows.leading_measure(report),
        "given_categories" in report.figures,
    )
    annotators = report.figures["counts"]["annotators"]
    listed = listed_pairs(measured.teams.values()) if annotators * (annotators - 1) > 2 * MOST_PAIRS else None
    blocks = []
    for names, work in cut_into_blocks(measured.outline):
        ids = sorted(measured.ids[name] for name in names)
        pairs = None
        if listed is not None:
            pairs = sorted({pair for name in names for pair in pairs_in(measured.teams[name])} & listed)
        key = key_of(shared, [(measured.versions[pk], cases.get(pk)) for pk in ids], pairs)
        blocks.append(Block(key, ids, pairs, work))
    return blocks


def _case_stamps(report: Report) -> dict[int, tuple[int, int]]:
    """A lead's decision can regroup a document's cases, and then they get new rows."""
    scheme = report.round.version.scheme
    if not (scheme.categories or scheme.boundary_task):
        return {}
    stamps = _cases(report).values_list("document").annotate(Count("pk"), Sum("pk")).order_by()
    return {pk: (count, int(total)) for pk, count, total in stamps}


def _cases(report: Report) -> QuerySet[ListedCase]:
    """Answers are read from the summaries."""
    return report.round.cases.exclude(kind=Kind.ANSWER)


class Tallier:
    def __init__(self, report: Report, chance: list[Any]) -> None:
        self.report, scheme = report, report.round.version.scheme
        settings = settings_for(scheme, report.parameters)
        scope = scope_of(None, settings)
        self.ground = Ground(settings, questions_of(scheme), structure_of(scheme), scope, *chance)
        self._names, self._stored = member_names(report.round), report.round.memos.filter(kind=KIND)

    def lacking(self, run: Run, blocks: list[Block]) -> list[Block]:
        """The blocks that lack their tallies or a document's row.

        Other blocks' tallies are deleted, because the rows that were written with them are about to change.
        """
        with_rows = set(rows.newest(self.report).values_list("document", flat=True))
        stored = set(self._stored.values_list("key", flat=True))
        kept = stored & {block.key for block in blocks if with_rows.issuperset(block.documents)}
        gone = with_rows.difference(*(block.documents for block in blocks))
        if stored - kept or gone:
            with run.writing():
                self._stored.filter(key__in=stored - kept).delete()
                rows.retire(self.report, gone)
        return [block for block in blocks if block.key not in kept]

    def tally(self, blocks: list[Block], pulse: Callable[[], None]) -> Callable[[], None]:
        """A function that stores the blocks' tallies and their documents' rows."""
        report, ids, memos = self.report, [pk for block in blocks for pk in block.documents], {}
        summaries = dict(
            report.round.measurements.filter(document__in=id_list(ids)).values_list("document", "summary")
        )
        texts = dict(Document.objects.filter(pk__in=id_list(ids)).order_by().values_list("pk", "text"))
        cases = by_document(_cases(report).filter(document__in=id_list(ids)))
        for block in blocks:
            pulse()
            people, tallies = self._empty()
            own = {pk: summaries[pk] for pk in block.documents if pk in summaries and pk in texts}
            by_name = sorted(own.values(), key=lambda summary: summary["id"])  # as `pool` adds them
            people.add(by_name, None if block.pairs is None else set(map(tuple, block.pairs)))
            tallies.add_summaries(list(own.values()))
            for pk in own:
                tallies.add_cases(texts[pk], cases.get(pk, []))
            value = as_text([people.dumped(), tallies.dumped()])
            memos[block.key] = value
        write_rows = rows.replacing(report, summaries, self.ground)

        def write() -> None:
            compress_quickly()
            write_rows()
            self._stored.filter(key__in=memos).delete()
            insert_rows(Memo(round=report.round, kind=KIND), ["key", "value"], memos.items())

        return write

    def totals(self, blocks: list[Block]) -> tuple[PeopleSums, Tallies]:
        people, tallies = self._empty()
        for start in range(0, len(blocks), BLOCKS_A_READ):
            keys = [block.key for block in blocks[start : start + BLOCKS_A_READ]]
            values = dict(self._stored.filter(key__in=keys).values_list("key", "value"))
            for key in keys:
                for total, part in zip((people, tallies), from_json(values[key]), strict=True):
                    total.absorb(part)
        return people, tallies

    def _empty(self) -> tuple[PeopleSums, Tallies]:
        scheme, alpha = self.report.round.version.scheme, self.ground.settings.alpha
        return PeopleSums(self.ground), Tallies(scheme, self.report.start, self._names, alpha)
