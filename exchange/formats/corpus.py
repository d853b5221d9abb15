"""Accordant's own corpus file and training file: JSON Lines, one document a line."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from exchange.formats import assistance
from exchange.formats.checks.layout import checked_layout
from exchange.formats.choices import given_for
from exchange.formats.json_files import predictions, structure
from exchange.formats.json_files.entries import entries_in, first_entries
from exchange.formats.json_files.values import (
    as_answer,
    as_list,
    as_name,
    as_object,
    as_offset,
    is_blank,
    span_id_in,
)
from exchange.formats.kinds import are_all, kinds_of, of_kind
from exchange.formats.limits import MOST_SPANS, too_many_spans
from exchange.formats.offsets import CODE_POINTS, UTF_16, Offsets, Quoted, Ruler
from exchange.formats.problems import Malformed
from exchange.formats.reading import Reading
from exchange.formats.records import (
    DEFAULT_ANNOTATOR,
    DEFAULT_QUESTION,
    INVALID,
    LAYOUT_KINDS,
    Annotation,
    FreeText,
    Label,
    Prediction,
    Record,
    Span,
    Value,
)
from exchange.formats.sources import Source

_OWN_KEYS = {
    "id",
    "text",
    "meta",
    "annotations",
    "label",
    "labels",
    "spans",
    "annotator",
    "round",
    "guideline_version",
    *structure.KEYS,
}
_ANNOTATION_KEYS = _OWN_KEYS - {"id", "text", "meta", "annotations"} | {"guideline", "group", "free_text"}
_ANNOTATION_KEYS |= {*assistance.KEYS}
_ALL_KEYS = _OWN_KEYS | {"start", "end", "category", "attributes", "pieces", "fixed", "predictions"}
_WORK_KEYS = ("label", "labels", "spans", "boundaries")
_OTHER_VALUES = "values of keys that the corpus file does not have"


def recognises(sources: Sequence[Source]) -> bool:
    if not are_all(sources, "json"):
        return False
    files = [source for source, kind in zip(sources, kinds_of(sources), strict=True) if kind]
    return all(_is_corpus(first_entries(source)) for source in files[:20])


def _is_corpus(entries: list[Any]) -> bool:
    objects = [entry for entry in entries if isinstance(entry, dict)]
    plain = all("text" in entry and entry.keys() <= {"id", "text", "meta", "label"} for entry in objects)
    return bool(objects) and (plain or any(map(is_annotated, objects)))


def is_annotated(entry: dict[str, Any]) -> bool:
    """Whether the entry has spans, boundaries, work of others or several labels, which no row can hold."""
    entry = _lower_keys(entry)
    return (
        _has_layout(entry)
        or predictions.has_predictions(entry)
        or isinstance(entry.get("labels"), dict)
        or any(isinstance(entry.get(key), list) for key in ("annotations", "spans", "boundaries"))
    )


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    offsets = Offsets(reading, [CODE_POINTS, UTF_16])
    for source in of_kind(sources, "json", reading):
        with reading.problems.collecting():
            for place, entry in entries_in(source, reading.problems):
                try:
                    record = _record(_lower_keys(as_object(entry, "each document")), place, offsets, reading)
                except Malformed as error:
                    reading.problems.add(place, str(error))
                else:
                    yield record


def _record(entry: dict[str, Any], place: str, offsets: Offsets, reading: Reading) -> Record:
    if not isinstance(entry.get("text"), str):
        raise Malformed(f"there is no “text” in quotes; the keys here are {', '.join(entry) or 'none'}.")
    items = _annotation_entries(entry, place, reading)
    annotations = [_annotation(item) for item in items]
    for item, annotation in zip(items, annotations, strict=True):
        _locate(annotation, item, entry["text"], place, offsets)
    meta = as_object(entry.get("meta") or {}, "“meta”")
    layout = checked_layout(entry.pop("layout"), len(entry["text"])) if _has_layout(entry) else None
    is_ours = predictions.has_predictions(entry) or entry.get("predictions") == []
    predicted = [
        _prediction(item, entry["text"], place, offsets)
        for item in (entry.pop("predictions") if is_ours else ())
    ]
    if not entry.keys() <= _OWN_KEYS:
        meta = _other_keys(entry, place, reading) | meta
    id_ = None if is_blank(entry.get("id")) else as_name(entry["id"], "“id”")
    return Record(id_, entry["text"], meta, annotations, place, layout, predictions=predicted)


def _prediction(item: Any, text: str, place: str, offsets: Offsets) -> Prediction:
    entry = _lower_keys(as_object(item, "each prediction"))
    entry = {key.strip().lower(): value for key, value in entry.items()} | entry
    for key in sorted(entry.keys() - _ANNOTATION_KEYS - predictions.KEYS):
        if key == key.strip().lower() and not is_blank(entry[key]):
            offsets.reading.lose(_OTHER_VALUES, f"{place} (“{key[:40]}”)")
    work = _annotation(entry | {"annotator": as_name(entry.get("model"), "a prediction's “model”")})
    try:
        _locate(work, entry, text, place, offsets)
    except Malformed as error:  # Models miscount, which is their failure and no fault of the file.
        return predictions.prediction_of(work, entry).fail(INVALID, str(error))
    return predictions.prediction_of(work, entry)


def _has_layout(entry: dict[str, Any]) -> bool:
    """A “layout” of another shape is one of the user's own keys."""
    return isinstance(layout := entry.get("layout"), dict) and not layout.keys().isdisjoint(LAYOUT_KINDS)


