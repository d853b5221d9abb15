"""How often the sentence on agreement over time reports a fall, in simulated rounds with and without one.

python -m benchmarks.drift [RUNS]
"""

import os
import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from functools import cache

import django

os.environ |= {"DJANGO_SETTINGS_MODULE": "accordant.settings", "ACCORDANT_HOME": tempfile.mkdtemp()}
django.setup()

from agreement.drift.periods import drift_of  # noqa: E402
from agreement.drift.verdict import verdict_on  # noqa: E402
from agreement.measures import Document, Settings, Span, Submission  # noqa: E402
from agreement.measures.pooling.entries import ledger_of  # noqa: E402
from agreement.measures.pooling.summaries import Summary, summarize  # noqa: E402
from guidelines.actions import parse_scheme  # noqa: E402

LABELS, SHARES = ["a", "b", "c"], [0.6, 0.3, 0.1]
SCHEMES = {
    "kappa": parse_scheme({"questions": [{"id": "q", "name": "Q", "labels": LABELS}]}),
    "gamma": parse_scheme({"categories": [{"id": own, "name": own} for own in LABELS]}),
}
SETTINGS = Settings(chance="shuffle", samples=30)
POPULATION = 3000


def document(chance: random.Random, measure: str, care: float) -> Document:
    """Each of two annotators gives the truth with the chance `care`, and guesses otherwise."""

    def label(truth: str) -> str:
        return truth if chance.random() < care else chance.choices(LABELS, SHARES)[0]

    truths = chance.choices(LABELS, SHARES, k=chance.randint(1, 5))
    if measure == "kappa":
        return Document("", "word", [Submission(who, [], {"Q": label(truths[0])}) for who in "xy"])
    starts = chance.sample(range(0, 200, 10), len(truths))

    def spans() -> list[Span]:
        found = (own for own in zip(starts, truths, strict=True) if chance.random() < care)
        return [Span(start, start + 9, label(truth)) for start, truth in found]

    return Document("", "word " * 40, [Submission(who, spans()) for who in "xy"])


@cache
def population(measure: str, care: float) -> list[Summary]:
    chance = random.Random(f"{measure} {care}")
    made = (document(chance, measure, care) for _ in range(POPULATION))
    documents = [Document(str(number), own.text, own.submissions) for number, own in enumerate(made)]
    return summarize(documents, SETTINGS, only=["gamma", "fleiss_kappa"])


def run(
    chance: random.Random, measure: str, size: int, late: float, later_care: float
) -> tuple[bool, float, float]:
    """Whether a fall is reported, with the first period's figure and the last one's."""
    cares = [0.9 if number < size * (1 - late) else later_care for number in range(size)]
    drawn = [chance.choice(population(measure, care)) | {"id": str(at)} for at, care in enumerate(cares)]
    times = {str(at): datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=at) for at in range(size)}
    drift = drift_of(
        lambda names: ledger_of([drawn[int(name)] for name in names]), times, SCHEMES[measure], SETTINGS, 30
    )  # type: ignore[arg-type]
    assert drift is not None
    first, *_, last = (point["value"] or 0 for point in drift["measures"][0]["points"])
    return bool(verdict_on(drift).fallen), first, last


def main(runs: int) -> None:
    print("measure documents later-share  from    to  falls reported")
    for measure in SCHEMES:
        for size in 60, 200, 600:
            for late in 0, 1 / 2, 1 / 8:
                chance = random.Random(f"{measure} {size} {late}")
                found = [run(chance, measure, size, late, 0.775) for _ in range(runs if late else 2 * runs)]
                fell, first, last = (sum(column) / len(found) for column in zip(*found, strict=True))
                print(
                    f"{measure:8}{size:9}{late:12.2f}{first:6.2f}{last:6.2f}  {fell:.1%} of {len(found)}",
                    flush=True,
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
