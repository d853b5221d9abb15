"""Where spans lie: in the unit that gamma counts, and in which stretch of a long text."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from agreement.measures.inputs import Document, Settings, Span
from agreement.measures.tokens import tokenize

MOST_STRETCHES = 32
STRETCH_CHARACTERS = 1000
STRETCH_SPANS = 5  # of each annotator, where there is no text to go by


def has_spans(document: Document) -> bool:
    return any(submission.marked for submission in document.submissions)


def placed(document: Document, settings: Settings) -> Document:
    """The document with its spans and length in the unit of `settings.position`."""
    if settings.position == "characters" or not (document.text or has_spans(document)):
        return document
    if not document.text:
        raise ValueError(
            f"Document {document.id!r} has no text to divide into tokens. Give positions in characters."
        )
    tokens = tokenize(document.text)
    starts, ends = [token[0] for token in tokens], [token[1] for token in tokens]

    def moved(span: Span) -> Span:
        return Span(bisect_right(ends, span[0]), bisect_left(starts, span[1]), *span[2:])

    submissions = [replace(s, spans=[moved(span) for span in s.spans]) for s in document.submissions]
    return Document(document.id, "", submissions, len(tokens))


def covers_whole_text(document: Document) -> bool:
    """Whether every span leaves out nothing but white space around the text."""
    text = document.text
    first, last = (len(text) - len(text.lstrip()), len(text.rstrip())) if text else (0, document.extent)
    return all(span[0] <= first and span[1] >= last for s in document.submissions for span in s.marked)


def stretch_count(document: Document) -> int:
    """Decided by the text alone where there is one, so that two rounds divide it alike."""
    if document.text:
        count = len(document.text) // STRETCH_CHARACTERS
    else:
        count = sum(len(s.spans) for s in document.submissions) // len(document.submissions) // STRETCH_SPANS
    return max(1, min(MOST_STRETCHES, count))
