"""Whether a round was made elsewhere on given spans, although its file did not say so."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from agreement.computing.memos import Memos
from agreement.computing.stamps import stamps_of
from agreement.inputs import measurable, structure_of
from agreement.measures.structures.evidently_given import Alike, alike_in, are_enough
from annotation.assistance.reliability import measured_submissions
from annotation.models import Document, Round
from annotation.submissions import with_submissions
from common.id_lists import id_list

FIRST_DOCUMENTS = 20
IDS_A_MEMO = 250


def has_evidently_given_spans(round_: Round) -> bool:
    if round_.given or not structure_of(round_.version.scheme).links_spans:
        return False
    # Where people marked the spans, they nearly always differ within a few documents.
    ids = measured_submissions(round_).order_by("document").values_list("document", flat=True).distinct()
    if _read(round_, list(ids[:FIRST_DOCUMENTS])) is None:
        return False
    memos = Memos(round_.pk, "same spans")
    found = are_enough(_recalled(round_, memos))
    memos.forget_others()
    return found


def _recalled(round_: Round, memos: Memos) -> Iterator[Alike]:
    """Only the documents near one that has changed are read again."""
    stamps, scheme = stamps_of(measured_submissions(round_)), round_.version.scheme.model_dump_json()
    for _, group in groupby(sorted(stamps), lambda pk: pk // IDS_A_MEMO):
        ids = list(group)
        yield memos.recall([scheme, [stamps[pk].key for pk in ids]], partial(_read, round_, ids))


def _read(round_: Round, ids: list[int]) -> Alike:
    entries = with_submissions(Document.objects.filter(pk__in=id_list(ids)), measured_submissions(round_))
    return alike_in(measurable(*entry, round_.version.scheme) for entry in entries)
