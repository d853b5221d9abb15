"""The work done on each batch of documents. Its results are plain JSON and do not depend on the batching."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypedDict

from .disorder import (
    FIRST_SAMPLES,
    MOST_STORED_SAMPLES,
    Chance,
    Disorders,
    align_documents,
    sample_documents,
    samples_needed,
)
from .inputs import DEFAULTS, Document, Settings
from .kappa import Tally, tally_item
from .token_kappa import TokenTallies, tally_tokens


class Summary(TypedDict):
    """A document's sufficient statistics: every measure can be pooled from these alone."""

    id: str
    annotators: list[str]
    spans: dict[str, int]  # by category
    labels: dict[str, Tally]  # by question
    tokens: TokenTallies | None  # None with fewer than two submissions
    disorders: Disorders | None  # None without spans, too


def has_spans_to_compare(document: Document) -> bool:
    return len(document.submissions) > 1 and any(submission.spans for submission in document.submissions)


def check_sample_count(documents: Sequence[Document], settings: Settings) -> None:
    """Raise ValueError if more samples are asked for than fit in memory."""
    count = sum(map(has_spans_to_compare, documents))
    most = max(FIRST_SAMPLES, MOST_STORED_SAMPLES // max(1, count))
    if settings.samples and settings.samples > most:
        raise ValueError(
            f"{settings.samples:,} chance samples are too many for {count:,} documents. "
            f"Ask for {most:,} or fewer, or leave the number open."
        )


def summarize(documents: Sequence[Document], settings: Settings = DEFAULTS) -> list[Summary]:
    """Align and tally each document, and draw its first chance samples."""
    for document in documents:
        document.check()
    alignable = [document for document in documents if has_spans_to_compare(document)]
    disorders = iter(align_documents(alignable, settings, range(settings.samples or FIRST_SAMPLES)))
    return [
        Summary(
            id=document.id,
            annotators=[submission.annotator for submission in document.submissions],
            spans=dict(Counter(span[2] for submission in document.submissions for span in submission.spans)),
            labels=_tally_labels(document),
            tokens=tally_tokens(document) if len(document.submissions) > 1 else None,
            disorders=next(disorders) if has_spans_to_compare(document) else None,
        )
        for document in documents
    ]


def missing_samples(summaries: Sequence[Summary], settings: Settings = DEFAULTS) -> range:
    """The numbers of the samples that a whole round's summaries still lack; empty once they are enough."""
    disorders = [summary["disorders"] for summary in summaries if summary["disorders"]]
    return range(samples_drawn(summaries), samples_needed(disorders, settings))


def samples_drawn(summaries: Sequence[Summary]) -> int:
    counts = {len(summary["disorders"]["chance"]["costs"]) for summary in summaries if summary["disorders"]}
    if len(counts) > 1:
        raise ValueError(
            "These summaries hold different numbers of chance samples, so they cannot be pooled."
        )
    return max(counts, default=0)


def add_samples(
    documents: Sequence[Document], summaries: Sequence[Summary], samples: range, settings: Settings = DEFAULTS
) -> list[Summary]:
    """The documents' summaries with further chance samples. Those passed in are left as they are."""
    drawn = iter(sample_documents([d for d in documents if has_spans_to_compare(d)], settings, samples))
    extended = []
    for summary in summaries:
        copy = summary.copy()
        if disorders := summary["disorders"]:
            copy["disorders"] = {**disorders, "chance": _join(disorders["chance"], next(drawn))}
        extended.append(copy)
    return extended


def _join(old: Chance, new: Chance) -> Chance:
    return Chance(
        costs=old["costs"] + new["costs"],
        spans=old["spans"] + new["spans"],
        gaps=old["gaps"] + new["gaps"],
        effort=old["effort"] + new["effort"],
    )


def _tally_labels(document: Document) -> dict[str, Tally]:
    answers = defaultdict(list)
    for submission in document.submissions:
        for question, label in submission.labels.items():
            if label is not None:
                answers[question].append(label)
    return {question: tally_item(labels) for question, labels in answers.items()}
