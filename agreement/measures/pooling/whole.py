"""Pools the documents' summaries into a round's whole result."""

from collections.abc import Sequence

from agreement.measures.inputs import DEFAULTS, NO_STRUCTURE, Attributes, Question, Settings, Structure
from agreement.measures.pooling.blocks import cut_into_blocks
from agreement.measures.pooling.documents import against_chance, document_measures
from agreement.measures.pooling.entries import ledger_of
from agreement.measures.pooling.figures import pool_figures
from agreement.measures.pooling.ground import Ground, chance_in
from agreement.measures.pooling.people import PeopleSums, listed_pairs
from agreement.measures.pooling.questions import answered_questions
from agreement.measures.pooling.summary import Summary, outline_of
from agreement.measures.scope import ON_LABELS, TABLES, Only, scope_of
from agreement.measures.shapes import DocumentResult, People, RoundResult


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
    questions = answered_questions(summaries) if questions is None else questions
    figures = pool_figures(
        ledger_of(summaries),
        questions=questions,
        attributes=attributes,
        structure=structure,
        settings=settings,
        only=only,
    )
    scope = scope_of(only, settings)
    ground = Ground(
        settings, questions if figures["questions"] else [], structure, scope, *chance_in(figures)
    )
    expected = figures["measures"][ON_LABELS[0]]["expected"]
    documents: list[DocumentResult] = [
        {
            "id": summary["id"],
            "measures": against_chance(document_measures(summary, ground), expected),
            "alignment": summary["disorders"]["alignment"] if summary["disorders"] else [],
        }
        for summary in summaries
    ]
    return {**figures, **_people(summaries, ground), "documents": documents}


def _people(summaries: Sequence[Summary], ground: Ground) -> People:
    """They are added up block by block, as in a report, so that the two agree to the last digit."""
    total, by_id = PeopleSums(ground), {summary["id"]: summary for summary in summaries}
    if ground.scope.intersection(TABLES):
        listed = listed_pairs(summary["annotators"] for summary in summaries)
        for names, _ in cut_into_blocks(map(outline_of, summaries)):
            block = PeopleSums(ground)
            block.add([by_id[name] for name in names], listed)
            total.absorb(block.dumped())
    return total.people()
