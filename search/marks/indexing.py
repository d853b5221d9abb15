"""Brings the index of annotations up to date, document by document, before a search reads it."""

import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cache
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.locks import lock_round
from annotation.models import Assignment, Document, Round, Status
from common.errors import Deleted, Outage
from common.inserting import insert_values, refresh_statistics
from common.text import digest
from curation.cases.case import Kind
from curation.gold import Gold, Rule, golden
from curation.models import Decision
from guidelines.models import GuidelineVersion
from guidelines.queries import all_published, latest_version
from jobs.models import Job, JobStatus
from jobs.queue import enqueue
from jobs.run import OnProgress
from projects.actions.projects import lock_project
from projects.models import Project
from search.indexing import SECONDS_BETWEEN_WRITES
from search.marks.models import IndexedGold, IndexedRound, MarkIndexing, MarkTerm, StaleDocument
from search.marks.restated import indexed_work, outdated_in_latest
from search.marks.terms import GOLD, terms_of

JOB = "search-marks"
# No more documents than this are indexed while a search waits. They are also one step of a job.
MOST_AT_ONCE = 500
FAILURE_STANDS = timedelta(minutes=5)
_GOLD_COLUMNS = ["round_id", "document_id", "is_of_round", "is_of_project", "is_finished", "work"]
_TERM_COLUMNS = ["round_id", "document_id", "annotator_id", "term", "words"]


class Behind(Outage):
    """The answer would be incomplete, and `job` is at work on it."""

    code = "indexing"

    def __init__(self, job: Job, doing: str = "The annotations are being indexed") -> None:
        failure = f"{doing}, but that failed. {job.error} Ask again in a few minutes."
        super().__init__(
            failure if job.error else f"{doing} ({job.progress:.0%} done). Ask again in a moment."
        )
        self.job, self.doing = job, doing


