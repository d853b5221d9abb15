"""The corpus file and the training file, a line at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.access import blind_documents, visible_submissions
from annotation.models import Assignment, Document, Round, Status
from annotation.submissions import with_submissions
from curation.gold import Gold, Rule, golden
from exchange.formats import corpus
from exchange.formats.records import Span
from exchange.translation import Translator
from guidelines.models import GuidelineVersion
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


def training_lines(selection: Selection, rule: Rule, left_out: Counter[str]) -> Iterator[str]:
    """Each document's gold under the rule; `left_out` counts the documents that have none, by reason."""
    for gold in golden(selection.documents(), selection.rounds().values(), rule):
        if gold.round is None:
            left_out["nobody has submitted it"] += 1
        elif rule == Rule.GOLD and gold.open_items:
            left_out["a disagreement has not been adjudicated"] += 1
        elif not gold.round.version.scheme.categories and not any(item.label for item in gold.items):
            left_out[f"no label is decided ({gold.items[0].open_because or 'rejected'})"] += 1
        else:
            yield corpus.line(_head(gold.document) | _decided(gold, gold.round.version))


def _head(document: Document) -> dict[str, Any]:
    return {"id": document.name, "text": document.text, "meta": document.meta}


def _decided(gold: Gold, version: GuidelineVersion) -> dict[str, Any]:
    categories, questions = version.scheme.category_names(), version.scheme.question_names()
    labels = {questions[question]: item.label for question, item in gold.answers.items()}
    spans = [
        corpus.span_entry(Span(**span | {"category": categories[span["category"]]}))
        | {"decided_by": item.decided_by}
        for span, item in gold.spans
    ]
    undecided = [
        (
            {"question": questions[item.question]}
            if item.question
            else dict(zip(("start", "end"), item.extent, strict=True))
        )
        | {"reason": item.open_because}
        for item in gold.open_items
    ]
    return {
        **corpus.label_entries(labels, list(labels)),
        "spans": spans,
        "decided_by": {questions[question]: item.decided_by for question, item in gold.answers.items()},
        "undecided": undecided,
        "guideline_version": version.number,
    }
