"""Pools the documents' summaries into a round's whole result."""

from collections.abc import Sequence

from agreement.measures.inputs import DEFAULTS, NO_STRUCTURE, Attributes, Question, Settings, Structure
from agreement.measures.pooling.documents import document_result
from agreement.measures.pooling.entries import ledger_of
from agreement.measures.pooling.figures import Pooled, pool_figures
from agreement.measures.pooling.people import pool_annotators, pool_pairs
from agreement.measures.pooling.questions import answered_questions
from agreement.measures.pooling.summary import Summary
from agreement.measures.scope import Only
from agreement.measures.shapes import People, RoundResult


def pool(
    summaries: Sequence[Summary],
    *,
    questions: Sequence[Question] | None = None,
    attributes: Attributes | None = None,
    structure: Structure = NO_STRUCTURE,
    settings: Settings = DEFAULTS,
    only: Only = None,
) -> RoundResult:
    """What `measure` returns, from complete summaries made with the same settings."""
    pooled = pool_figures(
        ledger_of(summaries),
        questions=answered_questions(summaries) if questions is None else questions,
        attributes=attributes,
        structure=structure,
        settings=settings,
        only=only,
    )
    documents = [document_result(summary, pooled) for summary in summaries]
    return {**pooled.figures, **pool_people(summaries, pooled), "documents": documents}


def pool_people(summaries: Sequence[Summary], pooled: Pooled) -> People:
    ordered = sorted(summaries, key=lambda summary: summary["id"])
    compared = [summary for summary in ordered if len(summary["annotators"]) > 1]
    asked, gamma, scope = pooled.questions, pooled.gamma_of_people, pooled.scope
    return {
        "pairs": pool_pairs(compared, asked, gamma, pooled.structure) if "pairs" in scope else [],
        "annotators": pool_annotators(ordered, asked, gamma) if "annotators" in scope else [],
    }
