"""Corpora of relations and chains are often made on given spans, and their files seldom say so."""

from collections.abc import Iterable
from dataclasses import replace

from agreement.measures.inputs import Document, Span, Submission, fixed_of
from agreement.measures.structures.work import Mark

# People who agree on 95% of passages have less than one chance in 20,000 of agreeing on so many.
TOO_MANY_ALIKE = 200
SAME_SPANS = (
    "Everyone has exactly the same spans, so they are taken to have been given. "
    "They do not count as agreement; the relations and chains between them do."
)


# How many passages all marked, and whether anyone linked some. None if they differ, or a span is fixed.
Alike = tuple[int, bool] | None


def were_spans_given(documents: Iterable[Document]) -> bool:
    """Whether people linked many spans, and differ on none. It stops reading at the first difference."""
    return are_enough([alike_in(documents)])


def alike_in(documents: Iterable[Document]) -> Alike:
    passages, has_links = 0, False
    for document in documents:
        if any(fixed_of(span) for own in document.submissions for span in own.spans):
            return None
        if len(document.submissions) > 1:
            first, *others = map(_said, document.submissions)
            if any(other != first for other in others):
                return None
            passages += len(first)
            has_links = has_links or any(own.relations or own.chains for own in document.submissions)
    return passages, has_links


def are_enough(parts: Iterable[Alike]) -> bool:
    """`were_spans_given`, from what `alike_in` found in each part of the documents."""
    passages, has_links = 0, False
    for part in parts:
        if part is None:
            return False
        passages, has_links = passages + part[0], has_links or part[1]
    return has_links and passages >= TOO_MANY_ALIKE


def with_spans_given(document: Document) -> Document:
    submissions = [
        replace(own, spans=[Span(*span)._replace(fixed="span") for span in own.spans])
        for own in document.submissions
    ]
    return replace(document, submissions=submissions)


def _said(submission: Submission) -> set[tuple[Mark, str]]:
    return {(Mark.of(span), repr(Span(*span).attributes)) for span in submission.spans}
