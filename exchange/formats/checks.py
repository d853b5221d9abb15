"""The rules that a record must meet, whichever format it came in."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from exchange.formats.limits import (
    DEEPEST_META,
    LONGEST_ID,
    LONGEST_NAME,
    LONGEST_TEXT,
    LONGEST_VALUE,
    MOST_SPANS,
)
from exchange.formats.records import Annotation, Problems, Record

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def checked(records: Iterable[Record], problems: Problems) -> Iterator[Record]:
    """The sound records, each with an id. An id may come again, with the same text and other annotators."""
    hashes: dict[str, bytes] = {}
    unnamed: Counter[bytes] = Counter()
    submissions: set[int] = set()
    spellings: dict[tuple[str | None, str], str] = {}
    for record in records:
        if faults := list(_faults(record)):
            for fault in faults:
                problems.add(record.place, fault)
            continue
        text_hash = hashlib.sha256(record.text.encode()).digest()[:12]
        if record.id is None:
            # Named after the text, so that importing the file again finds the same document.
            unnamed[text_hash] += 1
            repeat = f"-{unnamed[text_hash]}" if unnamed[text_hash] > 1 else ""
            record.id = f"text-{text_hash.hex()[:12]}{repeat}"
        if hashes.setdefault(record.id, text_hash) != text_hash:
            problems.add(record.place, f"the id “{record.id}” was used before for another text. Rename one.")
            continue
        for annotation in record.annotations:
            _respell(annotation, spellings)
            key = hash((record.id, annotation.annotator, annotation.round))
            if key in submissions:
                problems.add(
                    record.place, f"“{annotation.annotator}” annotates “{record.id}” twice. Keep one."
                )
            submissions.add(key)
        yield record


def _respell(annotation: Annotation, spellings: dict[tuple[str | None, str], str]) -> None:
    """“Positive” and “positive” are one label, spelt as it was first."""
    for span in annotation.spans:
        span.category = spellings.setdefault((None, span.category.casefold()), span.category)
    for question, label in annotation.labels.items():
        annotation.labels[question] = spellings.setdefault((question, label.casefold()), label)


def _faults(record: Record) -> Iterator[str]:
    if not record.text.strip():
        yield "the text is empty. Remove this document."
    if len(record.text) > LONGEST_TEXT:
        yield f"the text has {len(record.text):,} characters; the limit is {LONGEST_TEXT:,}. Split it."
    yield from _string_faults(record.text, "the text", None)
    yield from _string_faults(record.id or "", "the id", LONGEST_ID)
    yield from _meta_faults(record.meta, 0)
    for annotation in record.annotations:
        yield from _annotation_faults(annotation, len(record.text))


def _annotation_faults(annotation: Annotation, length: int) -> Iterator[str]:
    if len(annotation.spans) > MOST_SPANS:
        yield f"one submission has {len(annotation.spans):,} spans; the limit is {MOST_SPANS:,}."
        return
    names = {annotation.annotator, annotation.round or "", *annotation.labels, *annotation.labels.values()}
    for span in annotation.spans:
        names.add(span.category)
        for name, value in span.attributes.items():
            names.add(name)
            yield from _string_faults(str(value), "an attribute's value", LONGEST_VALUE)
        if span.start >= span.end:
            yield f"the span {span.start}–{span.end} covers nothing. Its end must come after its start."
        elif span.start < 0 or span.end > length:
            yield (
                f"the span {span.start}–{span.end} lies outside the text, which has {length} characters. "
                "Offsets count Unicode code points from 0."
            )
    for name in names:
        yield from _string_faults(name, "a name or label", LONGEST_NAME)


def _meta_faults(value: Any, depth: int) -> Iterator[str]:
    if depth > DEEPEST_META:
        yield f"the metadata is nested more than {DEEPEST_META} levels deep."
    elif isinstance(value, str):
        yield from _string_faults(value, "the metadata", None)
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _meta_faults(inner, depth + 1)
    elif value in (float("inf"), float("-inf")):
        yield "the metadata holds a number too large to store."


def _string_faults(text: str, what: str, longest: int | None) -> Iterator[str]:
    if found := _UNSTORABLE.search(text):
        character = json.dumps(found.group())
        yield f"{what} has {character} at position {found.start()}, which is not text. Remove it."
    elif longest and len(text) > longest:
        yield f"{what} (“{text[:30]}…”) is longer than {longest} characters. Shorten it."
