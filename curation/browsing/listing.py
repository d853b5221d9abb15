"""Keeps a round's list of cases equal to what gold has. The list is an index that can be made again."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil

from django.db import connection, transaction
from django.db.models import Q

from annotation.locks import lock_round
from annotation.models import Round, Status
from common.errors import Deleted
from common.id_lists import id_list
from common.inserting import insert_rows, refresh_statistics
from curation.browsing.rows import COLUMNS, STATE, Row, describer_of, state_of
from curation.browsing.stamps import stamps_of
from curation.gold import round_gold
from curation.models import CaseList, ListedCase, ListedDocument
from guidelines.models import GuidelineVersion
from jobs.queue import enqueue
from projects.actions.projects import lock_project

# A round with no more submissions than this is brought up to date while its page is being asked for.
MOST_AT_ONCE = 3000
DOCUMENTS_A_WRITE = 500

Stored = dict[Row, tuple[int, Row]]  # by document, key and camps: a row's id and its state


def current_list(round_: Round, *, wait: bool = False) -> CaseList:
    """The round's list, up to date or with a job that makes it so. `wait` is for one that was never made."""
    listing = CaseList.objects.select_related("job").filter(round=round_).first() or CaseList(round=round_)
    if listing.revision == round_.revision:
        return listing
    is_small = not round_.assignments.filter(status=Status.SUBMITTED)[MOST_AT_ONCE:].exists()
    if is_small or (wait and listing.revision is None):
        return refresh(round_)
    if listing.job and not listing.job.is_finished:
        return listing
    with transaction.atomic():
        lock_round(round_)
        job = enqueue("cases", round_id=round_.pk)
        return CaseList.objects.update_or_create(round=round_, defaults={"job": job})[0]


def is_settled(round_: Round) -> bool:
    """Whether no case waits for a lead. A list that is behind cannot say so."""
    texts = [own.id for own in round_.version.scheme.questions if own.kind == "text"]
    disputed = (Q(disorder__gt=0) & ~Q(question__in=texts)) | Q(lacks_votes=True)
    waiting = round_.cases.filter((disputed & Q(is_decided=False)) | Q(is_asked_again=True))
    return CaseList.objects.filter(round=round_, revision=round_.revision).exists() and not waiting.exists()


def refresh(round_: Round, progress: Callable[[float], None] = lambda share: None) -> CaseList:
    revision = _revision(round_)
    refresh_changed(round_, None, progress)
    return _mark_refreshed(round_, revision)


def refresh_changed(round_: Round, among: Sequence[int] | None, progress: Callable[[float], None]) -> None:
    """Refresh the documents whose cases may have changed since they were listed. None stands for all."""
    now, listed = stamps_of(round_, among), ListedDocument.objects.filter(list__round=round_)
    then = dict(
        (listed if among is None else listed.filter(document__in=id_list(among))).values_list(
            "document", "stamp"
        )
    )
    ids = sorted({pk for pk, _ in now.items() ^ then.items()})
    writes = ceil(len(ids) / DOCUMENTS_A_WRITE)
    for done in range(writes):
        progress(done / writes)
        some = ids[len(ids) * done // writes : len(ids) * (done + 1) // writes]
        _rewrite(round_, some, {pk: now[pk] for pk in some if pk in now})


@transaction.atomic
def _mark_refreshed(round_: Round, revision: int) -> CaseList:
    """Record that every document has been refreshed since the round had this revision."""
    lock_project(round_.project_id)
    _revision(round_)  # This raises if the round has been deleted.
    listing, _ = CaseList.objects.get_or_create(round=round_)
    if listing.revision is None:
        round_.cases.exclude(document__in=listing.documents.values("document")).delete()
        refresh_statistics(ListedCase)
    listing.revision = max(revision, listing.revision or 0)
    listing.save(update_fields=["revision"])
    return listing


def refresh_documents(round_: Round, document_ids: Sequence[int]) -> None:
    _rewrite(round_, document_ids, stamps_of(round_, document_ids))


def _rewrite(round_: Round, document_ids: Sequence[int], stamps: dict[int, int]) -> None:
    """Rewrite the rows that differ. They are worked out before the lock, and again if `stamps` are old."""
    rows = _rows(round_, document_ids)
    write = _changes(round_, [*stamps], rows)
    is_on_its_own, began = not connection.in_atomic_block, time.monotonic()
    with transaction.atomic():
        lock_project(round_.project_id)
        if _revision(round_) != round_.revision:
            # An import may have added labels during the wait, and rows know labels by their places.
            round_.version = GuidelineVersion.objects.get(rounds=round_.pk)
        if (now := (stamps_of(round_, document_ids), _rows(round_, document_ids))) != (stamps, rows):
            stamps, write = now[0], _changes(round_, [*now[0]], now[1])
        listing, _ = CaseList.objects.get_or_create(round=round_)
        if not listing.documents.exists():
            round_.cases.all().delete()  # Nothing says what these were made from.
        write()
        listing.documents.filter(document__in=id_list(document_ids)).delete()
        insert_rows(ListedDocument(list=listing), ["document", "stamp"], stamps.items())
    if is_on_its_own and connection.vendor == "sqlite" and 2 * len(document_ids) >= DOCUMENTS_A_WRITE:
        time.sleep(time.monotonic() - began)  # SQLite's writers do not queue, so they need a gap to get in.


def _revision(round_: Round) -> int:
    if (revision := Round.objects.filter(pk=round_.pk).values_list("revision", flat=True).first()) is None:
        raise Deleted("The round")
    return revision


def _rows(round_: Round, document_ids: Sequence[int]) -> Stored:
    """Only a document with a stamp has rows. To look for others, PostgreSQL would read all of a new round."""
    stamped = ListedDocument.objects.filter(list__round=round_, document__in=id_list(document_ids))
    if not (ids := list(stamped.values_list("document", flat=True))):
        return {}
    rows = round_.cases.filter(document__in=id_list(ids)).values_list(
        "document", "key", "camps", "pk", *STATE
    )
    return {row[:3]: (row[3], row[4:]) for row in rows}


def _changes(round_: Round, document_ids: Sequence[int], rows: Stored) -> Callable[[], None]:
    """A function that writes what differs. A case keeps its row, and so its id, for as long as its votes."""
    threads = defaultdict(list)
    for thread in round_.threads.filter(document__in=id_list(document_ids)):
        threads[thread.document_id].append(thread)
    stored, new, updates, describer = dict(rows), [], defaultdict(list), describer_of(round_.version.scheme)
    for gold in round_gold(round_, document_ids):
        document, text, discussed = gold.document.pk, gold.document.text, threads[gold.document.pk]
        for key, (camps, values, case) in describer.listed(gold.cases).items():
            (pk, state), now = stored.pop((document, key, camps), (None, None)), state_of(case, discussed)
            if pk is None:
                new.append((document, *now, *(values or describer.values(case, key, text))))
            elif state != now:
                updates[now].append(pk)

    def write() -> None:
        if stored:
            ListedCase.objects.filter(pk__in=[pk for pk, _ in stored.values()]).delete()
        for state, ids in updates.items():
            ListedCase.objects.filter(pk__in=id_list(ids)).update(**dict(zip(STATE, state, strict=True)))
        if new:
            insert_rows(ListedCase(round=round_), COLUMNS, new)

    return write
