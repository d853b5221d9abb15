"""From stored work to what the pure measures take."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from agreement import measures
from agreement.measures.inputs import Answer, Relation
from agreement.measures.structures.evidently_given import with_spans_given
from annotation.models import Document
from annotation.submissions import Submitted
from annotation.work import Span, Work, chains_of
from common.errors import Refusal
from guidelines.scheme import Attribute, Question, Scheme

YES_OR_NO = ("no", "yes")


def settings_for(scheme: Scheme, parameters: Mapping[str, Any]) -> measures.Settings:
    names = scheme.category_names()
    distances = {(names[d.first], names[d.second]): d.value for d in scheme.distances}
    try:
        return measures.Settings(distances=distances, **parameters)
    except ValueError as error:
        raise Refusal(str(error)) from None


def questions_of(scheme: Scheme) -> list[measures.Question]:
    return list(map(_asked, scheme.questions))


def attributes_of(scheme: Scheme) -> dict[str, list[measures.Question]]:
    return {own.name: list(map(_asked, own.attributes)) for own in scheme.categories if own.attributes}


def structure_of(scheme: Scheme) -> measures.Structure:
    return measures.Structure(
        relations={own.name: own.symmetric for own in scheme.relations},
        chain_categories=[own.name for own in scheme.categories if own.forms_chains],
        unit=scheme.boundary_task.unit if scheme.boundary_task else None,
        categories=[own.name for own in scheme.categories],
    )


def flag(name: str) -> measures.Question:
    """A yes-or-no attribute. People and tools often set it only where it is true, so not set is "no"."""
    return measures.Question(name, YES_OR_NO, unset="no")


def _asked(own: Question | Attribute) -> measures.Question:
    if own.kind == "boolean":
        return flag(own.name)
    if own.kind == "number":
        return measures.Question(
            own.name, (), False, "number", own.ratio, own.minimum, own.maximum, own.whole
        )
    return measures.Question(own.name, own.options, own.is_scale, own.kind)


def measurable_attributes(values: Mapping[str, Any]) -> tuple[tuple[str, Answer], ...]:
    return tuple((name, YES_OR_NO[x] if isinstance(x, bool) else x) for name, x in sorted(values.items()))


def measurable(
    document: Document, submissions: Iterable[Submitted], scheme: Scheme, *, all_given: bool = False
) -> measures.Document:
    """Named as in an export, so that `accordant agreement` on the export draws the same chance samples."""
    categories, questions = scheme.category_names(), scheme.question_names()
    free_text = {question.id for question in scheme.questions if question.kind == "text"}
    found = measures.Document(
        document.name,
        document.text,
        [
            measures.Submission(
                own.annotator,
                [_span(span, categories) for span in own.work["spans"]],
                {questions[id_]: "" if id_ in free_text else x for id_, x in own.work["answers"].items()},
                *_links(own.work, scheme),
                own.work.get("boundaries", ()),
            )
            for own in submissions
        ],
    )
    return with_spans_given(found) if all_given else found


def _span(span: Span, categories: Mapping[str, str]) -> measures.Span:
    attributes, pieces = span.get("attributes"), span.get("pieces")
    return measures.Span(
        span["start"],
        span["end"],
        categories[span["category"]],
        measurable_attributes(attributes) if attributes else (),
        tuple((start, end) for start, end in pieces) if pieces else (),
        span.get("fixed", ""),
    )


def _links(work: Work, scheme: Scheme) -> tuple[Sequence[Relation], Sequence[Sequence[int]]]:
    """The relations and the chains, with their spans named by their places."""
    relations, chains = work.get("relations", []), chains_of(work["spans"])
    if not relations and not chains:
        return (), ()
    places = {span["id"]: place for place, span in enumerate(work["spans"])}
    types = {own.id: (own.name, own.symmetric) for own in scheme.relations}
    return (
        [Relation(places[own["from"]], places[own["to"]], *types[own["type"]]) for own in relations],
        [[places[span["id"]] for span in chain] for chain in chains.values()],
    )
