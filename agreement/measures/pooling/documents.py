"""A single document's figures, which are set against its round's chance terms."""

from functools import lru_cache

from agreement.measures import results
from agreement.measures.labels.answers import value_of
from agreement.measures.labels.kappa import tally_item
from agreement.measures.pooling.gamma import undefined_gamma
from agreement.measures.pooling.ground import Ground
from agreement.measures.pooling.people_gamma import gamma_of_documents, sums_of, whole
from agreement.measures.pooling.summary import Summary
from agreement.measures.pooling.tokens import tokens_value, why_no_spans
from agreement.measures.results import Result, result
from agreement.measures.shapes import Measures

ON_LABELS = "fleiss_kappa_labels"
_tally_of = lru_cache(1024)(tally_item)  # A team gives the same answers over and over.


def document_measures(summary: Summary, ground: Ground) -> Measures:
    """Its kappa on labels is still plain agreement, which other documents do not change."""
    if (disorders := summary["disorders"]) and ground.samples:
        sums = sums_of([whole(summary, ground.model)], ground.samples)
        gamma = gamma_of_documents(sums, ground, is_whole_text=disorders["whole_text"])
    else:
        gamma = undefined_gamma(why_no_spans([summary]) or str(ground.why_no_gamma))
    on_tokens = "fleiss_kappa_tokens" in ground.scope
    return {
        "gamma": gamma,
        "fleiss_kappa_tokens": tokens_value([summary]) if on_tokens else result(reason=results.NOT_ASKED),
        ON_LABELS: _on_labels(summary, ground),
        **_on_structure(summary, ground),
    }


def against_chance(measures: Measures, expected: float | None) -> Measures:
    """One document says nothing about chance, so its agreement is set against the round's chance term."""
    if (observed := measures[ON_LABELS]["observed"]) is None or expected is None:
        return measures
    if expected == 1:
        return measures | {ON_LABELS: result(observed=observed, expected=1.0, reason=results.ONE_LABEL)}
    kappa = (observed - expected) / (1 - expected)
    return measures | {ON_LABELS: result(kappa, observed=observed, expected=expected)}


def _on_labels(summary: Summary, ground: Ground) -> Result:
    if not (first := min(ground.questions, key=lambda own: own.kind == "text", default=None)):
        return result(reason=results.NO_QUESTION if ON_LABELS in ground.scope else results.NOT_ASKED)
    if first.kind in ("number", "text"):
        return result(reason=results.NUMBERS if first.kind == "number" else results.FREE_TEXT)
    answers = summary["answers"].get(first.name, ())
    if not (own := _tally_of(tuple([value_of(x, first) for x in answers if x is not None])))["items"]:
        return result(reason=results.TOO_FEW_ANSWERS)
    return result(observed := 1 - own["disagreement"], observed=observed, expected=0.0)


def _on_structure(summary: Summary, ground: Ground) -> Measures:
    if len(summary["annotators"]) < 2:
        return {
            name: result(reason=results.TOO_FEW_SUBMISSIONS) if name in ground.scope else own
            for name, own in ground.on_structure([]).items()
        }
    rows = summary["structure"]["rows"] if "structure" in summary else []
    return ground.on_structure({family: row} for family, _, _, *row in rows)
