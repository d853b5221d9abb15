"""Checks by simulation that gamma is 0 for random annotators and that the intervals mean what they say.

    python -m benchmarks.uncertainty [--rounds N]

Prints Markdown tables, and exits with 1 if a figure misses its target.
"""

import argparse
import math
import sys
from collections.abc import Callable
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from agreement.measures import Document, Question, Settings, Span, Submission, compare, measure

CATEGORIES = "ABC"
RATING = Question("rating", ["1", "2", "3", "4"], ordered=True)
ON_SPANS = ["gamma", "gamma_position", "gamma_cat", "fleiss_kappa_tokens", "fleiss_kappa_marked_tokens"]
ON_LABELS = ["fleiss_kappa_labels", "krippendorff_alpha_labels"]
SAMPLES = 10  # fewer than a report draws, to afford many rounds


class Text(NamedTuple):
    """What is there to be found, and how hard it is to see."""

    id: str
    length: int
    spans: list[tuple[Span, float]]
    rating: int
    difficulty: float


class Design(NamedTuple):
    name: str
    documents: int
    lengths: tuple[int, int]
    chance: str
    measures: list[str]
    population: int  # documents in the large round that gives the true values


DESIGNS = [
    Design("60 short texts", 60, (80, 280), "corpus", ON_SPANS + ON_LABELS, 20_000),
    Design("3 long texts", 3, (8000, 12_000), "shuffle", ON_SPANS, 500),
]


def words(length: int) -> str:
    return ("wherefore the elephant " * (length // 23 + 1))[:length]


def new_text(random: Random, lengths: tuple[int, int]) -> Text:
    """Difficulty is shared within a passage of 300 characters, so that errors come in clusters."""
    length = random.randint(*lengths)
    passages = [random.uniform(0, 0.45) for _ in range(length // 300 + 1)]
    spans, start = [], 0
    while (start := start + 10 + int(random.expovariate(1 / 70))) < length - 30:
        category = random.choices(CATEGORIES, [5, 3, 2])[0]
        spans.append((Span(start, start + random.randint(8, 24), category), passages[start // 300]))
    return Text(f"{random.getrandbits(64):x}", length, spans, random.randrange(4), passages[0])


def annotated(random: Random, text: Text) -> Document:
    def submission(name: str) -> Submission:
        spans = [
            Span(
                span.start + (random.randint(-5, 5) if random.random() < difficulty else 0),
                span.end + (random.randint(-2, 5) if random.random() < difficulty else 0),
                random.choice(CATEGORIES) if random.random() < difficulty else span.category,
            )
            for span, difficulty in text.spans
            if random.random() > difficulty / 2
        ]
        rating = random.randrange(4) if random.random() < text.difficulty else text.rating
        return Submission(name, spans, {RATING.name: RATING.labels[rating]})

    return Document(text.id, words(text.length), [submission(name) for name in "abc"])


def report(random: Random, design: Design, texts: list[Text]) -> dict[str, Any]:
    settings = Settings(chance=design.chance, samples=SAMPLES, seed=random.getrandbits(32))
    documents = [annotated(random, text) for text in texts]
    return measure(documents, questions=[RATING], settings=settings, only=design.measures) | {"documents": []}


def intervals(design: Design, rounds: int) -> bool:
    """Each set of texts is annotated twice. Unpaired comparisons set it against the previous set."""
    random = Random(design.name)
    truth = report(random, design, [new_text(random, design.lengths) for _ in range(design.population)])
    twins = []
    for _ in range(rounds):
        texts = [new_text(random, design.lengths) for _ in range(design.documents)]
        twins.append([report(random, design, texts) for _ in range(2)])
    paired = [compare(*twin) for twin in twins]
    unpaired = [compare(twins[index - 1][1], twin[0]) for index, twin in enumerate(twins)]
    tolerance = 0.01 + 3 * math.sqrt(0.05 * 0.95 / rounds)
    met = True
    for name in design.measures:
        true = truth["measures"][name]["value"]
        covered = fmean(holds(own["measures"][name], true) for twin in twins for own in twin)
        alarms = [fmean(not holds(c["measures"][name], 0) for c in own) for own in (paired, unpaired)]
        met &= 0.90 <= covered <= 0.98 and all(abs(share - 0.05) <= tolerance for share in alarms)
        print(
            f"| {design.name} | `{name}` | {true:.2f} | {covered:.1%} | {alarms[0]:.1%} | {alarms[1]:.1%} |"
        )
    return met


def holds(found: dict[str, Any], value: float) -> bool:
    """A missing interval counts as a miss."""
    return bool(found["interval"]) and found["interval"][0] <= value <= found["interval"][1]


def at_random(random: Random, length: int, count: int, width: int | Callable[[], int]) -> list[Span]:
    spans = []
    for _ in range(count):
        own = width() if callable(width) else width
        start = random.randint(0, length - own)
        spans.append(Span(start, start + own, random.choice(CATEGORIES)))
    return spans


def random_annotators() -> bool:
    random = Random(0)
    habits: dict[str, tuple[int, tuple[int, int], Callable[[int], list[Span]]]] = {
        "Short spans": (1500, (40, 280), lambda n: at_random(random, n, random.randint(0, 3), 12)),
        "Spans of 25 to 75% of the text": (
            1500,
            (40, 280),
            lambda n: at_random(random, n, 1, random.randint(n // 4, 3 * n // 4)),
        ),
        "Whole texts": (1500, (40, 280), lambda n: at_random(random, n, 1, n)),
        "Short spans in 3 long texts": (
            3,
            (20_000, 90_000),
            lambda n: at_random(random, n, n // 100, lambda: random.randint(5, 30)),
        ),
    }
    print("| Random marks | Annotators | `shuffle` | `corpus` | Recommended |\n|---|---|---|---|---|")
    met = True
    for name, (count, lengths, marks) in habits.items():
        for annotators in "ab", "abc":
            documents = [
                Document(str(number), "x" * n, [Submission(who, marks(n)) for who in annotators])
                for number, n in enumerate(random.randint(*lengths) for _ in range(count))
            ]
            found = measure(documents, settings=Settings(chance="corpus"), only=["gamma", "gamma_shuffle"])
            values = {model: found["measures"][f"gamma_{model}"]["value"] for model in ("shuffle", "corpus")}
            met &= abs(values[found["recommended_chance"]]) <= 0.03
            shown = " | ".join("undefined" if value is None else f"{value:+.3f}" for value in values.values())
            print(f"| {name} | {len(annotators)} | {shown} | `{found['recommended_chance']}` |")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300, help="sets of texts for each design")
    rounds = parser.parse_args().rounds
    met = [random_annotators()]
    print(
        "\n| Round | Measure | Truth | Covered | False change, paired | Unpaired |\n|---|---|---|---|---|---|"
    )
    met += [intervals(design, rounds) for design in DESIGNS]
    print("\nEvery target is met." if all(met) else "\nA target is missed.")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