def _annotation_entries(entry: dict[str, Any], place: str, reading: Reading) -> list[dict[str, Any]]:
    """The entries under “annotations”, or else the line itself if it has a label or spans."""
    listed = as_list(entry.get("annotations"), "“annotations”")
    items = [_lower_keys(as_object(item, "each annotation")) for item in listed]
    for item in items:
        for key in sorted(item.keys() - _ANNOTATION_KEYS):
            if not is_blank(item[key]):
                reading.lose(_OTHER_VALUES, f"{place} (“{key[:40]}”)")
    has_links = entry.get("relations") or entry.get("chains")
    if all(is_blank(entry.get(key)) for key in _WORK_KEYS) and not has_links:
        return items
    if items:
        reading.lose("labels and spans beside “annotations”, which are nobody's", place)
    elif "annotator" not in entry:
        reading.used["annotator"] = entry["annotator"] = reading.choices.annotator or DEFAULT_ANNOTATOR
    return items or [entry]


def _locate(annotation: Annotation, item: dict[str, Any], text: str, place: str, offsets: Offsets) -> None:
    """Offsets are code points, unless the user or the words that spans quote say otherwise."""
    given, spans = as_list(item.get("spans"), "“spans”"), annotation.spans
    # Programs join the words of a span's pieces in different ways, so such a quote proves nothing.
    quotes = [
        quote if isinstance(quote := own.get("text"), str) and quote and not span.pieces else None
        for own, span in zip(given, spans, strict=True)
    ]
    if any(quotes) or not offsets.is_plain:
        marks = [Quoted(span.start, span.end, quote) for span, quote in zip(spans, quotes, strict=True)]
        for span, found in zip(spans, offsets.locate(text, marks, place), strict=True):
            span.start, span.end = found
    if not offsets.is_plain and (annotation.boundaries or any(span.pieces for span in spans)):
        _locate_structure(annotation, offsets.ruler(text))
        offsets.reading.used["offsets"] = offsets.units[0]


def _locate_structure(annotation: Annotation, ruler: Ruler) -> None:
    def position(offset: int, what: str) -> int:
        if (found := ruler.position(offset)) is None:
            raise Malformed(
                f"the {what} at {offset} lies outside the text or cuts a character in two. "
                "Check the offset unit."
            )
        return found

    annotation.boundaries = [position(offset, "boundary") for offset in annotation.boundaries]
    for span in annotation.spans:
        span.pieces = [(position(start, "piece"), position(end, "piece")) for start, end in span.pieces]


