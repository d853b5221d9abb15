"""A round's agreement on the categories that annotators chose for spans whose edges they were given."""

from collections.abc import Sequence

from agreement.measures.inputs import Question
from agreement.measures.pooling.intervals import Jackknife
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.pooling.questions import pool_on_spans
from agreement.measures.scope import GIVEN
from agreement.measures.shapes import QuestionResult

# The category is measured as an attribute of every such span. No category has the empty name.
GIVEN_CATEGORIES = ANY, NAME = "", "category"


def pool_given_categories(ledger: Ledger, offered: Sequence[str], jackknife: Jackknife) -> QuestionResult:
    """The category is a question whose items are the spans."""
    return pool_on_spans(ledger, (GIVEN,), ANY, Question(NAME, offered), jackknife)
