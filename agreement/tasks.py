import hashlib
import json
from typing import Any

from django.utils import timezone

from agreement import measures
from agreement.inputs import measurable, questions_of, settings_for
from agreement.models import DocumentResult, Report
from annotation.models import Document, Status
from annotation.submissions import Submitted, with_submissions
from jobs.registry import Run, handler


@handler("report")
def compute_report(run: Run, report_id: int) -> None:
    # The revision is read first: a submission that arrives meanwhile leaves the report marked stale.
    report = Report.objects.select_related("round__version").get(pk=report_id)
    round_, scheme = report.round, report.round.version.scheme
    run.progress(0, "Reading the submissions")
    submitted = round_.assignments.filter(status=Status.SUBMITTED)
    work = list(with_submissions(Document.objects.filter(pk__in=submitted.values("document")), submitted))
    result = measures.measure(
        [measurable(document, submissions, scheme) for document, submissions in work],
        questions=questions_of(scheme),
        settings=settings_for(scheme, report.parameters),
        progress=lambda share: run.progress(share, "Measuring agreement"),
    )
    rows = [_row(report, *pair, part) for pair, part in zip(work, result.pop("documents"), strict=True)]
    content = json.dumps(
        [(document.text_hash, submissions) for document, submissions in work], sort_keys=True
    )
    with run.finishing():
        DocumentResult.objects.bulk_create(rows, batch_size=1000)
        Report.objects.filter(pk=report_id).update(
            result=result,
            round_revision=round_.revision,
            fingerprint=hashlib.sha256(content.encode()).hexdigest(),
            finished_at=timezone.now(),
        )


def _row(
    report: Report, document: Document, submissions: list[Submitted], part: dict[str, Any]
) -> DocumentResult:
    def described(submission: int, index: int) -> list[Any]:
        span = submissions[submission].work["spans"][index]
        return [submissions[submission].annotator_id, span["start"], span["end"], span["category"]]

    headline = "gamma" if report.round.version.scheme.categories else "fleiss_kappa_labels"
    return DocumentResult(
        report=report,
        document=document,
        score=part["measures"][headline]["value"],
        submissions=len(submissions),
        measures=part["measures"],
        alignment=[
            {"disorder": group["disorder"], "spans": [described(*unit) for unit in group["spans"]]}
            for group in part["alignment"]
        ],
    )
