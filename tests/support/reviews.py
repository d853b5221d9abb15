"""Simulated reviews, whose true shares and difficulty a test can set."""

from random import Random

LABELS = ["bad", "fair", "good"]
FILLER = [
    f"{start}{end}" for start in ("ka", "lo", "mi", "ne", "pu", "ri", "so", "tu") for end in "bdfgklmnprstvz"
]
CUES = {
    "bad": ["gruk", "grash", "gromp", "grizz"],
    "fair": ["meh", "mell", "mups", "mavo"],
    "good": ["yip", "yallo", "yum", "yesh"],
}


def reviews(counts, seed=0, clarity=0.6):
    """Texts and labels. A text has eight neutral words and two cues, which follow its label by `clarity`."""
    random, texts = Random(seed), []
    labels = [label for label, count in counts.items() for _ in range(count)]
    for label in labels:
        cues = [
            random.choice(CUES[label if random.random() < clarity else random.choice([*counts])])
            for _ in "ab"
        ]
        texts.append(" ".join(random.sample(random.sample(FILLER, 8) + cues, 10)))
    return texts, labels
