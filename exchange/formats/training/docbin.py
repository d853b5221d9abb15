"""spaCy's DocBin. spaCy is an extra and slow to load, so it is imported only once a file needs it."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from exchange.formats.ambiguities import Way
from exchange.formats.limits import ALWAYS_UNPACKED, LARGEST_DOCBIN, MOST_COMPRESSION
from exchange.formats.problems import BadInput, quoted_list
from exchange.formats.reading import Reading
from exchange.formats.records import DEFAULT_QUESTION, Annotation, Label, Record, Span, Value
from exchange.formats.sources import Source
from exchange.formats.tools.files import chosen, only
from exchange.formats.training.parts import attributed
from exchange.formats.training.tagging import Tagging

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

NOT_INSTALLED = (
    "These files need the extra `spacy`. "
    "Install Accordant again with it, as the manual's page on installing shows."
)
GROUP = "sc"  # the span group that spaCy's span categoriser reads by default
ENTITIES = "ents"


class Cat(NamedTuple):
    """What one of a document's `cats` stands for."""

    question: str
    label: str
    kind: str  # choice or set


class Example(NamedTuple):
    record: Record
    tagging: Tagging
    cats: dict[str, bool]  # One that is not known is left out, and spaCy then gives it no loss.


def is_installed() -> bool:
    return find_spec("spacy") is not None


