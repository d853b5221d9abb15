"""The second pass of an import: compare with what the project has, and add the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from django.utils import timezone

from annotation.models import Assignment, Document, Round, Status
from annotation.work import Work
from common.filters import counted
from common.text import digest
from exchange.formats.records import Problems, Record
from exchange.importing.plan import Options
from exchange.translation import Translator
from projects.models import Member, Project

RECORDS_A_BATCH = 500


@dataclass
class Summary:
    documents: int = 0
    submissions: int = 0
    spans: int = 0
    known_documents: int = 0
    known_submissions: int = 0
    changed_round_ids: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        added = counted(self.documents, "document")
        if self.submissions:
            added += f" and {counted(self.submissions, 'submission')} with {counted(self.spans, 'span')}"
        lines = [f"Added {added}."]
        if self.known_documents or self.known_submissions:
            known = counted(self.known_documents, "document")
            known += f" and {counted(self.known_submissions, 'submission')}"
            lines.append(f"Already in the project, and left as they are: {known}.")
        return lines + self.notes


class Store:
    def __init__(
        self,
        project: Project,
        options: Options,
        rounds: dict[str, Round],
        members: dict[str, Member],
        problems: Problems,
    ) -> None:
        self.project, self.options, self.problems = project, options, problems
        self.rounds, self.members = rounds, members
        self.translators = {name: Translator(round_.version.scheme) for name, round_ in rounds.items()}
        self.summary = Summary()
        self.now = timezone.now()

    def add(self, records: Iterable[Record]) -> Summary:
        records = iter(records)
        while batch := list(islice(records, RECORDS_A_BATCH)):
            self._add_submissions(batch, self._add_documents(batch))
        self.problems.raise_if_any()
        return self.summary

    def _add_documents(self, batch: list[Record]) -> dict[str | None, Document]:
        known = self.project.documents.filter(name__in=[record.id for record in batch])
        documents: dict[str | None, Document] = {
            d.name: d for d in known.only("name", "text_hash", "project")
        }
        self.summary.known_documents += len(documents)
        new = []
        for record in batch:
            text_hash = digest(record.text)
            if record.id not in documents:
                documents[record.id] = Document(
                    project_id=self.project.pk,
                    name=str(record.id),
                    text=record.text,
                    meta=record.meta,
                    length=len(record.text),
                    text_hash=text_hash,
                )
                new.append(documents[record.id])
            elif documents[record.id].text_hash != text_hash:
                cause = f"the project has another text called “{record.id}”, and texts never change."
                self.problems.add(record.place, f"{cause} Give this one a new name.")
        self.summary.documents += len(Document.objects.bulk_create(new))
        return documents

    def _add_submissions(self, batch: list[Record], documents: dict[str | None, Document]) -> None:
        assigned = Assignment.objects.filter(document__in=documents.values())
        rows = assigned.values_list("round", "document", "annotator", "submission")
        stored = {(round_id, document, annotator): work for round_id, document, annotator, work in rows}
        new = []
        for record in batch:
            for annotation in record.annotations:
                name = self.options.round_of(annotation)
                work = self.translators[name].to_work(annotation)
                key = (self.rounds[name].pk, documents[record.id].pk, self.members[annotation.annotator].pk)
                if key not in stored:
                    stored[key] = work
                    new.append(self._submitted(*key, work))
                elif (earlier := stored[key]) and _content(earlier) == _content(work):
                    self.summary.known_submissions += 1
                else:
                    state = "already has other work on" if earlier else "is assigned, and has not submitted,"
                    cause = f"“{annotation.annotator}” {state} “{record.id}” in “{name}”."
                    self.problems.add(record.place, f"{cause} Import into another round to keep both.")
        Assignment.objects.bulk_create(new)

    def _submitted(self, round_id: int, document_id: int, annotator_id: int, work: Work) -> Assignment:
        self.summary.submissions += 1
        self.summary.spans += len(work["spans"])
        self.summary.changed_round_ids.add(round_id)
        return Assignment(
            round_id=round_id,
            document_id=document_id,
            annotator_id=annotator_id,
            status=Status.SUBMITTED,
            submission=work,
            submitted_at=self.now,
        )


def _content(work: Work) -> tuple[object, ...]:
    spans = {
        (s["start"], s["end"], s["category"], *sorted(s.get("attributes", {}).items())) for s in work["spans"]
    }
    return spans, work["answers"]
