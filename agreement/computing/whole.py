"""The work on a round as a whole: what is still lacking, and the pooled result."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import cast

from django.db.models import Count

from agreement.computing.parts import divide, donors_key, forget_changed_donors
from agreement.inputs import attributes_of, questions_of, settings_for, structure_of
from agreement.measures.chance.donors import Outline
from agreement.measures.chance.expected import Model
from agreement.measures.pooling import summaries
from agreement.measures.pooling.entries import ledger_of
from agreement.measures.pooling.figures import Pooled, pool_figures
from agreement.measures.pooling.summary import Summary
from agreement.measures.spans.disorder import first_samples
from agreement.models import Measurement, Report
from annotation.assistance.reliability import measured_submissions
from annotation.models import Round, Status
from common.text import digest

SUMMARIES_A_READ = 500


def parts_to_align(round_: Round) -> list[list[int]]:
    """Assisted documents are not measured, but they are in the parts, which also list the cases."""
    round_.measurements.exclude(document__in=measured_submissions(round_).values("document")).delete()
    submitted = round_.assignments.filter(status=Status.SUBMITTED)
    sizes = submitted.values_list("document", "document__length").annotate(Count("id")).order_by("document")
    return list(divide(sizes))


class Measured:
    """The measurements of all of a round's documents. Their summaries are long, and read only on demand."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.settings = settings_for(report.round.version.scheme, report.parameters)
        self._stored = report.round.measurements.order_by("document")
        columns = (
            "pk",
            "document",
            "document__name",
            "document__length",
            "summary__annotators",
            "summary__breadth",
        )
        listed = self._stored.values_list(*columns, "fingerprint", "donors_key")
        self.ids, self.outline, self._fingerprints, self._donors_keys = {}, [], {}, {}
        # By document, a number that is new whenever its summary is. One that is gone has none.
        self.versions: dict[int, int] = {}
        for version, pk, name, length, annotators, breadth, fingerprint, key in listed:
            self.ids[name], self._fingerprints[name], self._donors_keys[name] = pk, fingerprint, key
            self.versions[pk] = version
            self.outline.append(Outline(name, length, len(annotators), *breadth))
        self.donors = summaries.donor_ids(self.outline, self.settings.chance)
        self._model = cast(Model, self.settings.chance)

    def changed_since(self, versions: dict[int, int]) -> set[int]:
        """The documents that are new, changed or gone since these were the `versions`."""
        return {pk for pk, _ in versions.items() ^ self.versions.items()}

    def stream(self, document_ids: Iterable[int] | None = None) -> Iterator[tuple[int, Summary]]:
        """All documents' ids with their summaries, or those of some, by id and a few at a time."""
        ids = sorted(self.versions.keys() if document_ids is None else self.versions.keys() & document_ids)
        for start in range(0, len(ids), SUMMARIES_A_READ):
            some = self._stored.filter(document__in=ids[start : start + SUMMARIES_A_READ])
            for row in some.only("document", "summary", "donors_key"):
                forget_changed_donors(row, self._donor_fingerprints(row.summary["id"]))
                yield row.document_id, row.summary

    @cached_property
    def rows(self) -> dict[str, Measurement]:
        rows = {row.summary["id"]: row for row in self._stored.defer("submissions", "key").iterator()}
        for name, row in rows.items():
            forget_changed_donors(row, self._donor_fingerprints(name))
        return rows

    @cached_property
    def summaries(self) -> list[Summary]:
        return [row.summary for row in self.rows.values()]

    def parts_to_sample(self) -> tuple[list[list[tuple[int, list[int]]]], int]:
        """Parts that list documents with their donors, and the number of samples that each should reach."""
        samples = first_samples(self.settings)
        # Those with new donors need their first samples, whatever the summaries say.
        lacking = {n for n in self.donors if self._donors_keys[n] != donors_key(self._donor_fingerprints(n))}
        if not lacking:
            samples = summaries.samples_wanted(self.summaries, self.settings)
            lacking = {
                name
                for name, row in self.rows.items()
                if summaries.lacks(row.summary, samples, [self._model] if name in self.donors else [])
            }
        # Donors are of like length, so parts go by length.
        outline = sorted((own for own in self.outline if own.id in lacking), key=lambda own: own.length)
        donors = {
            self.ids[name]: [self.ids[donor] for donor in self.donors.get(name, [])] for name in lacking
        }
        parts = divide((self.ids[own.id], own.length, own.submissions) for own in outline)
        return [[(pk, donors[pk]) for pk in part] for part in parts], samples

    def _donor_fingerprints(self, name: str) -> list[str]:
        return [self._fingerprints[donor] for donor in self.donors.get(name, [])]

    def fingerprint(self) -> str:
        return digest("".join(row.fingerprint for row in self.rows.values()))

    def identities(self) -> dict[str, str]:
        """Hashes that tell at a glance whether two reports had the same documents, or annotators."""
        annotators = {name for summary in self.summaries for name in summary["annotators"]}
        return {"documents": digest(repr(sorted(self.rows))), "annotators": digest(repr(sorted(annotators)))}

    def pooled(self) -> Pooled:
        scheme = self.report.round.version.scheme
        return pool_figures(
            ledger_of(self.summaries),
            questions=questions_of(scheme),
            attributes=attributes_of(scheme),
            structure=structure_of(scheme),
            settings=self.settings,
        )