def write(examples: Iterable[Example], cats: Mapping[str, Cat]) -> bytes:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs, vocab = DocBin(["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True), Vocab()
    for record, tagging, values in examples:
        doc = _doc(record.text, tagging, vocab)
        doc.cats = {name: float(value) for name, value in values.items()}
        meanings = {name: list(cat) for name, cat in cats.items()}
        doc.user_data = {"id": record.id, "meta": record.meta, "questions": meanings}
        docs.add(doc)
    return docs.to_bytes()


def _doc(text: str, tagging: Tagging, vocab: "Vocab") -> "Doc":
    """All white space but one space after a word is a token to spaCy, so the text stays exact."""
    from spacy.tokens import Doc
    from spacy.tokens import Span as TokenSpan

    words: list[str] = []
    spaces: list[bool] = []
    tags: list[str | None] = []
    places, at = [], 0
    for (start, end), tag in zip([*tagging.tokens, (len(text),) * 2], [*tagging.tags, "O"], strict=True):
        if words and text.startswith(" ", at, start):
            spaces[-1], at = True, at + 1
        for word, own in (text[at:start], "O" if tag and tag[0] == "B" else tag), (text[start:end], tag):
            if word:
                words.append(word)
                spaces.append(False)
                tags.append(own)
        places.append(len(words) - 1)
        at = end
    doc = Doc(vocab, words, spaces, ents=tags)
    doc.spans[GROUP] = [TokenSpan(doc, places[a], places[b - 1] + 1, name) for a, b, name in tagging.runs]
    return doc


def recognises(sources: Sequence[Source]) -> bool:
    return any(map(_is_docbin, sources))


def _is_docbin(source: Source) -> bool:
    return source.suffix == ".spacy"


def read(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    files = only(sources, _is_docbin, reading)
    if not is_installed():
        raise BadInput([f"{files[0].name}: {NOT_INSTALLED}"])
    layers = _chosen_layers(files, reading)
    yield from attributed(files, partial(_documents, layers=layers), reading)


def _chosen_layers(files: Sequence[Source], reading: Reading) -> list[str]:
    """The entities and the span groups are layers. A group that repeats the entities needs no choice."""
    counts, in_all = defaultdict[str, int](int), 0
    for doc in (doc for source in files for _, doc in _docs(source)):
        marks = _layers(doc)
        in_all += len({mark for own in marks.values() for mark in own})
        for name, own in marks.items():
            counts[name] += len(set(own))
    found = {name: count for name, count in counts.items() if count}
    if unknown := [name for name in reading.choices.layers if name not in counts]:
        raise BadInput([f"There is no layer {quoted_list(unknown)}. The layers are {quoted_list(counts)}."])
    if not reading.choices.layers and found and max(found.values()) < in_all:
        reading.ask(
            files[0].name,
            f"The layers {quoted_list(found)} hold different spans. Which should be read?",
            Way("All of them together", {"layers": list(found)}),
            *(Way(f"Only “{name}”", {"layers": [name]}) for name in found),
        )
    layers = reading.used["layers"] = list(reading.choices.layers or found)
    described = [[name, f"{count:,} span{'s' * (count != 1)}"] for name, count in found.items()]
    reading.used["found"] = {**reading.used.get("found", {}), "layers": described}
    return layers


def _layers(doc: "Doc") -> dict[str, list[tuple[int, int, str]]]:
    return {
        name: [(span.start_char, span.end_char, span.label_ or name) for span in spans if len(span)]
        for name, spans in [(ENTITIES, doc.ents), *doc.spans.items()]
    }


def _docs(source: Source) -> Iterator[tuple[str, "Doc"]]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with source.open() as stream:
        content = stream.read()
    try:
        most = min(LARGEST_DOCBIN, max(ALWAYS_UNPACKED, MOST_COMPRESSION * len(content)))
        if len(zlib.decompressobj().decompress(content, most)) == most:
            raise BadInput([f"{source.name}: it unpacks to {most:,} bytes or more, its limit. Split it."])
        for number, doc in enumerate(DocBin().from_bytes(content).get_docs(Vocab()), start=1):
            yield f"{source.name}, document {number}", doc
    except BadInput:
        raise
    except (zlib.error, ValueError, LookupError, TypeError, AssertionError):
        raise BadInput([f"{source.name}: it is damaged, or no DocBin. Save it again with spaCy 3."]) from None


def _documents(source: Source, reading: Reading, layers: Sequence[str]) -> Iterator[Record]:
    for place, doc in _docs(source):
        marks = dict.fromkeys(mark for name, own in _layers(doc).items() if name in layers for mark in own)
        if doc.has_annotation("ENT_IOB") and not doc.has_annotation("ENT_IOB", require_complete=True):
            reading.lose("the marks that some of a document's entities are not known", place)
        for name in filter(doc.has_annotation, ["TAG", "POS", "DEP", "LEMMA"]):
            reading.lose("tags, lemmas and dependencies of a document's tokens", f"{place} ({name})")
        data = doc.user_data
        id_ = str(data["id"]) if isinstance(data.get("id"), str | int) else None
        annotation = Annotation("", [Span(*mark) for mark in sorted(marks)], _answers(doc, reading, place))
        yield Record(id_, doc.text, _meta(data.get("meta"), reading, place), [annotation], place)


def _meta(meta: Any, reading: Reading, place: str) -> dict[str, Any]:
    """spaCy gives lists back as tuples, and can store what JSON cannot."""
    try:
        return json.loads(json.dumps(meta, allow_nan=False)) if isinstance(meta, dict) else {}
    except (TypeError, ValueError):
        reading.lose("metadata that is not JSON", place)
        return {}


def _answers(doc: "Doc", reading: Reading, place: str) -> dict[str, Value]:
    if not all(score in (0, 1) for score in doc.cats.values()):
        reading.lose("cats with scores other than 0 and 1, which are no annotator's answer", place)
        return {}
    if not (cats := _cats_in(doc.user_data.get("questions"))).keys() >= doc.cats.keys():
        if len(doc.cats) == 1:
            return {str(name): "yes" if score else "no" for name, score in doc.cats.items()}
        return {DEFAULT_QUESTION: chosen([str(name) for name, score in doc.cats.items() if score])}
    answers: dict[str, Value] = {}
    for question, kind in dict.fromkeys((cat.question, cat.kind) for cat in cats.values()):
        scores = {cat.label: doc.cats.get(name) for name, cat in cats.items() if cat.question == question}
        labels = [label for label, score in scores.items() if score]
        if None not in scores.values() and (kind == "set" or len(labels) == 1):
            answers[question] = labels if kind == "set" else Label(labels[0])
        elif any(score is not None for score in scores.values()):
            reading.lose("answers that are known only in part", place)
    return answers


def _cats_in(meanings: Any) -> dict[str, Cat]:
    """What an export says of its cats. Another program may use the same key for something else."""
    try:
        return {name: Cat(*map(str, own)) for name, own in meanings.items()}
    except (AttributeError, TypeError):
        return {}
