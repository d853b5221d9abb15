"""Reads the reference data into the measures' own types."""

import csv
import json
from collections import defaultdict

from agreement.measures import Document, Settings, Span, Submission


def read_lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read_corpus(path, **meta):
    return [
        Document(line["id"], line["text"], [_submission(entry) for entry in line["annotations"]])
        for line in read_lines(path)
        if all(line["meta"][key] == value for key, value in meta.items())
    ]


def _submission(entry):
    spans = [Span(span["start"], span["end"], span["category"]) for span in entry.get("spans", [])]
    return Submission(entry["annotator"], spans, {"label": entry["label"]} if "label" in entry else {})


def read_continuum(path):
    spans = defaultdict(list)
    with path.open(newline="") as file:
        for annotator, category, start, end in filter(None, csv.reader(file)):
            spans[annotator].append(Span(float(start), float(end), category))
    return Document(path.stem, "", [Submission(name, own) for name, own in spans.items()])


def read_gamma_cases(path):
    """Each case's spans by annotator, settings and observed disorder."""
    for case in read_lines(path):
        names, table = case["categories"], case["category_distances"] or []
        distances = {(names[i], names[j]): d for i, row in enumerate(table) for j, d in enumerate(row)}
        settings = Settings(alpha=case["alpha"], beta=case["beta"], distances=distances)
        yield (
            [[Span(*span) for span in own] for own in case["annotators"]],
            settings,
            case["observed_disorder"],
        )
