"""Finds the items of each question and attribute in a round's ledger."""

from collections.abc import Sequence

import numpy as np

from agreement.measures.inputs import Attributes, Question
from agreement.measures.labels.answers import inferred
from agreement.measures.pooling.intervals import Jackknife
from agreement.measures.pooling.labels import PooledQuestion, Subject, table_of
from agreement.measures.pooling.ledger import Ledger, Row, Topic
from agreement.measures.pooling.summary import Summary
from agreement.measures.pooling.units import Units
from agreement.measures.shapes import QuestionResult


def answered_questions(summaries: Sequence[Summary]) -> list[Question]:
    return [
        inferred(name, (answer for summary in summaries for answer in summary["answers"].get(name, ())))
        for name in sorted({name for summary in summaries for name in summary["answers"]})
    ]


def pool_question(ledger: Ledger, question: Question, jackknife: Jackknife) -> PooledQuestion:
    return _pooled(question, (question.name,), ledger.rows("answers", question.name), jackknife)


def pool_attributes(
    ledger: Ledger, declared: Attributes | None, jackknife: Jackknife
) -> dict[str, dict[str, QuestionResult]]:
    """By category and attribute. Without `declared`, those are taken that two aligned spans have."""
    if declared is None:
        found: dict[str, list[Question]] = {}
        for category, name in ledger.topics("attribute"):
            answers = (answer for row in ledger.rows("attribute", category, name) for answer in row.names)
            found.setdefault(category, []).append(inferred(name, answers))
        declared = found
    return {
        category: {
            own.name: pool_on_spans(ledger, ("attribute", category, own.name), category, own, jackknife)
            for own in asked
        }
        for category, asked in declared.items()
    }


def pool_on_spans(
    ledger: Ledger, topic: Topic, category: str, question: Question, jackknife: Jackknife
) -> QuestionResult:
    """A question whose items are spans, so that a document can hold several."""
    documents = ledger.count("documents with", *topic)
    pooled = _pooled(question, (category, question.name), ledger.rows(*topic), jackknife, documents)
    return pooled.result() | {"documents": documents}


def _pooled(
    question: Question, subject: Subject, rows: Sequence[Row], jackknife: Jackknife, documents: int = 0
) -> PooledQuestion:
    """Each row stands for so many items with the same answers, which are read only once."""
    distinct = {id(row.names): row.names for row in rows}
    places = {key: place for place, key in enumerate(distinct)}
    times = np.array([row.values[0] for row in rows], np.int64)
    items = np.array([places[id(row.names)] for row in rows], np.int64).repeat(times)
    units = np.array([jackknife.unit(row.document) for row in rows], np.int64).repeat(times)
    table = table_of(question, distinct.values()).taken(items)
    return PooledQuestion(question, subject, table, Units(units, jackknife, documents))
