"""Measures a whole round in one process."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from agreement.measures.chance.donors import Outline, breadth_of, donor_order
from agreement.measures.chance.expected import BORROWING
from agreement.measures.comparing.evidence import packed, without_free_text
from agreement.measures.cores import Pulse, in_processes
from agreement.measures.garbage import without_garbage_collection
from agreement.measures.inputs import (
    DEFAULTS,
    NO_STRUCTURE,
    Attributes,
    Document,
    Question,
    Settings,
    Structure,
)
from agreement.measures.interrupts import plain_interrupts
from agreement.measures.pooling.entries import ledger_of
from agreement.measures.pooling.figures import pool_figures
from agreement.measures.pooling.summaries import (
    Donors,
    Summary,
    check_sample_count,
    complete,
    donor_ids,
    lacks,
    pool,
    samples_wanted,
    summarize,
)
from agreement.measures.results import Result
from agreement.measures.scope import NO_ALIGNMENTS, ON_STRUCTURE, Scope, scope_of
from agreement.measures.shapes import RoundResult
from agreement.measures.solver.problems import batches
from agreement.measures.spans.disorder import first_samples
from agreement.measures.structures.declared import structure_in
from agreement.measures.structures.formulas import FORMULAS

_BATCH_WORK = 5000
_MANY_DOCUMENTS = 4000  # With fewer, starting processes takes about as long as they save.
_FIRST_PASS = 0.7  # the share of the progress bar that it takes


def measure(
    documents: Iterable[Document],
    *,
    questions: Sequence[Question] | None = None,
    attributes: Attributes | None = None,
    structure: Structure | None = None,
    settings: Settings = DEFAULTS,
    progress: Callable[[float], None] | None = None,
    only: Collection[str] | None = None,
) -> RoundResult:
    """Every measure, pooled and for each document, as plain JSON. docs/measures.md describes the result.

    Without `questions`, those that were answered are taken in alphabetical order, and one with a list for
    an answer is a set. `attributes` declares each category's attributes in the same way. Without `structure`,
    the relation types, the categories that form chains and the unit of boundaries are read from the data.
    `progress` is called with a share that rises to 1; an exception that it raises ends the work. `only` names
    the measures to compute, from MEASURES, ON_STRUCTURE, "pairs", "annotators", "attributes" and
    "given_categories".
    """
    given = without_free_text(list(documents), questions)
    scope, structure = scope_of(only, settings), structure or structure_in(given)
    with without_garbage_collection(is_worth_it=len(given) >= _MANY_DOCUMENTS):
        found = pooled_measures(given, questions, settings, scope, progress, attributes, structure)
        found["resampling"]["evidence"] = packed(given, questions, attributes, structure)
    # A measure that was asked for by name is there even if the documents have no such structure.
    for name in ON_STRUCTURE if only is not None else ():
        if name in scope:
            found["measures"].setdefault(name, FORMULAS[name].of(None))
    return found


def pooled_measures(
    given: Sequence[Document],
    questions: Sequence[Question] | None,
    settings: Settings,
    scope: Scope,
    progress: Callable[[float], None] | None = None,
    attributes: Attributes | None = None,
    structure: Structure = NO_STRUCTURE,
) -> RoundResult:
    """What `measure` returns, without the evidence that only `compare` reads."""
    report = progress or (lambda share: None)
    summaries = _summaries(given, settings, scope, report, attributes, structure)
    pooled = pool(
        summaries,
        questions=questions,
        attributes=attributes,
        structure=structure,
        settings=settings,
        only=scope,
    )
    report(1.0)
    return pooled


@plain_interrupts()
def _summaries(
    given: Sequence[Document],
    settings: Settings,
    scope: Scope,
    report: Callable[[float], None] = lambda share: None,
    attributes: Attributes | None = None,
    structure: Structure = NO_STRUCTURE,
) -> list[Summary]:
    """Each document's summary, with all the chance samples that the round needs."""
    check_sample_count(given, settings)
    # Without a text, the extent takes a pass over the spans, and it is often asked for.
    by_id = {own.id: own if own.text else replace(own, length=own.extent) for own in given}
    if len(by_id) < len(given):
        repeated = Counter(document.id for document in given).most_common(1)[0][0]
        raise ValueError(f"Several documents have the id {repeated!r}. Give each its own.")
    documents = sorted(by_id.values(), key=lambda document: donor_order(document.id, document.extent))
    done = 0.0

    def pulse() -> None:
        report(done)

    parts = list(batches(np.array([_work(document) for document in documents]), _BATCH_WORK))
    donors = _donors(by_id, scope)
    begin = partial(_first_pass, settings, scope, attributes, structure)
    shares = [(documents[part], _donors_of(documents[part], donors)) for part in parts]
    summaries: list[Summary] = []
    with closing(in_processes(begin, shares, pulse, is_worth_it=len(given) >= _MANY_DOCUMENTS)) as begun:
        for number, own_summaries in enumerate(begun, 1):
            summaries += own_summaries
            report(done := _FIRST_PASS * number / len(parts))
    while not settings.samples:
        samples = samples_wanted(summaries, settings, only=scope)
        if not any(lacks(s, samples, [m for m in donors if s["id"] in donors[m]]) for s in summaries):
            break
        # Nobody knows how many passes it will take, so each gets half of what is left.
        step = (1 - done) / 2 / len(parts)
        for part in parts:
            own = documents[part]
            summaries[part] = complete(
                own, summaries[part], samples, donors, settings, pulse=pulse, only=scope
            )
            report(done := done + step)
    finished = {summary["id"]: summary for summary in summaries}
    return [finished[name] for name in by_id]