class MarkIndex:
    """A project's index, with its rounds as they are when this is made."""

    def __init__(self, project: Project) -> None:
        self.project, self.latest = project, latest_version(project)
        versions: dict[int, GuidelineVersion] = {}
        self.rounds = {own.pk: own for own in project.rounds.select_related("version")}
        for round_ in self.rounds.values():  # Rounds share a version, so that its scheme is read once.
            round_.version = versions.setdefault(round_.version_id, round_.version)
        for version in versions.values():
            version.share_scheme()
        self._stale = StaleDocument.objects.filter(project=project).values_list("document_id", flat=True)
        self.share_done = 0.0
        self._note_rounds()

    def require(self) -> None:
        """Bring all of it up to date, or raise `Behind`."""
        if job := self.job_if_far_behind():
            raise Behind(job)
        self.catch_up()

    def job_if_far_behind(self) -> Job | None:
        if not self._stale.distinct().order_by("document_id")[MOST_AT_ONCE:].exists():
            return None
        if job := self._awaited_job():
            return job
        with transaction.atomic():
            lock_project(self.project.pk)
            return self._awaited_job() or start_job(self.project.pk)

    def catch_up(self, progress: OnProgress | None = None, *, seconds: float | None = None) -> bool:
        """Returns False if the time was up before the work was done."""
        ids, began = list(self._stale.distinct().order_by("document_id")), time.monotonic()
        total = max(len(ids), self.project.documents.count() if progress else 0)
        for done in range(0, len(ids), MOST_AT_ONCE):
            self.share_done = 1 - (len(ids) - done) / total
            if done and seconds is not None and time.monotonic() - began > seconds:
                return False
            if progress:
                progress(self.share_done, "Indexing the annotations")
            if done and connection.vendor == "sqlite":
                time.sleep(SECONDS_BETWEEN_WRITES / 2)  # Working the step out is the rest of the gap.
            self.refresh(ids[done : done + MOST_AT_ONCE])
        if len(ids) > MOST_AT_ONCE:
            refresh_statistics(MarkTerm, IndexedGold, StaleDocument)
        return True

    def refresh(self, document_ids: Collection[int]) -> None:
        """Bring these documents up to date. Their rows are worked out before the lock is taken."""
        notes = StaleDocument.objects.filter(project=self.project, document_id__in=document_ids)
        if not (read := set(notes.values_list("pk", flat=True))):
            return
        # The rounds are read after the notes, or a note of a newer round could be cleared unheeded.
        current = MarkIndex(self.project)
        golds, terms = current._rows(set(notes.values_list("document_id", flat=True)))
        with transaction.atomic():
            lock_project(self.project.pk)
            # If a document's notes are gone, someone else has written its rows from as late a state.
            left = {pk: document for pk, document in notes.values_list("pk", "document_id") if pk in read}
            ids = set(left.values())
            for model, columns, rows in (IndexedGold, _GOLD_COLUMNS, golds), (MarkTerm, _TERM_COLUMNS, terms):
                model.objects.filter(document__in=ids).delete()
                insert_values(model, columns, (row for row in rows if row[1] in ids))
            StaleDocument.objects.filter(pk__in=left).delete()

    def _awaited_job(self) -> Job | None:
        row = MarkIndexing.objects.filter(project=self.project).select_related("job").first()
        return row.job if row and is_awaited(row.job) else None

    def _note_rounds(self) -> None:
        """Note the documents of a round that is new to the index, or whose version has changed."""
        rows = IndexedRound.objects.filter(project=self.project)
        known = {pk: stamps for pk, *stamps in rows.values_list("pk", "own_stamp", "latest_stamp")}
        latest = _stamp(self.latest, all_published(self.project).count())
        for round_ in self.rounds.values():
            own = _stamp(round_.version, round_.given, round_.part_of_id, round_.group_id)
            if (was := known.get(round_.pk)) == [own, latest]:
                continue
            submitted = Assignment.objects.filter(status=Status.SUBMITTED)
            # A new group unsettles the gold of the others, whose votes count together with its own.
            changed = submitted.filter(
                Q(round__part_of=round_.part_of_id) if round_.group_id else Q(round=round_)
            )
            if was and was[0] == own:  # New versions only choose between rounds, and between restatements.
                same = Q(document=OuterRef("document"))
                elsewhere = submitted.filter(same).exclude(round=round_)
                restated = Decision.objects.filter(same, round=round_, restated__isnull=False)
                changed = submitted.filter(Exists(elsewhere) | Exists(restated), round=round_)
            with transaction.atomic():
                lock_round(round_)
                stamps = {"project": self.project, "own_stamp": own, "latest_stamp": latest}
                IndexedRound.objects.update_or_create(round=round_, defaults=stamps)
                ids = set(changed.values_list("document", flat=True))
                if not was:  # An earlier index may have rows of work that has gone since.
                    ids.update(IndexedGold.objects.filter(round=round_).values_list("document", flat=True))
                insert_values(
                    StaleDocument, ["project_id", "document_id"], ((self.project.pk, pk) for pk in ids)
                )

    def _rows(self, ids: set[int]) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
        golds, terms = list[tuple[Any, ...]](), list[tuple[Any, ...]]()
        with_labels = {
            pk: {question.id for question in own.version.scheme.questions if question.labels}
            for pk, own in self.rounds.items()
        }
        outdated = cache(outdated_in_latest)
        for gold, is_of_round, is_of_project in self._golds(ids):
            assert gold.round
            place, work = (gold.round.pk, gold.document.pk), indexed_work(gold, outdated(gold.round.version))
            stored = {**work, "undecided": _undecided(gold)}
            golds.append((*place, is_of_round, is_of_project, gold.is_finished, json.dumps(stored)))
            submissions = [(own.annotator_id, own.work) for own in gold.submissions if is_of_round]
            for annotator, own in [(GOLD, work), *submissions]:
                found = terms_of(gold.document.text, own, with_labels[gold.round.pk], annotator == GOLD)
                terms += [(*place, annotator, *pair) for pair in found.items()]
        return golds, terms

    def _golds(self, ids: set[int]) -> Iterator[tuple[Gold, bool, bool]]:
        """Each gold, whether it is its round's, and whether it is the project's."""
        submitted = Assignment.objects.filter(document__in=ids, status=Status.SUBMITTED)
        by_round = defaultdict(list)
        for round_id, document_id in set(submitted.values_list("round", "document")):
            by_round[round_id].append(document_id)
        rounds = Counter(chain.from_iterable(by_round.values()))
        known = [self.rounds[pk] for pk in by_round.keys() & self.rounds.keys()]
        again = {pk for pk, count in rounds.items() if count > 1}
        again.update(*(by_round[own.pk] for own in known if own.group_id))  # Another group may be at work.
        for round_ in known:
            for gold in self._golden(by_round[round_.pk], [round_]):
                yield gold, True, gold.document.pk not in again
        if again:
            yield from ((gold, False, True) for gold in self._golden(again, [*self.rounds.values()]))

    def _golden(self, ids: Collection[int], rounds: Sequence[Round]) -> Iterator[Gold]:
        documents: QuerySet[Document] = Document.objects.filter(pk__in=ids)
        return (gold for gold in golden(documents, rounds, Rule.GOLD, self.latest) if gold.round)


def is_awaited(job: Job | None) -> bool:
    """One that failed stands for a while, so that its error is shown and no page starts it over and over."""
    if job and job.status == JobStatus.FAILED:
        return timezone.now() - job.created_at < FAILURE_STANDS
    return bool(job and not job.is_finished)


def start_job(project_id: int) -> Job:
    """The caller holds the project's lock."""
    job = enqueue(JOB, project_id=project_id)
    MarkIndexing.objects.update_or_create(project_id=project_id, defaults={"job": job})
    return job


def catch_up_all_soon() -> None:
    """An hourly chore, so that notes do not pile up in a project that was searched once."""
    for project in Project.objects.filter(Exists(StaleDocument.objects.filter(project=OuterRef("pk")))):
        with suppress(Deleted):
            MarkIndex(project).job_if_far_behind()


def _stamp(version: GuidelineVersion | None, *more: object) -> str:
    """An import can add to a version, so its id does not tell."""
    return digest(repr([version and (version.pk, version.scheme.model_dump_json()), more]))


def _undecided(gold: Gold) -> list[tuple[int, int]]:
    """Where gold has no span and may yet get one."""
    whole = 0, sys.maxsize  # An import can still put a longer text in the place of a stand-in.
    if not gold.is_finished:
        return [whole]
    unsought = [own.extent or whole for own in gold.unsought if own.kind == Kind.SPAN and not own.category]
    return [*(case.extent for case in gold.span_cases if case.open_because), *unsought]
