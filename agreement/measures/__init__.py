"""Agreement between annotators: gamma, kappa and alpha. Needs no database; see docs/measures.md."""

from agreement.measures.comparing.comparison import compare
from agreement.measures.cores import using_cores
from agreement.measures.inputs import Document, Question, Relation, Settings, Span, Structure, Submission
from agreement.measures.judging.alttest import alternative_annotator_test
from agreement.measures.labels.alpha import krippendorff_alpha
from agreement.measures.labels.kappa import cohen_kappa, fleiss_kappa
from agreement.measures.rounds import gamma, measure
from agreement.measures.scope import MEASURES, ON_STRUCTURE
from agreement.measures.spans.alignment import best_alignment

__all__ = [
    "MEASURES",
    "ON_STRUCTURE",
    "Document",
    "Question",
    "Relation",
    "Settings",
    "Span",
    "Structure",
    "Submission",
    "alternative_annotator_test",
    "best_alignment",
    "cohen_kappa",
    "compare",
    "fleiss_kappa",
    "gamma",
    "krippendorff_alpha",
    "measure",
    "using_cores",
]