def gamma(documents: Iterable[Document], settings: Settings = DEFAULTS) -> Result:
    """Gamma, pooled over the documents.

    >>> from agreement.measures import Span, Submission
    >>> ada = [Span(0, 3, "Person")]
    >>> gamma([Document("d", "Ada met Tom.", [Submission("a", ada), Submission("b", ada)])])["value"]
    1.0
    """
    given, scope = list(documents), scope_of(["gamma", NO_ALIGNMENTS], settings)
    with without_garbage_collection(is_worth_it=len(given) >= _MANY_DOCUMENTS):
        ledger = ledger_of(_summaries(given, settings, scope))
    return pool_figures(ledger, questions=[], settings=settings, only=scope)["measures"]["gamma"]


def _donors(by_id: Mapping[str, Document], scope: Scope) -> Donors:
    models, outlines = [model for model in BORROWING if f"gamma_{model}" in scope], []
    for document in by_id.values() if models else ():
        document.check()  # It may lend its spans before its own turn comes.
        outlines.append(
            Outline(document.id, document.extent, len(document.submissions), *breadth_of(document))
        )
    return {
        model: {name: [by_id[donor] for donor in own] for name, own in donor_ids(outlines, model).items()}
        for model in models
    }


def _donors_of(documents: Sequence[Document], donors: Donors) -> Donors:
    return {model: {d.id: own[d.id] for d in documents if d.id in own} for model, own in donors.items()}


def _first_pass(
    settings: Settings,
    scope: Scope,
    attributes: Attributes | None,
    structure: Structure,
    share: tuple[Sequence[Document], Donors],
    pulse: Pulse,
) -> list[Summary]:
    documents, donors = share
    begun = summarize(
        documents, settings, attributes=attributes, structure=structure, pulse=pulse, only=scope
    )
    return complete(documents, begun, first_samples(settings), donors, settings, pulse=pulse, only=scope)


def _work(document: Document) -> int:
    """A guess at the time a document takes, which only decides how the work is divided."""
    spans = sum(len(submission.spans) for submission in document.submissions)
    return 1 + len(document.text) // 200 + spans * min(10, max(1, len(document.submissions) ** 2 // 9))
