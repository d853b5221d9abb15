"""Accordant's own corpus file and training file: JSON Lines, one document a line."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exchange.formats.json_values import (
    Malformed,
    as_list,
    as_name,
    as_object,
    as_offset,
    is_blank,
    json_lines,
    parsed,
)
from exchange.formats.reading import Reading
from exchange.formats.records import DEFAULT_ANNOTATOR, DEFAULT_QUESTION, Annotation, Record, Span
from exchange.formats.sources import Source


def recognises(sources: Sequence[Source]) -> bool:
    return True


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    for source in sources:
        yield from parsed(json_lines(source, reading.problems), _record, reading.problems)


def _record(entry: dict[str, Any]) -> Record:
    entry = _lower_keys(entry)
    if not isinstance(entry.get("text"), str):
        raise Malformed(f"there is no “text” in quotes; the keys here are {', '.join(entry) or 'none'}.")
    annotations = [_annotation(item) for item in as_list(entry.get("annotations"), "“annotations”")]
    if not annotations and any(not is_blank(entry.get(key)) for key in ("label", "labels", "spans")):
        annotations = [_annotation({"annotator": DEFAULT_ANNOTATOR, **entry})]
    return Record(
        id=None if is_blank(entry.get("id")) else as_name(entry["id"], "“id”"),
        text=entry["text"],
        meta=as_object(entry.get("meta") or {}, "“meta”"),
        annotations=annotations,
    )


def _annotation(item: Any) -> Annotation:
    entry = _lower_keys(as_object(item, "each annotation"))
    labels = as_object(entry.get("labels") or {DEFAULT_QUESTION: entry.get("label")}, "“labels”")
    version = entry.get("guideline_version")
    return Annotation(
        annotator=as_name(entry.get("annotator"), "an annotation's “annotator”"),
        spans=[_span(span) for span in as_list(entry.get("spans"), "“spans”")],
        labels={
            as_name(q, "a question"): as_name(a, "a label") for q, a in labels.items() if not is_blank(a)
        },
        round=None if is_blank(entry.get("round")) else as_name(entry["round"], "“round”"),
        guideline_version=version if type(version) is int else None,
    )


def _span(item: Any) -> Span:
    entry = _lower_keys(as_object(item, "each span"))
    attributes = as_object(entry.get("attributes") or {}, "a span's “attributes”")
    return Span(
        as_offset(entry.get("start"), "a span's “start”"),
        as_offset(entry.get("end"), "a span's “end”"),
        as_name(entry.get("category"), "a span's “category”"),
        {
            as_name(name, "an attribute's name"): value
            if type(value) is bool
            else as_name(value, "its value")
            for name, value in attributes.items()
            if not is_blank(value)
        },
    )


def _lower_keys(entry: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in entry.items()} | entry


def line(entry: Mapping[str, Any]) -> str:
    text = json.dumps(entry, ensure_ascii=False)
    # Python's splitlines and some editors break lines at these, though JSON allows them bare.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"


def span_entry(span: Span) -> dict[str, Any]:
    entry: dict[str, Any] = {"start": span.start, "end": span.end, "category": span.category}
    return entry | {"attributes": span.attributes} if span.attributes else entry


def label_entries(labels: Mapping[str, str | None], questions: list[str]) -> dict[str, Any]:
    """`label` if there is one question, and `labels` wherever a question has a name to keep."""
    entries: dict[str, Any] = {"label": labels.get(questions[0])} if len(questions) == 1 else {}
    if set(questions) - {DEFAULT_QUESTION}:
        entries["labels"] = {question: labels.get(question) for question in questions}
    return entries