def _other_keys(entry: dict[str, Any], place: str, reading: Reading) -> dict[str, Any]:
    """Unknown keys become metadata, unless the line has a “meta” of its own. “probability” always does."""
    kept = {}
    for key, value in entry.items():
        if key not in _OWN_KEYS and not is_blank(value):
            role = given_for(key, reading.choices.columns)
            if role == "meta" or (role is None and ("meta" not in entry or key == "probability")):
                kept[key] = value
            elif role != "ignore":
                reading.lose(_OTHER_VALUES, f"{place} (“{key[:40]}”)")
    return kept


def _annotation(entry: dict[str, Any]) -> Annotation:
    labels = as_object(entry.get("labels") or {DEFAULT_QUESTION: entry.get("label")}, "“labels”")
    version = entry.get("guideline_version")
    is_export = type(version) is int
    typed = {
        as_name(name, "each name in “free_text”") for name in as_list(entry.get("free_text"), "“free_text”")
    }
    # A training file has the shares of every question with labels.
    if is_export and "shares" in entry and isinstance(shares := entry["shares"] or {}, dict):
        typed |= labels.keys() - shares.keys()

    def value_of(name: str, value: Any, what: str) -> Value:
        if isinstance(value, str) and name in typed:
            return FreeText(value)
        # An export quotes every label, so a bare number in it answers a question that takes a number.
        return value if is_export and type(value) in (int, float) else as_answer(value, what)

    def answer_of(name: str, value: Any) -> Value:
        is_label = is_export and isinstance(value, str) and name not in typed
        return Label(value) if is_label else value_of(name, value, "an answer")

    if len(spans := as_list(entry.get("spans"), "“spans”")) > MOST_SPANS:
        raise Malformed(too_many_spans(len(spans)))
    annotation = Annotation(
        annotator=as_name(entry.get("annotator"), "an annotation's “annotator”"),
        spans=[_span(span, value_of) for span in spans],
        labels={
            as_name(q, "a question"): answer_of(q, answer)
            for q, answer in labels.items()
            if not is_blank(answer)
        },
        round=None if is_blank(entry.get("round")) else as_name(entry["round"], "“round”"),
        guideline_version=version if is_export else None,
        guideline=name if isinstance(name := entry.get("guideline"), str) else "",
    )
    structure.add_structure(entry, annotation)
    # On a line of one's own, “assisted” may be any metadata.
    if "text" not in entry or is_export:
        assistance.note_keys(annotation, entry)
    return annotation


def _span(item: Any, value_of: Callable[[str, Any, str], Value]) -> Span:
    entry = _lower_keys(as_object(item, "each span"))
    attributes = as_object(entry.get("attributes") or {}, "a span's “attributes”")
    return Span(
        as_offset(entry.get("start"), "a span's “start”"),
        as_offset(entry.get("end"), "a span's “end”"),
        as_name(entry.get("category"), "a span's “category”"),
        {
            as_name(name, "an attribute's name"): value
            if type(value) is bool
            else value_of(name, value, "its value")
            for name, value in attributes.items()
            if not is_blank(value)
        },
        span_id_in(entry),
        structure.pieces_in(entry) if entry.get("pieces") else [],
        structure.fixed_in(entry) if entry.get("fixed") else "",
    )


def _lower_keys(entry: dict[str, Any]) -> dict[str, Any]:
    if entry.keys() <= _ALL_KEYS:
        return entry
    lowered = ((key, key.strip().lower()) for key in entry)
    return {low if low in _ALL_KEYS and low not in entry else key: entry[key] for key, low in lowered}


def line(entry: Mapping[str, Any]) -> str:
    text = json.dumps(entry, ensure_ascii=False)
    # Python's splitlines and some editors break lines at these, though JSON allows them bare.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"


def label_entries(labels: Mapping[str, Any], questions: list[str]) -> dict[str, Any]:
    """`label` if there is one question, and `labels` wherever a question has a name to keep."""
    entries: dict[str, Any] = {"label": labels.get(questions[0])} if len(questions) == 1 else {}
    if set(questions) - {DEFAULT_QUESTION}:
        entries["labels"] = {question: labels.get(question) for question in questions}
    return entries
