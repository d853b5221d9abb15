"""A single document's figures, which are set against its round's chance terms."""

from agreement.measures import results
from agreement.measures.pooling.figures import Pooled
from agreement.measures.pooling.gamma import undefined_gamma
from agreement.measures.pooling.summary import Summary
from agreement.measures.pooling.tokens import tokens_value, why_no_spans
from agreement.measures.results import result
from agreement.measures.shapes import DocumentResult


def document_result(summary: Summary, pooled: Pooled) -> DocumentResult:
    gamma, first, linked, scope = pooled.gamma, pooled.first, pooled.structure, pooled.scope
    disorders = summary["disorders"]
    if disorders and not isinstance(gamma, str):
        own = gamma.value([summary])
    else:
        own = undefined_gamma(why_no_spans([summary]) or str(gamma))
    if first:
        labels = first.kappa_of_item(summary["answers"].get(first.question.name, ()))
    else:
        labels = result(reason=results.NO_QUESTION if "fleiss_kappa_labels" in scope else results.NOT_ASKED)
    tokens = tokens_value([summary]) if "fleiss_kappa_tokens" in scope else result(reason=results.NOT_ASKED)
    return {
        "id": summary["id"],
        "measures": {
            "gamma": own,
            "fleiss_kappa_tokens": tokens,
            "fleiss_kappa_labels": labels,
            **linked.of_document(summary),
        },
        "alignment": disorders["alignment"] if disorders else [],
    }
