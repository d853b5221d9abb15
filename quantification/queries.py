"""What a project has to learn from and to estimate."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Document, Status
from common.errors import Refusal
from common.text import quoted_list
from curation.gold import Gold, Rule, golden
from exchange.exporting.columns import meta_types
from exchange.exporting.selection import Selection
from exchange.formats import Record
from exchange.formats.records import PLACEHOLDER_TEXT
from guidelines.scheme import Question
from projects.models import Project
from quantification.texts.examples import Examples
from quantification.texts.grouping import value_of

SAMPLE = 500


def questions(selection: Selection) -> dict[str, Question]:
    """By id, each as the latest version with submissions has it."""
    versions = sorted({round_.version for round_ in selection.submitted_rounds}, key=lambda v: v.number)
    return {question.id: question for version in versions for question in version.scheme.questions}


def question_in(selection: Selection, question_id: str) -> Question:
    asked = questions(selection)
    if question_id not in asked:
        raise Refusal(f"Nobody has answered that question in these rounds. They have: {quoted_list(asked)}.")
    return asked[question_id]


def gold_examples(
    selection: Selection,
    question: Question,
    rule: Rule,
    group_by: str,
    progress: Callable[[float], None] = lambda share: None,
) -> Examples:
    examples, documents = Examples(), selection.submitted_documents()
    total = documents.count()
    if (blind := replace(selection, reader=None).submitted_documents().count() - total) > 0:
        examples.left_out["the lead who trains has yet to annotate it"] = blind
    for done, gold in enumerate(golden(documents, selection.rounds.values(), rule)):
        progress(done / max(total, 1))
        item = gold.answers.get(question.id)
        votes = list(item.labels.values()) if item else []
        if reason := _why_unusable(gold, question, rule):
            examples.leave_out(reason, votes)
        elif item and item.label:
            group = value_of(gold.document.meta, group_by) if group_by else ""
            examples.add(gold.document.text, item.label, votes, group)
    if group_by and examples.texts and not any(examples.groups):
        raise Refusal(
            f"No labelled document has “{group_by}” in its metadata. Choose another field, or none."
        )
    given = set(examples.labels)
    examples.order = [label for label in question.labels if label in given] if question.ordered else None
    if unused := [label for label in question.labels if label not in given]:
        examples.warnings.append(
            f"No text was labelled {quoted_list(unused)}, so such texts will count as other labels."
        )
    return examples


def unlabelled_documents(project: Project) -> QuerySet[Document]:
    submissions = Assignment.objects.filter(document=OuterRef("pk"), status=Status.SUBMITTED)
    return project.documents.exclude(Exists(submissions))


def unlabelled_records(project: Project) -> Iterator[Record]:
    for name, text, meta in (
        unlabelled_documents(project).order_by("pk").values_list("name", "text", "meta").iterator(100)
    ):
        yield Record(name, text, meta, place=f"document “{name}”")


def fields_of(documents: QuerySet[Document]) -> list[str]:
    """The keys of the metadata, as far as the first documents show them."""
    return list(meta_types(documents.order_by("pk").values_list("meta", flat=True)[:SAMPLE]))


def _why_unusable(gold: Gold, question: Question, rule: Rule) -> str | None:
    item = gold.answers.get(question.id)
    if item is None:
        return "its round did not ask this question"
    if gold.document.meta.get(PLACEHOLDER_TEXT) is True:
        return "it was imported without its text"
    if rule == Rule.GOLD and gold.open_items:
        return "a disagreement has not been adjudicated"
    if not item.label:
        return f"no label is decided ({item.open_because or 'rejected'})"
    return None if item.label in question.labels else f"“{item.label}” is no longer a label"
