"""What a project has to learn from and to estimate."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter

from django.db.models import QuerySet

from annotation.assistance.reliability import under_suggestions
from annotation.doubted import chosen_by_doubt
from annotation.models import Document
from common.assistance import set_aside_sentence
from common.errors import Refusal
from common.text import quoted_list
from curation.bulk.restating import restating_versions
from curation.gold import Rule, golden
from curation.outdated import NOT_ASKED
from exchange.exporting.answers import NONE_FITS, Answer, gold_answers
from exchange.exporting.columns import meta_types
from exchange.exporting.selection import Selection
from exchange.exporting.versions import Carrier
from exchange.formats.records import PLACEHOLDER_TEXT
from guidelines.kinds import kind_of
from guidelines.models import GuidelineVersion
from guidelines.scheme import Question
from quantification.texts.examples import FEWEST_EXAMPLES, Examples, missing_class
from quantification.texts.grouping import value_of
from quantification.texts.label_sets import SetExamples

SAMPLE = 500
FEWEST_TEXTS = 2 * FEWEST_EXAMPLES  # Training takes two labels.


def questions(selection: Selection) -> dict[str, Question]:
    """By id, each as the latest version with answers to it has it."""
    return {question.id: question for _, question in _answered(selection)}


def versions_in_use(selection: Selection) -> list[GuidelineVersion]:
    """Those that work was submitted or restated under, the oldest first."""
    rounds = selection.submitted_rounds
    used = {round_.version for round_ in rounds}.union(own for _, own in restating_versions(rounds))
    return sorted(used, key=attrgetter("standing"))


def _answered(selection: Selection) -> list[tuple[GuidelineVersion, Question]]:
    """By annotators, or by a lead who has brought gold up to date. The oldest version comes first."""
    rounds = selection.submitted_rounds
    submitted, restated = {round_.version for round_ in rounds}, restating_versions(rounds)
    return [
        (version, question)
        for version in sorted(submitted.union(own for _, own in restated), key=attrgetter("standing"))
        for question in version.scheme.questions
        if version in submitted or (question.id, version) in restated
    ]


def id_meant(given: str, names: Mapping[str, str]) -> str | None:
    """`given` is a question's id or its name, and `names` are by id."""
    if given in names:
        return given
    ids = [id_ for id_, name in names.items() if name == given]
    if len(ids) > 1:
        raise Refusal(f"Several questions are called “{given}”. Give one of their ids: {quoted_list(ids)}.")
    return ids[0] if ids else None


def question_in(selection: Selection, id_or_name: str) -> Question:
    asked = questions(selection)
    names = {id_: question.name for id_, question in asked.items()}
    if (question_id := id_meant(id_or_name, names)) is None:
        remedy = (
            f"Choose from: {quoted_list(names.values())}." if names else "Have some texts labelled first."
        )
        raise Refusal(f"Nobody has answered that question in these rounds. {remedy}")
    if not (question := asked[question_id]).labels:
        raise Refusal(
            f"“{question.name}” takes {kind_of(question).title.lower()}, and prevalence is the share of each "
            "label. Choose a question that has labels."
        )
    return question


def gold_examples(
    selection: Selection,
    question: Question,
    rule: Rule,
    group_by: str,
    progress: Callable[[float], None] = lambda share: None,
) -> Examples | SetExamples:
    """Labels with one meaning: that of the latest guideline version which has enough of them to train on."""
    *earlier, latest = (
        version for version, own in _answered(selection) if (own.id, own.kind) == (question.id, question.kind)
    )
    examples = _examples_under(latest, selection, question, rule, group_by, progress)
    if examples.size >= FEWEST_TEXTS:
        return examples
    for version in reversed(earlier):
        asked = next(asked for asked in version.scheme.questions if asked.id == question.id)
        older = _examples_under(version, selection, asked, rule, group_by, progress)
        if older.size >= FEWEST_TEXTS:
            older.warnings.append(
                f"The labels mean what they did in guideline {version.title}, "
                f"because too few texts are labelled under {latest.title}."
            )
            return older
    return examples


def _examples_under(
    target: GuidelineVersion,
    selection: Selection,
    question: Question,
    rule: Rule,
    group_by: str,
    progress: Callable[[float], None],
) -> Examples | SetExamples:
    examples = SetExamples(question.labels) if question.kind == "set" else Examples()
    examples.version_id, documents = target.pk, selection.submitted_documents()
    total = documents.count()
    if (blind := replace(selection, reader=None).submitted_documents().count() - total) > 0:
        examples.left_out["the lead who trains has yet to annotate it"] = blind
    carrier = cache(partial(Carrier, target=target, keeps_outdated=False))
    assisted = set(under_suggestions(selection.rounds.values()).values_list("round", "document"))
    for done, gold in enumerate(golden(documents, selection.rounds.values(), rule, target)):
        progress(done / max(total, 1))
        if gold.round:
            answer = gold_answers(gold, carrier(gold.round.version), target.scheme.questions)[question.id]
            group = value_of(gold.document.meta, group_by) if group_by else ""
            _add(examples, gold.document, answer, group, (gold.round.pk, gold.document.pk) in assisted)
    if assisted:
        examples.warnings.append(set_aside_sentence(len({document for _, document in assisted})))
    if group_by and examples.size and not examples.has_groups:
        raise Refusal(
            f"No labelled document has “{group_by}” in its metadata. Choose another field, or none."
        )
    if doubted := len(chosen_by_doubt(selection.project, selection.rounds.values())):
        examples.warnings.append(
            f"A model’s doubt chose {doubted:,} of the labelled texts. Such texts tend to be hard, "
            "which can bias the estimates. A series is corrected by a random sample instead."
        )
    if isinstance(examples, SetExamples):
        return examples
    given = set(examples.labels)
    examples.order = [label for label in question.labels if label in given] if question.ordered else None
    examples.settle_missing()
    examples.name_unlearnt(question.labels)
    return examples


def fields_of(documents: QuerySet[Document]) -> list[str]:
    """The keys of the metadata, as far as the first documents show them."""
    return list(meta_types(documents.order_by("pk").values_list("meta", flat=True)[:SAMPLE]))


def _add(
    examples: Examples | SetExamples, document: Document, answer: Answer, group: str, is_assisted: bool
) -> None:
    """A set counts for the labels that are decided, even while another is tied."""
    given = [] if is_assisted else list(answer.votes)  # They serve only to say how far people agree.
    missing = missing_class(answer.missing)
    if document.meta.get(PLACEHOLDER_TEXT) is True:
        examples.leave_out("it was imported without its text", [])
    elif missing:
        examples.add_missing(document.text, missing, group)
    elif isinstance(examples, SetExamples):
        if answer.by_label and answer.missing != NONE_FITS:
            examples.add(document.text, answer.by_label, list(given), group)
        else:
            examples.leave_out(_why_unusable(answer), list(given))
    else:
        votes = [next((label for label in vote if vote[label]), "(retired)") for vote in given]
        if answer.value is None:
            examples.leave_out(_why_unusable(answer), votes)
        else:
            examples.add(document.text, str(answer.value), votes, group)


def _why_unusable(answer: Answer) -> str:
    if answer.open_because == NOT_ASKED:
        return "its round did not ask this question"
    if answer.is_in_doubt:
        return f"its label is in doubt ({answer.open_because})"
    return f"no label is decided ({answer.open_because or 'rejected'})"
