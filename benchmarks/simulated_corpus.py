"""A corpus file of any size, with simulated annotators, for the benchmarks of the web application."""

import json
import random
from pathlib import Path

WORDS = [
    "the",
    "a",
    "of",
    "river",
    "museum",
    "council",
    "opened",
    "visited",
    "northern",
    "Ada",
    "Lisbon",
    "yesterday",
]
CATEGORIES = ["Person", "Place", "Organisation", "Date"]
LABELS = ["negative", "neutral", "positive"]
WORDS_A_TEXT = 32


def write_corpus(path: Path, documents: int, *, annotators: int = 3, seed: int = 0) -> Path:
    """Short texts with about 3.3 spans in each submission."""
    generator = random.Random(seed)
    with path.open("w") as file:
        for number in range(documents):
            file.write(json.dumps(_document(number, annotators, generator)) + "\n")
    return path


def _document(number: int, annotators: int, generator: random.Random) -> dict[str, object]:
    words = generator.choices(WORDS, k=WORDS_A_TEXT + generator.randrange(10))
    starts = [0]
    for word in words:
        starts.append(starts[-1] + len(word) + 1)
    truth = [(4 * slot + 1, generator.choice(CATEGORIES)) for slot in generator.sample(range(8), 4)]
    label = generator.choice(LABELS)

    def submission(annotator: int) -> dict[str, object]:
        spans = [
            {
                "start": starts[word - (generator.random() < 0.15)],
                "end": starts[word + 2] - 1,
                "category": category if generator.random() < 0.85 else generator.choice(CATEGORIES),
            }
            for word, category in truth
            if generator.random() < 0.84
        ]
        answer = label if generator.random() < 0.8 else generator.choice(LABELS)
        return {"annotator": f"simulated-{annotator + 1}", "label": answer, "spans": spans}

    return {"id": f"d{number}", "text": " ".join(words), "annotations": [*map(submission, range(annotators))]}
