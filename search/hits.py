"""The places that a query finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.db.models import QuerySet

from annotation.models import Document
from projects.models import Member
from search.access import as_precedent
from search.marks.finding import matches
from search.marks.works import Reader
from search.query import Query
from search.texts import matching_texts
from search.words import Phrase


@dataclass(frozen=True, order=True)
class Hit:
    """Offsets are code points. A hit that is a whole document, and no passage of it, has 0 for both."""

    document_id: int
    start: int = 0
    end: int = 0


def hits(member: Member, query: Query) -> Iterator[Hit]:
    """In the order of the documents' ids, then of the text. They are found as they are asked for."""
    return hits_for(Reader.of(member), query)


def hits_for(reader: Reader, query: Query, expected: int = 0) -> Iterator[Hit]:
    if not reader.is_lead:
        query = as_precedent(query)
    if not query.is_about_annotations:
        return text_hits(reader.project.pk, reader.project.documents.all(), query, expected)
    places = groupby(matches(reader, query), lambda match: (match.document_id, *match.place))
    return (Hit(*place) for place, _ in places)


def text_hits(
    project_id: int, documents: QuerySet[Document], query: Query, expected: int = 0
) -> Iterator[Hit]:
    """What the query's words and metadata find in these documents. Without words, each is one hit."""
    phrase = Phrase(query.words)
    for document_id, text in matching_texts(project_id, documents, query, expected=expected):
        for start, end in phrase.find(text) if query.words else [(0, 0)]:
            yield Hit(document_id, start, end)
