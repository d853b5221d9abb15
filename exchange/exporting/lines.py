"""The corpus file and the training file, a line at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.access import blind_documents, visible_submissions
from annotation.models import Assignment, Document, Round, Status
from annotation.submissions import Submitted, with_submissions
from exchange.formats import corpus
from exchange.formats.records import Span
from exchange.translation import Translator
from projects.models import Member, Project


@dataclass(frozen=True)
class Selection:
    """What to export. The blind documents of `reader`, who is None on the command line, stay out."""

    project: Project
    round: Round | None = None
    reader: Member | None = None

    def rounds(self) -> dict[int, Round]:
        return (
            {self.round.pk: self.round}
            if self.round
            else self.project.rounds.select_related("version").in_bulk()
        )

    def documents(self) -> QuerySet[Document]:
        documents = self.project.documents.all()
        if self.round:
            documents = documents.filter(pk__in=self.round.assignments.values("document"))
        return documents.exclude(pk__in=blind_documents(self.reader)) if self.reader else documents

    def submissions(self) -> QuerySet[Assignment]:
        found = visible_submissions(self.reader) if self.reader else Assignment.objects.all()
        found = found.filter(status=Status.SUBMITTED)
        return found.filter(round=self.round) if self.round else found


def corpus_lines(selection: Selection) -> Iterator[str]:
    rounds = selection.rounds()
    translators = {pk: Translator(round_.version.scheme) for pk, round_ in rounds.items()}
    for document, submissions in with_submissions(selection.documents(), selection.submissions()):
        annotations = []
        for submitted in submissions:
            round_, translator = rounds[submitted.round_id], translators[submitted.round_id]
            annotation = translator.to_annotation(submitted.annotator, submitted.work)
            annotations.append(
                {
                    "annotator": annotation.annotator,
                    "round": round_.name,
                    "guideline_version": round_.version.number,
                    **corpus.label_entries(annotation.labels, list(translator.question_names.values())),
                    "spans": [corpus.span_entry(span) for span in annotation.spans],
                }
            )
        yield corpus.line({**_head(document), "annotations": annotations})


def majority_lines(selection: Selection, left_out: Counter[str]) -> Iterator[str]:
    """What more than half of a document's annotators said in its latest round; `left_out` counts the rest."""
    rounds = selection.rounds()
    for document, submissions in with_submissions(selection.documents(), selection.submissions()):
        if not submissions:
            left_out["nobody has submitted it"] += 1
            continue
        round_ = max((rounds[s.round_id] for s in submissions), key=lambda r: (r.version.number, r.pk))
        votes = [submitted for submitted in submissions if submitted.round_id == round_.pk]
        scheme = round_.version.scheme
        labels = {
            q.name: _majority([v.work["answers"][q.id] for v in votes if q.id in v.work["answers"]])
            for q in scheme.questions
        }
        if labels and not any(labels.values()) and not scheme.categories:
            left_out["no label has a majority"] += 1
            continue
        spans = [corpus.span_entry(span) for span in _majority_spans(votes, round_)]
        decided = {**corpus.label_entries(labels, list(labels)), "spans": spans}
        yield corpus.line({**_head(document), **decided, "guideline_version": round_.version.number})


def _head(document: Document) -> dict[str, Any]:
    return {"id": document.name, "text": document.text, "meta": document.meta}


def _majority(answers: Sequence[str]) -> str | None:
    return next((label for label, count in Counter(answers).items() if count * 2 > len(answers)), None)


def _majority_spans(votes: list[Submitted], round_: Round) -> list[Span]:
    names = round_.version.scheme.category_names()
    counts = Counter(
        key for v in votes for key in {(s["start"], s["end"], s["category"]) for s in v.work["spans"]}
    )
    return [
        Span(start, end, names[c])
        for (start, end, c), count in sorted(counts.items())
        if count * 2 > len(votes)
    ]
