"""The rules that a record must meet, whichever format it came in."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from exchange.formats.checks.spellings import Spellings
from exchange.formats.checks.structure import structure_faults, tidy
from exchange.formats.limits import (
    DEEPEST_META,
    LONGEST_CHAIN_NAME,
    LONGEST_ID,
    LONGEST_NAME,
    LONGEST_SPAN_ID,
    LONGEST_TEXT,
    MOST_SPANS,
    too_many_spans,
)
from exchange.formats.problems import Code
from exchange.formats.reading import Reading
from exchange.formats.records import (
    INVALID,
    PLACEHOLDER_TEXT,
    Annotation,
    FreeText,
    Label,
    Record,
    Relation,
    Span,
    Value,
)

# PostgreSQL refuses NUL, and half a surrogate pair is not Unicode. JSON can write both as escapes.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SPANS = re.compile(r"""\[\s*([\[(]\d+, ?\d+, ?["']|\{[^{}]{0,300}["'](start|start_offset)["']:)""")


def name_after(text: str) -> str:
    """A name for a document without an id. It follows from the text, so a second import finds it again."""
    return f"text-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}"


def checked(records: Iterable[Record], reading: Reading) -> Iterator[Record]:
    """The sound records, each with an id. An id may come again, with the same text and other annotators."""
    problems, spellings = reading.problems, Spellings(reading)
    hashes: dict[str, int] = {}
    metas: dict[str, int] = {}
    unnamed: Counter[str] = Counter()
    submissions: set[int] = set()
    for record in records:
        if not record.text.strip():
            problems.add(record.place, "the text is empty. Remove this document.", Code.EMPTY_TEXT)
            continue
        for annotation in record.annotations:
            tidy(annotation)
        has_text = reading.needs_texts or not record.meta.get(PLACEHOLDER_TEXT)
        if faults := list(_faults(record, has_text=has_text)):
            for fault in faults:
                problems.add(record.place, fault)
            continue
        if record.id is None:
            name = name_after(record.text)
            unnamed[name] += 1
            record.id = name if unnamed[name] == 1 else f"{name}-{unnamed[name]}"
        if hashes.setdefault(record.id, hash(record.text)) != hash(record.text):
            problems.add(
                record.place,
                f"the id “{record.id}” was used before for another text. Rename one.",
                Code.ID_USED_BEFORE,
            )
            continue
        if metas.setdefault(record.id, hashed := hash(repr(record.meta))) != hashed and record.meta:
            reading.lose("metadata that differs from that given first for its document", record.place)
        for annotation in record.annotations:
            spellings.respell(annotation)
            _drop_unusable_ids(annotation.spans, "span", reading, record.place)
            _drop_unusable_ids(annotation.relations, "relation", reading, record.place)
            _doubt_chains(annotation, reading, record.place)
            key = hash((record.id, annotation.annotator, annotation.round))
            if key in submissions:
                problems.add(record.place, _twice(annotation.annotator, record.id, reading))
            submissions.add(key)
        _check_predictions(record, submissions, reading)
        yield record


def _check_predictions(record: Record, seen: set[int], reading: Reading) -> None:
    """A model's work that breaks a rule is its failure on that document, and no fault of the file."""
    for prediction in record.predictions:
        for fault in _string_faults(prediction.model, "a model's name", LONGEST_NAME):
            reading.problems.add(record.place, fault)
        if (key := hash((record.id, prediction.model))) in seen:
            advice = "Keep one, or tell them apart by their “run”."
            name = _UNSTORABLE.sub("", prediction.model)
            reading.problems.add(record.place, f"the model “{name}” predicts “{record.id}” twice. {advice}")
        seen.add(key)
        tidy(prediction)
        if fault := next(_annotation_faults(prediction, len(record.text)), ""):
            prediction.fail(INVALID, fault)
        _drop_unusable_ids(prediction.spans, "span", reading, record.place)
        _drop_unusable_ids(prediction.relations, "relation", reading, record.place)


def _drop_unusable_ids(things: Sequence[Span | Relation], noun: str, reading: Reading, place: str) -> None:
    """A span with an id that cannot be kept is still read, since its relations point to its place."""
    seen = set()
    for thing in things:
        if thing.id is None:
            continue
        if thing.id in seen:
            fault = "that are repeated within a submission"
        elif len(thing.id) > LONGEST_SPAN_ID:
            fault = f"of over {LONGEST_SPAN_ID} characters"
        elif not thing.id.isprintable():
            fault = "with a character that cannot be shown"
        else:
            seen.add(thing.id)
            continue
        reading.lose(f"{noun} ids {fault} (the {noun}s are kept, under new ids)", place)
        thing.id = None


def _doubt_chains(annotation: Annotation, reading: Reading, place: str) -> None:
    """The editor can store this, so an export of it must not be refused."""
    chain_of: dict[object, int] = {}
    for number, chain in enumerate(annotation.chains):
        for span in (annotation.spans[mention] for mention in chain.spans):
            if chain_of.setdefault(span.mark, number) != number:
                reading.warn(
                    f"In {place}, “{annotation.annotator}” marks {span.start}–{span.end} twice, in two "
                    "chains. Identical spans count once, so only one of those chains gets it."
                )


def _twice(annotator: str, document: str, reading: Reading) -> str:
    nobody = annotator == reading.used.get("annotator")
    keep = "Keep one, or if they are of several rounds, put each round in a file of its own."
    advice = "Say who made each, under “annotator”, or keep one." if nobody else keep
    return f"“{annotator}” annotates “{document}” twice. {advice}"


def _faults(record: Record, *, has_text: bool) -> Iterator[str]:
    if len(record.text) > LONGEST_TEXT:
        yield f"the text has {len(record.text):,} characters; the limit is {LONGEST_TEXT:,}. Split it."
    yield from _string_faults(record.text, "the text", None)
    yield from _string_faults(record.id or "", "the id", LONGEST_ID)
    yield from _meta_faults(record.meta, 0)
    for annotation in record.annotations:
        yield from _annotation_faults(annotation, len(record.text) if has_text else None)


def _annotation_faults(annotation: Annotation, length: int | None) -> Iterator[str]:
    """`length` is the text's. Spans that are measured without one may lie anywhere."""
    if len(annotation.spans) > MOST_SPANS:
        yield too_many_spans(len(annotation.spans))
        return
    names = {annotation.annotator, annotation.round or "", *annotation.labels}
    for value in annotation.labels.values():
        yield from _value_faults(value, "an answer")
    for span in annotation.spans:
        names.add(span.category)
        for name, value in span.attributes.items():
            names.add(name)
            yield from _value_faults(value, "an attribute's value")
        if length is None:
            continue
        if span.start >= span.end:
            yield f"the span {span.start}–{span.end} covers nothing. Its end must come after its start."
        elif span.start < 0 or span.end > length:
            yield (
                f"the span {span.start}–{span.end} lies outside the text, which has {length} characters. "
                "Offsets count Unicode code points from 0."
            )
    names.update((relation.type for relation in annotation.relations), annotation.chain_categories)
    yield from structure_faults(annotation, length or 0)
    for chain in annotation.chains:
        yield from _string_faults(chain.name, "a chain's name", LONGEST_CHAIN_NAME)
    for name in names:
        if len(name) > LONGEST_NAME or not name.isprintable():
            yield from _string_faults(name, "a name or label", LONGEST_NAME)


def _value_faults(value: Value, what: str) -> Iterator[str]:
    """How long a value may be depends on its kind, which is not known yet."""
    for word in value if isinstance(value, list) else [value]:
        if isinstance(word, str) and _SPANS.match(word) and not isinstance(value, FreeText | Label):
            yield f"{what} is a list of spans. Choose the format for spans in cells (--format span-cells)."
        elif isinstance(word, str) and not word.isprintable():
            yield from _string_faults(word, what, None)


def _meta_faults(value: Any, depth: int) -> Iterator[str]:
    if depth > DEEPEST_META:
        yield f"the metadata is nested more than {DEEPEST_META} levels deep."
    elif isinstance(value, str):
        yield from _string_faults(value, "the metadata", None)
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            if not (type(inner) is str and inner.isprintable()):
                yield from _meta_faults(inner, depth + 1)
    elif value in (float("inf"), float("-inf")):
        yield "the metadata holds a number too large to store."


def _string_faults(text: str, what: str, longest: int | None) -> Iterator[str]:
    if found := _UNSTORABLE.search(text):
        character = json.dumps(found.group())
        yield f"{what} has {character} at position {found.start()}, which is not text. Remove it."
    elif longest and len(text) > longest:
        yield f"{what} (“{text[:30]}…”) is longer than {longest} characters. Shorten it."
