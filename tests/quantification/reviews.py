"""Simulated reviews whose label shows in two words, so that the true shares are known."""

import json
import random
from functools import cache

from django.core.files.base import ContentFile

from quantification.texts.examples import Examples

WORDS = {
    "negative": ["awful", "dull", "rude", "dirty", "boring", "terrible"],
    "positive": ["lovely", "superb", "kind", "great", "charming", "wonderful"],
}
FILLERS = [first + second for first in ("ba", "ko", "mi", "ru", "te", "zo") for second in "lmnprstv"]


def reviews(negative, positive, seed=0, **meta):
    generator = random.Random(seed)
    return [
        {
            "text": " ".join(generator.sample(WORDS[label], 2) + generator.sample(FILLERS, 6)),
            "label": label,
            "meta": meta,
        }
        for label in ["negative"] * negative + ["positive"] * positive
    ]


def json_lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def reviews_file():
    """The blog is 80% negative, and the shop 10%."""
    entries = reviews(40, 10, 1, source="blog") + reviews(5, 45, 2, source="=shop")
    return ContentFile(json_lines(entries).encode(), "reviews.jsonl")


@cache
def _trained():
    examples = Examples()
    for entry in reviews(30, 30):
        examples.add(entry["text"], entry["label"], [entry["label"]], "")
    quantifier = examples.train(lambda *_: None)
    return {"result": examples.described(quantifier), "quantifier": quantifier.to_bytes()}


def trained_study(project):
    """Trained once for all tests."""
    return project.studies.create(question="Sentiment", rule="majority", **_trained())
