"""Simulated annotators, who make unsystematic slips and whatever faults a test plants."""

import random

from agreement.actions import request_report
from jobs.queue import run_here
from projects.models import Project
from tests.exchange.files import jsonl, load

CATEGORIES = {"Person": 8, "Place": 4, "Group": 3, "Event": 1}
LABELS = {"negative": 3, "neutral": 5, "positive": 3, "mixed": 1}
WORDS = ["met", "near", "saw", "with", "left", "and", "praised", "of"]
NAMES = ["Avon", "Berlin", "Curie", "Delta", "Elbe", "Faust", "Goethe"]
BEFORE = ["the", "the", "der", "Dr.", "old", "young", "said"]
AFTER = ["today", "again", "too", "."]


def pick(rng, weights):
    return rng.choices(list(weights), weights.values())[0]


def corpus(seed, documents=60, *, people=3, each=3, confused=(), includes=(), careless=None):
    """`confused` holds two categories or labels; `includes` words that each takes in half of the time."""
    rng, entries = random.Random(seed), []

    def choice(truth, weights, noise):
        if truth in confused and rng.random() < 0.7:
            return rng.choice(confused)
        if rng.random() >= noise:
            return truth
        return pick(rng, weights) if seed % 2 else rng.choice(list(weights))

    def submission(name, words, truth, label):
        noise, spans = 0.6 if name == careless else 0.12, []
        for place, category in truth:
            first = place - (rng.random() < (0.5 if words[place - 1] in includes else 0.06))
            last = place + 1 + (rng.random() < (0.5 if words[place + 2] in includes else 0.06))
            start, end = len(" ".join(words[:first])) + 1, len(" ".join(words[: last + 1]))
            if rng.random() > noise * 0.7:
                spans.append({"start": start, "end": end, "category": choice(category, CATEGORIES, noise)})
        return {"annotator": name, "spans": spans, "label": choice(label, LABELS, noise * 1.5)}

    for number in range(documents):
        words, truth = [], []
        for _ in range(4):
            words += [*rng.choices(WORDS, k=3), rng.choice(BEFORE)]
            truth.append((len(words), pick(rng, CATEGORIES)))
            words += [*rng.sample(NAMES, 2), rng.choice(AFTER)]
        label, names = pick(rng, LABELS), [f"simulated-{n}" for n in sorted(rng.sample(range(people), each))]
        annotations = [submission(name, words, truth, label) for name in names]
        entries.append({"id": f"d{number}", "text": " ".join(words), "annotations": annotations})
    return entries


def computed(round_, **parameters):
    report = request_report(round_, parameters)
    assert run_here(report.job).status == "done"
    report.refresh_from_db()
    return report


def report_on(entries, project="Simulated", **parameters):
    load(project, jsonl(*entries))
    return computed(Project.objects.get(name=project).rounds.get(), **parameters)


def advice(report, kind):
    return [item for item in report.findings["advice"] if item["kind"] == kind]
