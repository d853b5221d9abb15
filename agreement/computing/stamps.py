"""Tells which documents' submissions have changed, without reading them.

A submission is only ever replaced by the editor, which raises its assignment's revision. All else adds,
removes or moves assignments, or changes a document's name or text, or an annotator's name.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import blake2b
from typing import NamedTuple, cast

from django.db.models import QuerySet

from agreement.measures.pooling.intervals import unit_key
from annotation.models import Assignment, Document
from annotation.submissions import Submitted
from annotation.work import Work
from common.id_lists import id_list
from projects.models import Member

LIMIT = 2**63  # of a database's integers


class Stamp(NamedTuple):
    key: int
    name: str
    length: int
    submissions: int


def number_for(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest()) % LIMIT


def _key(salt: int, name: str, text_hash: str, team: list[tuple[int, int, int, int]]) -> int:
    """Python hashes a tuple of integers quickly, and alike in every process."""
    return hash((salt, unit_key(name), int.from_bytes(text_hash.encode()), *team))


def stamps_of(submitted: QuerySet[Assignment], salt: int = 0) -> dict[int, Stamp]:
    """By document."""
    rows = list(submitted.order_by().values_list("document", "annotator", "pk", "revision"))
    members = Member.objects.filter(pk__in={row[1] for row in rows}).values_list("pk", "name")
    names = {pk: unit_key(name) for pk, name in members}
    teams = defaultdict(list)
    for document, annotator, pk, revision in sorted(rows):
        teams[document].append((annotator, names.get(annotator, 0), pk, revision))
    documents = Document.objects.filter(pk__in=submitted.values("document"))
    return {
        pk: Stamp(_key(salt, name, text_hash, teams[pk]), name, length, len(teams[pk]))
        for pk, name, length, text_hash in documents.values_list("pk", "name", "length", "text_hash")
        if pk in teams
    }


def read_with_keys(
    submitted: QuerySet[Assignment], document_ids: Collection[int], salt: int = 0
) -> Iterator[tuple[Document, int, list[Submitted]]]:
    """Each document that has submissions, with the key of its stamp as it was when they were read."""
    rows = submitted.filter(document__in=id_list(document_ids)).order_by("document", "annotator")
    teams, submissions = defaultdict(list), defaultdict(list)
    for document, round_, annotator, name, pk, revision, work in rows.values_list(
        "document", "round", "annotator", "annotator__name", "pk", "revision", "submission"
    ):
        teams[document].append((annotator, unit_key(name), pk, revision))
        submissions[document].append(Submitted(round_, annotator, name, cast(Work, work)))
    for own in (
        Document.objects.filter(pk__in=id_list(teams)).only("name", "text", "text_hash").order_by("pk")
    ):
        yield own, _key(salt, own.name, own.text_hash, teams[own.pk]), submissions[own.pk]
