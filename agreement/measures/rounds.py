"""Measures a whole round in one process."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from .inputs import DEFAULTS, Document, Question, Settings
from .pooling import pool
from .results import Result
from .solver.problems import batches
from .summaries import Summary, add_samples, check_sample_count, missing_samples, summarize

_BATCH_WORK = 5000
_FIRST_PASS = 0.8  # the share of the progress bar that it takes


def measure(
    documents: Iterable[Document],
    *,
    questions: Sequence[Question] | None = None,
    settings: Settings = DEFAULTS,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """Every measure, pooled and for each document, as plain JSON. docs/measures.md describes the result.

    Without `questions`, those that were answered are taken in alphabetical order. `progress` is called with
    a share that rises to 1; an exception that it raises ends the work.
    """
    documents = list(documents)
    check_sample_count(documents, settings)
    report = progress or (lambda share: None)
    work = np.array([_work(document) for document in documents])
    parts = list(batches(work, _BATCH_WORK))
    summaries: list[Summary] = []
    for number, part in enumerate(parts, 1):
        summaries += summarize(documents[part], settings)
        report(_FIRST_PASS * number / len(parts))
    done = _FIRST_PASS
    while samples := missing_samples(summaries, settings):
        # Nobody knows how many passes it will take, so each gets half of what is left.
        step = (1 - done) / 2 / len(parts)
        for part in parts:
            summaries[part] = add_samples(documents[part], summaries[part], samples, settings)
            report(done := done + step)
    pooled = pool(summaries, questions=questions, settings=settings)
    report(1.0)
    return pooled


def gamma(documents: Iterable[Document], settings: Settings = DEFAULTS) -> Result:
    """Gamma, pooled over the documents.

    >>> from agreement.measures import Span, Submission
    >>> ada = [Span(0, 3, "Person")]
    >>> gamma([Document("d", "Ada met Tom.", [Submission("a", ada), Submission("b", ada)])])["value"]
    1.0
    """
    return measure(documents, settings=settings)["measures"]["gamma"]


def _work(document: Document) -> int:
    """A guess at the time a document takes, which only decides how often progress is reported."""
    spans = sum(len(submission.spans) for submission in document.submissions)
    return 1 + len(document.text) // 200 + spans * max(1, len(document.submissions) ** 2 // 9)
