"""Agreement between annotators: gamma, kappa and alpha. Needs no database; see docs/measures.md."""

from .alignment import best_alignment
from .alpha import krippendorff_alpha
from .comparison import compare
from .inputs import Document, Question, Settings, Span, Submission
from .kappa import cohen_kappa, fleiss_kappa
from .rounds import gamma, measure
from .scope import MEASURES

__all__ = [
    "MEASURES",
    "Document",
    "Question",
    "Settings",
    "Span",
    "Submission",
    "best_alignment",
    "cohen_kappa",
    "compare",
    "fleiss_kappa",
    "gamma",
    "krippendorff_alpha",
    "measure",
]
