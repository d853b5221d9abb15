import json

from exchange import formats
from exchange.importing.actions import import_records
from exchange.importing.files import Files
from exchange.importing.plan import Options


def jsonl(*entries):
    return "".join(
        (entry if isinstance(entry, str) else json.dumps(entry)) + "\n" for entry in entries
    ).encode()


def load(project, content, name="corpus.jsonl", **options):
    sources = [formats.Source.of_bytes(name, content)]
    return import_records(project, Files(sources, formats.Choices()), Options(**options))


def document(id_="d1", text="Ada met Tom.", **by_annotator):
    """`a=([(0, 3, "Person")], "neutral")` is annotator a's submission."""
    annotations = [
        {
            "annotator": name,
            "label": label,
            "spans": [dict(zip(["start", "end", "category"], span, strict=True)) for span in spans],
        }
        for name, (spans, label) in by_annotator.items()
    ]
    return {"id": id_, "text": text, "annotations": annotations}
