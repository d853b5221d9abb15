"""From stored work to what the pure measures take."""

from collections.abc import Iterable, Mapping
from typing import Any

from agreement import measures
from annotation.models import Document
from annotation.submissions import Submitted
from common.errors import Refusal
from guidelines.scheme import Scheme


def settings_for(scheme: Scheme, parameters: Mapping[str, Any]) -> measures.Settings:
    names = scheme.category_names()
    distances = {(names[d.first], names[d.second]): d.value for d in scheme.distances}
    try:
        return measures.Settings(distances=distances, **parameters)
    except ValueError as error:
        raise Refusal(str(error)) from None


def questions_of(scheme: Scheme) -> list[measures.Question]:
    return [measures.Question(q.name, q.labels, q.ordered) for q in scheme.questions]


def measurable(document: Document, submissions: Iterable[Submitted], scheme: Scheme) -> measures.Document:
    """Named as in an export, so that `accordant agreement` on the export draws the same chance samples."""
    categories, questions = scheme.category_names(), scheme.question_names()
    return measures.Document(
        document.name,
        document.text,
        [
            measures.Submission(
                submitted.annotator,
                [
                    measures.Span(
                        span["start"],
                        span["end"],
                        categories[span["category"]],
                        tuple(
                            (name, str(value)) for name, value in sorted(span.get("attributes", {}).items())
                        ),
                    )
                    for span in submitted.work["spans"]
                ],
                {questions[question]: label for question, label in submitted.work["answers"].items()},
            )
            for submitted in submissions
        ],
    )
