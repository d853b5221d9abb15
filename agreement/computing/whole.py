"""The work on a round as a whole: what is still lacking, and the pooled result."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from agreement.computing import groups
from agreement.computing.memos import Memos
from agreement.computing.parts import divide, donors_key, salt_of
from agreement.computing.stamps import stamps_of
from agreement.inputs import attributes_of, questions_of, settings_for, structure_of
from agreement.measures.chance.donors import NEIGHBOURS, Outline, donor_order, donor_places, in_donor_order
from agreement.measures.pooling import summaries
from agreement.measures.pooling.figures import pool_figures
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.pooling.summary import Summary
from agreement.measures.shapes import Figures
from agreement.measures.spans.disorder import first_samples
from agreement.models import Measurement, Report
from annotation.assistance.reliability import measured_submissions
from common.text import digest
from jobs.registry import Run

SUMMARIES_A_READ = 500
ROWS_A_DELETE = 2000


class ToAlign(NamedTuple):
    document_ids: list[int]
    are_neighbours: bool


def parts_to_align(run: Run, report: Report, *, all_given: bool) -> list[ToAlign]:
    """The documents whose submissions or settings have changed. It forgets those that are gone."""
    round_ = report.round
    stamps = stamps_of(measured_submissions(round_), salt_of(report, all_given=all_given))
    known = dict(round_.measurements.values_list("document", "key"))
    gone = list(known.keys() - stamps.keys())
    for start in range(0, len(gone), ROWS_A_DELETE):
        with run.writing():
            round_.measurements.filter(document__in=gone[start : start + ROWS_A_DELETE]).delete()
    changed = [(pk, own) for pk, own in stamps.items() if known.get(pk) != own.key]
    changed.sort(key=lambda item: (item[1].submissions > 1, donor_order(item[1].name, item[1].length)))
    # A part holds its documents' donors only if none is left out, and if it is longer than its two ends.
    is_all, parts = len(changed) == len(stamps), divide((pk, s.length, s.submissions) for pk, s in changed)
    return [ToAlign(part, is_all and (len(parts) == 1 or len(part) > 4 * NEIGHBOURS)) for part in parts]


class _Held(NamedTuple):
    key: int
    donors_key: int
    samples: int
    fingerprint: str


class Measured:
    """The measurements of all of a round's documents. Their summaries are long, and read only on demand."""

    def __init__(self, run: Run, report: Report) -> None:
        self.report, self._run = report, run
        self.settings = settings_for(report.round.version.scheme, report.parameters)
        self._stored = report.round.measurements.order_by("document")
        self.ids: dict[str, int] = {}
        # By document, a number that is new whenever its summary is. One that is gone has none.
        self.versions: dict[int, int] = {}
        self.outline: list[Outline] = []
        self._held: dict[str, _Held] = {}
        columns = "pk", "document", "document__name", "length", "annotators", "spans", "breadth"
        for row in self._stored.values_list(*columns, *_Held._fields):
            version, pk, name = row[:3]
            self.ids[name], self.versions[pk], self._held[name] = pk, version, _Held._make(row[7:])
            self.outline.append(Outline._make(row[2:7]))

    def note(self, rows: list[Measurement]) -> None:
        """Take in new samples that were just stored, which is quicker than reading all again."""
        changed = self._stored.filter(document__in=[row.document_id for row in rows])
        for version, pk, name, *held in changed.values_list(
            "pk", "document", "document__name", *_Held._fields
        ):
            self.versions[pk], self._held[name] = version, _Held._make(held)
        vars(self).pop("ledger", None)

    def stream(self, document_ids: Iterable[int] | None = None) -> Iterator[tuple[int, Summary]]:
        """All documents' ids with their summaries, or those of some, by id and a few at a time."""
        ids = sorted(self.versions.keys() if document_ids is None else self.versions.keys() & document_ids)
        for start in range(0, len(ids), SUMMARIES_A_READ):
            some = self._stored.filter(document__in=ids[start : start + SUMMARIES_A_READ])
            yield from some.values_list("document", "summary")

    @cached_property
    def teams(self) -> dict[str, list[str]]:
        return dict(self._stored.values_list("document__name", "team"))

    @cached_property
    def ledger(self) -> Ledger:
        states = {name: own[:3] for name, own in self._held.items()}
        return groups.kept_ledger(self._run, self.report.round, self._submissions, self.ids, states)

    def ledger_of(self, names: Collection[str], memos: Memos) -> Ledger:
        """That of some of the documents, whose groups' sums are kept in `memos`."""
        submissions = {name: self._submissions[name] for name in names}
        return groups.ledger_of(self.report.round, submissions, self.ids, self.versions, memos)

    @cached_property
    def _submissions(self) -> dict[str, int]:
        return {own.id: own.submissions for own in self.outline}

    def parts_to_sample(self) -> tuple[list[list[tuple[int, list[int]]]], int]:
        """Parts that list documents with their donors, and the number of samples that each should reach."""
        ordered, places, keys = self._donors
        held, samples = [self._held[own.id] for own in ordered], first_samples(self.settings)
        # Those with new donors need their first samples, whatever the ledger says.
        lacking = [place for place, own in enumerate(held) if own.donors_key != keys.get(place, 0)]
        if not lacking:
            samples = summaries.samples_wanted_in(self.ledger, self.settings)
            lacking = [place for place, own in enumerate(held) if 0 < own.samples < samples]
        ids = [self.ids[own.id] for own in ordered]
        parts = divide((place, ordered[place].length, ordered[place].submissions) for place in lacking)
        return [
            [(ids[own], [ids[donor] for donor in places.get(own, ())]) for own in part] for part in parts
        ], samples

    @cached_property
    def _donors(self) -> tuple[list[Outline], dict[int, Sequence[int]], dict[int, int]]:
        """The compared documents in order, and by each one's place those of its donors and their key."""
        ordered = in_donor_order(self.outline)
        places, keys = (
            donor_places(ordered, self.settings.chance),
            [self._held[own.id].key for own in ordered],
        )
        return (
            ordered,
            places,
            {place: donors_key(map(keys.__getitem__, own)) for place, own in places.items()},
        )

    def fingerprint(self) -> str:
        return digest("".join(own.fingerprint for own in self._held.values()))

    def identities(self) -> dict[str, str]:
        """Hashes that tell at a glance whether two reports had the same documents, or annotators."""
        annotators = {name for row in self.ledger.rows("teams") for name in row.names}
        return {"documents": digest(repr(sorted(self.ids))), "annotators": digest(repr(sorted(annotators)))}

    def pooled(self) -> Figures:
        scheme = self.report.round.version.scheme
        return pool_figures(
            self.ledger,
            questions=questions_of(scheme),
            attributes=attributes_of(scheme),
            structure=structure_of(scheme),
            settings=self.settings,
        )
