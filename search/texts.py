"""Reads the documents in which a query may find something."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain, groupby, islice
from typing import Protocol

from django.db.models import QuerySet

from annotation.metadata import values_under
from annotation.models import Document
from search.indexing import unindexed
from search.query import Query
from search.terms import indexed_ids
from search.words import Phrase

# Reads grow from the first size to the last, so that a first page is soon there and a count is not slow.
IDS_A_READ = 1500, 50_000
TEXTS_A_READ, NARROWED_TEXTS_A_READ = (20, 1000), (100, 1000)
# Words are rare if fewer than one document in so many has them.
RARE = 10


class Narrowing(Protocol):
    """The ids of the documents that meet some other condition, in order."""

    def all(self) -> Iterator[int]: ...

    def among(self, ids: list[int]) -> list[int]: ...


def matching_texts(
    project_id: int,
    documents: QuerySet[Document],
    query: Query,
    narrowing: Narrowing | None = None,
    *,
    expected: int = 0,
) -> Iterator[tuple[int, str]]:
    """The id and text of those that have the query's metadata, and may have its words, in order of id.

    `expected` is how many the caller may read. PostgreSQL checks all of a phrase's candidates for each read.
    """
    wanted = [(key, Phrase(words)) for key, words in query.meta]
    columns = ["pk", "text", "name", "meta"] if wanted else ["pk", "text"]
    if query.words or wanted:
        # What the index lacks is asked first, or a document that is indexed meanwhile could be missed.
        lacking = list(unindexed(project_id).values_list("pk", flat=True))
        ids: Iterable[int] = (
            pk for pk, _ in groupby(merge(lacking, _candidates(project_id, query, expected)))
        )
        ids = _narrowed(iter(ids), narrowing) if narrowing else ids
    elif narrowing:
        ids = narrowing.all()
    else:
        ids = documents.order_by("pk").values_list("pk", flat=True)
    rest, sizes = iter(ids), growing(*(NARROWED_TEXTS_A_READ if narrowing else TEXTS_A_READ))
    while some := list(islice(rest, next(sizes))):
        for pk, text, *about in (
            documents.filter(pk__in=some).order_by("pk").values_list(*columns).iterator(100)
        ):
            if all(any(map(phrase.is_in, values_under(key, *about))) for key, phrase in wanted):
                yield pk, text


def _candidates(project_id: int, query: Query, expected: int) -> Iterator[int]:
    after, (fewest, most) = 0, IDS_A_READ
    for limit in growing(min(max(fewest, expected), most), most):
        yield from (ids := indexed_ids(project_id, query, after=after, limit=limit))
        if len(ids) < limit:
            return
        after = ids[-1]


def _narrowed(ids: Iterator[int], narrowing: Narrowing) -> Iterator[int]:
    """Rare words name the documents to ask about. With common ones, reading both lists is quicker."""
    size = IDS_A_READ[0]
    some = list(islice(ids, size))
    if len(some) == size and some[-1] - some[0] < RARE * size:
        yield from _in_both(narrowing.all(), chain(some, ids))
        return
    while some:
        yield from narrowing.among(some)
        some = list(islice(ids, size))


def _in_both(one: Iterator[int], other: Iterator[int]) -> Iterator[int]:
    """It stops as soon as either ends."""
    reached: int | None = 0
    for pk in one:
        while reached is not None and reached < pk:
            reached = next(other, None)
        if reached is None:
            return
        if reached == pk:
            yield pk


def growing(size: int, largest: int) -> Iterator[int]:
    while True:
        yield size
        size = min(3 * size, largest)
