"""A few wild differences between numbers, such as typing errors, can hold alpha down by themselves."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from agreement.findings.advice import Advice, about, of_question
from common.filters import counted, percent
from guidelines.kinds import kind_of
from guidelines.scheme import Question

TIMES_USUAL = 8
FEWEST_DISPUTES = 10
LEAST_SHARE = 0.5


def far_off_advice(disputes: Counter[tuple[float, float]], question: Question) -> Iterator[Advice]:
    """`disputes` counts the documents whose answers differ, by their lowest and highest."""
    ends = list(disputes.elements())
    # These are the differences that the question's alpha squares.
    gaps = {
        place: (high - low) / (high + low if question.ratio else 1) for place, (low, high) in enumerate(ends)
    }
    if len(gaps) < FEWEST_DISPUTES:
        return
    limit = TIMES_USUAL * median(gaps.values())
    far = [place for place, gap in gaps.items() if gap >= limit]
    share = sum(gaps[place] ** 2 for place in far) / sum(gap**2 for gap in gaps.values())
    if share >= LEAST_SHARE:
        low, high = map(kind_of(question).shown, ends[max(far, key=gaps.__getitem__)])
        yield Advice(
            kind="far_off",
            title=f"{counted(len(far), 'document causes,documents cause')} {percent(share)} of the "
            f"disagreement{of_question(question)}",
            text=f"There the answers lie far apart, as far as {low} and {high}. Elsewhere they are close.",
            action="Look for typing errors or another unit, and give the unit and range in the guideline.",
            stake=share,
            facts={"question": question.id, "cases": len(far)},
            links=[("See the largest differences", about(question))],
        )
