"""The work on a part of a round's documents. It is stored as it is done, and harmless to do twice."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import cast

from agreement import measures
from agreement.computing.stamps import LIMIT, number_for, read_with_keys
from agreement.inputs import attributes_of, measurable, settings_for, structure_of
from agreement.measures.chance.expected import Model
from agreement.measures.inputs import PastLimitError
from agreement.measures.pooling import summaries
from agreement.measures.pooling.entries import entries_of
from agreement.measures.pooling.ledger import pack
from agreement.measures.pooling.summary import Summary, outline_of
from agreement.measures.spans.disorder import first_samples
from agreement.models import Measurement, Report
from annotation.assistance.reliability import measured_submissions
from annotation.submissions import Submitted
from common.errors import Refusal
from common.id_lists import id_list
from common.text import digest

Pulse = Callable[[], None]

# About 500 short documents, or one play.
WORK_A_PART = 200_000


def divide(sizes: Iterable[tuple[int, float, int]]) -> list[list[int]]:
    """Parts of about equal work, from each document's id, length and number of submissions.

    There is only one where the work is too little to share.
    """
    works = [(pk, (200 + length) * max(1, submissions**2 // 9)) for pk, length, submissions in sizes]
    most = min(WORK_A_PART, max(WORK_A_PART / 4, sum(work for _, work in works) / 2))
    parts, total = list[list[int]](), most
    for pk, work in works:
        if total >= most:
            parts.append([])
            total = 0
        parts[-1].append(pk)
        total += work
    return parts


def salt_of(report: Report, *, all_given: bool) -> int:
    """A hash of all that a document's measurement depends on, besides its submissions."""
    parameters, scheme = json.dumps(report.parameters, sort_keys=True), report.round.version.scheme
    return number_for(summaries.VERSION, parameters, scheme.model_dump_json(), all_given)


@contextmanager
def _refusing_past_limits() -> Iterator[None]:
    try:
        yield
    except PastLimitError as error:
        raise Refusal(str(error)) from None


@_refusing_past_limits()
def align(
    report: Report, document_ids: list[int], pulse: Pulse, *, all_given: bool, are_neighbours: bool
) -> list[Measurement]:
    """New measurements of these documents.

    Documents that `are_neighbours` draw their first samples from each other while they are at hand. That is
    right for all but those at the ends, whose `donors_key` then shows that they need others.
    """
    round_, scheme = report.round, report.round.version.scheme
    settings, rows, documents = settings_for(scheme, report.parameters), [], []
    salt = salt_of(report, all_given=all_given)
    for document, key, own in read_with_keys(measured_submissions(round_), document_ids, salt):
        documents.append(measurable(document, own, scheme, all_given=all_given))
        row = Measurement(round_id=round_.pk, document_id=document.pk, key=key, submissions=own)
        row.fingerprint = digest(json.dumps([document.text_hash, [s[2:] for s in own]], sort_keys=True))
        rows.append(row)
    found = summaries.summarize(
        documents, settings, attributes=attributes_of(scheme), structure=structure_of(scheme), pulse=pulse
    )
    for row, summary in zip(rows, found, strict=True):
        row.summary = summary
    by_name = {own.id: (row, own) for row, own in zip(rows, documents, strict=True)}
    lent = summaries.donor_ids(map(outline_of, found), settings.chance) if are_neighbours else {}
    donors = {name: lent.get(name, []) for name in by_name}
    return _completed(by_name, donors, first_samples(settings), settings, pulse)


@_refusing_past_limits()
def sample(
    report: Report, donor_ids: Mapping[int, list[int]], samples: int, pulse: Pulse
) -> list[Measurement]:
    """The measurements of the documents that are the keys of `donor_ids`, with `samples` chance samples."""
    scheme, stored = report.round.version.scheme, report.round.measurements.select_related("document")
    lenders = set().union(*donor_ids.values()) - donor_ids.keys()
    rows = [
        *stored.filter(document__in=id_list(donor_ids)).defer("sums"),
        *stored.filter(document__in=id_list(lenders)).defer("sums", "summary"),
    ]
    names = {row.document_id: row.document.name for row in rows}
    by_name = {
        row.document.name: (row, measurable(row.document, map(Submitted._make, row.submissions), scheme))
        for row in rows
    }
    donors = {names[pk]: [names[donor] for donor in own] for pk, own in donor_ids.items()}
    return _completed(by_name, donors, samples, settings_for(scheme, report.parameters), pulse)


def donors_key(keys: Iterable[int]) -> int:
    """The keys are hashes, so their sum is one too. It is 0 without donors."""
    return sum(keys) % LIMIT


def _completed(
    by_name: Mapping[str, tuple[Measurement, measures.Document]],
    donors: Mapping[str, Sequence[str]],
    samples: int,
    settings: measures.Settings,
    pulse: Pulse,
) -> list[Measurement]:
    """The rows of the keys of `donors`, ready to be stored."""
    rows, documents = [by_name[name][0] for name in donors], [by_name[name][1] for name in donors]
    for row, own in zip(rows, donors.values(), strict=True):
        # Borrowed samples are drawn from other documents, and hold only while those stay the same.
        if row.donors_key != (key := donors_key(by_name[donor][0].key for donor in own)):
            row.donors_key, row.summary["mix"], row.summary["corpus"] = key, None, None
    model = cast(Model, settings.chance)
    lent = {name: [by_name[donor][1] for donor in own] for name, own in donors.items() if own}
    found = summaries.complete(
        documents, [row.summary for row in rows], samples, {model: lent}, settings, pulse=pulse
    )
    for row, summary in zip(rows, found, strict=True):
        _fill(row, summary, model)
    return rows


def _fill(row: Measurement, summary: Summary, model: Model) -> None:
    _, row.length, row.annotators, row.spans, row.breadth = outline_of(summary)
    row.samples = len(chance["costs"]) if (chance := summary[model]) else 0
    row.team, row.summary, row.sums = summary["annotators"], summary, pack(entries_of(summary))
