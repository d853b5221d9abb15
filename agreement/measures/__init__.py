"""Agreement between annotators: gamma and Fleiss' kappa. Needs no database; see docs/measures.md."""

from .alignment import best_alignment
from .inputs import Document, Question, Settings, Span, Submission
from .kappa import fleiss_kappa
from .rounds import gamma, measure

__all__ = [
    "Document",
    "Question",
    "Settings",
    "Span",
    "Submission",
    "best_alignment",
    "fleiss_kappa",
    "gamma",
    "measure",
]
