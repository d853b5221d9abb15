"""Walking through submissions document by document, in bounded memory."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Assignment, Document
from annotation.work import Work
from common.id_lists import id_list

DOCUMENTS_A_BATCH = 500
CHARACTERS_A_BATCH = 5_000_000


class Submitted(NamedTuple):
    round_id: int
    annotator_id: int
    annotator: str
    work: Work


def with_submissions(
    documents: QuerySet[Document], submissions: QuerySet[Assignment]
) -> Iterator[tuple[Document, list[Submitted]]]:
    """Each document, in the order of import, with its share of `submissions`."""
    return chain.from_iterable(batches_with_submissions(documents, submissions))


def batches_with_submissions(
    documents: QuerySet[Document], submissions: QuerySet[Assignment]
) -> Iterator[list[tuple[Document, list[Submitted]]]]:
    for ids in id_batches(documents, DOCUMENTS_A_BATCH, CHARACTERS_A_BATCH):
        rows = submissions.filter(document__in=id_list(ids)).order_by()
        by_document = defaultdict(list)
        for document_id, *row in rows.values_list(
            "document", "round", "annotator", "annotator__name", "submission"
        ):
            by_document[document_id].append(Submitted._make(row))
        batch = Document.objects.filter(pk__in=id_list(ids)).order_by("id")
        yield [(document, sorted(by_document[document.pk], key=lambda row: row[:2])) for document in batch]


def id_batches(documents: QuerySet[Document], most: int, most_characters: int) -> Iterator[list[int]]:
    """The documents' ids in order. A text that is longer than the limit is a batch of its own."""
    batch, characters = list[int](), 0
    for pk, length in documents.order_by("id").values_list("id", "length"):
        if len(batch) == most or (batch and characters + length > most_characters):
            yield batch
            batch, characters = [], 0
        batch.append(pk)
        characters += length
    if batch:
        yield batch
