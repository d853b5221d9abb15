"""The work on a round as a whole: what is still lacking, and the pooled result."""

from collections.abc import Callable
from typing import Any

from django.db.models import Count

from agreement.computing.cases import cases_of
from agreement.computing.parts import divide, forget_changed_donors
from agreement.inputs import questions_of, settings_for
from agreement.measures import summaries
from agreement.measures.pooling import pool
from agreement.models import Case, DocumentResult, Measurement, Report
from annotation.models import Round, Status
from annotation.submissions import Submitted
from common.text import digest


def parts_to_align(round_: Round) -> list[list[int]]:
    submitted = round_.assignments.filter(status=Status.SUBMITTED)
    round_.measurements.exclude(document__in=submitted.values("document")).delete()
    sizes = submitted.values_list("document", "document__length").annotate(Count("id")).order_by("document")
    return list(divide(sizes))


class Measured:
    """The measurements of all of a round's documents."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.settings = settings_for(report.round.version.scheme, report.parameters)
        stored = report.round.measurements.order_by("document")
        self.rows = {row.summary["id"]: row for row in stored.defer("submissions", "key").iterator()}
        self.outline = [
            (name, length, len(self.rows[name].summary["annotators"]))
            for name, length in stored.values_list("document__name", "document__length")
        ]
        self.donors = summaries.donor_ids(self.outline, self.settings)
        for name, row in self.rows.items():
            forget_changed_donors(row, [self.rows[donor].fingerprint for donor in self.donors.get(name, [])])
        self.summaries = [row.summary for row in self.rows.values()]
        self.samples = summaries.samples_wanted(self.summaries, self.settings)

    def parts_to_sample(self) -> list[list[tuple[int, list[int]]]]:
        """Each part lists documents with their donors. Donors are of like length, so parts go by length."""
        donors, sizes = {}, []
        for name, length, submissions in sorted(self.outline, key=lambda document: document[1]):
            row, names = self.rows[name], self.donors.get(name, [])
            if summaries.lacks(row.summary, self.samples, bool(names)):
                donors[row.document_id] = [self.rows[donor].document_id for donor in names]
                sizes.append((row.document_id, length, submissions))
        return [[(pk, donors[pk]) for pk in part] for part in divide(sizes)]

    def fingerprint(self) -> str:
        return digest("".join(row.fingerprint for row in self.rows.values()))

    def identities(self) -> dict[str, str]:
        """Hashes that tell at a glance whether two reports had the same documents, or annotators."""
        annotators = {name for summary in self.summaries for name in summary["annotators"]}
        return {"documents": digest(repr(sorted(self.rows))), "annotators": digest(repr(sorted(annotators)))}

    def pooled(self) -> dict[str, Any]:
        questions = questions_of(self.report.round.version.scheme)
        return pool(self.summaries, questions=questions, settings=self.settings)

    def details(
        self, parts: list[dict[str, Any]], tally: Callable[[str, list[Case]], None]
    ) -> tuple[list[DocumentResult], list[Case]]:
        """Rows for some of the pooled result's "documents". `tally` gets each one's text and cases."""
        by_id = {self.rows[part["id"]].document_id: part for part in parts}
        stored = Measurement.objects.filter(round=self.report.round_id, document__in=by_id)
        headline = "gamma" if self.report.round.version.scheme.categories else "fleiss_kappa_labels"
        results, cases = [], list[Case]()
        for pk, text, entries in stored.order_by("document").values_list(
            "document", "document__text", "submissions"
        ):
            submissions, measures = [Submitted._make(entry) for entry in entries], by_id[pk]["measures"]
            results.append(
                DocumentResult(
                    report=self.report,
                    document_id=pk,
                    score=measures[headline]["value"],
                    submissions=len(submissions),
                    measures=measures,
                )
            )
            own = list(cases_of(self.report, pk, text, submissions, by_id[pk]["alignment"]))
            tally(text, own)
            cases += own
        return results, cases
