"""Files that are just past each limit in docs/files.md, and the words in which each must be refused."""

import json
import struct
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

Write = Callable[[Path], object]


class Case(NamedTuple):
    file: str
    words: str
    write: Write
    is_for_imports: bool = False  # The limit is a guideline's.
    is_for_measures: bool = False  # Reading alone has no such limit.


def _text(make: Callable[[], str]) -> Write:
    return lambda path: path.write_text(make(), encoding="utf-8")


def _work(make: Callable[[], dict[str, Any]], **document: Any) -> Write:
    def line() -> str:
        annotations = [{"annotator": "ann"} | make(), {"annotator": "bob", "spans": [_span(0)]}]
        return json.dumps({"id": "one", "text": "word " * 12_000, "annotations": annotations} | document)

    return _text(line)


def _span(number: int, category: str = "a") -> dict[str, Any]:
    return {"id": f"s{number}", "start": number, "end": number + 1, "category": category}


def _relations(count: int, types: int) -> dict[str, Any]:
    links = ((n % 300, 300 + n // 300, n % types) for n in range(count))
    relations = [{"from": f"s{a}", "to": f"s{b}", "type": f"type{kind}"} for a, b, kind in links]
    return {"spans": [_span(n) for n in range(500)], "relations": relations}


def _table(rows: Callable[[], Iterable[tuple[int, str, str]]]) -> Write:
    return _text(lambda: "\n".join(["id,annotator,label", *(f"{a},{b},{c}" for a, b, c in rows())]))


def _labelled(labels: int) -> Write:
    return _table(lambda: ((n, name, f"label{n}") for n in range(labels) for name in ("ann", "bob", "cy")))


def _sparse(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(2_000_000_001)


def _zip(sizes: dict[str, int], padding: int = 0) -> Write:
    """Its list of files claims these sizes, which is all that a reader needs to refuse it."""

    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("padding.txt", bytes(padding))
            for name, size in sizes.items():
                archive.writestr(name, "<a/>")
                archive.getinfo(name).file_size = size

    return write


def _many_files(path: Path) -> None:
    """Only a list of files, which is what a reader counts."""
    path.write_bytes(struct.pack("<4s60x", b"PK\x01\x02") * 500_001)


def _nested_zips(path: Path) -> None:
    name, content = "text.txt", b"word"
    for _ in range(5):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, content)
        name, content = "inner.zip", path.read_bytes()


def _nested(levels: int) -> Any:
    return {"key": _nested(levels - 1)} if levels else 1


_TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'
_PIECES = {"start": 0, "end": 201, "pieces": [[2 * n, 2 * n + 1] for n in range(101)]}

CASES = {
    "A file's size": Case("a.csv", "2,000,000,000", _sparse),
    "A zip's size": Case("a.zip", "4,000,000,000", _zip(dict.fromkeys("abc", 1_400_000_000), 22_000_000)),
    "A zip's files": Case("a.zip", "500,000", _many_files),
    "A zip's levels": Case("a.zip", "4 deep", _nested_zips),
    "Compression": Case("a.zip", "200 times", _zip({"a.txt": 60_000_000})),
    "A workbook": Case("a.xlsx", "1,000,000,000", _zip({"xl/workbook.xml": 1_000_000_001}, 6_000_000)),
    "A Word document": Case("a.docx", "100,000,000", _zip({"word/document.xml": 100_000_001}, 1_000_000)),
    "XML's size": Case("a.xml", "64,000,000", _text(lambda: _TEI.format("<p>word</p>" * 6_000_000))),
    "XML's levels": Case("a.xml", "200 deep", _text(lambda: _TEI.format("<p>" * 201 + "</p>" * 201))),
    "Columns": Case("a.csv", "16,384", _text(lambda: (",".join(f"c{n}" for n in range(16_385)) + "\n") * 3)),
    "A line": Case("a.jsonl", "64,000,000", _text(lambda: json.dumps({"text": "word " * 13_000_000}))),
    "A text": Case("a.txt", "5,000,000", _text(lambda: "word " * 1_000_001)),
    "A text in JSON": Case("a.jsonl", "5,000,000", _text(lambda: json.dumps({"text": "word " * 1_000_001}))),
    "A text in a table": Case("a.csv", "5,000,000", _text(lambda: "id,text\n1," + "word " * 1_000_001)),
    "Spans": Case("a.jsonl", "50,000", _work(lambda: {"spans": [_span(n) for n in range(50_001)]})),
    "Relations": Case("a.jsonl", "50,000", _work(lambda: _relations(50_001, 1))),
    "Pieces": Case("a.jsonl", "100", _work(lambda: {"spans": [_span(0) | _PIECES]})),
    "A document's name": Case("a.jsonl", "255", _work(dict, id="n" * 256)),
    "A category's name": Case("a.jsonl", "150", _work(lambda: {"spans": [_span(0, "n" * 151)]})),
    "Nesting of metadata": Case("a.jsonl", "20", _work(dict, meta=_nested(21))),
    "Labels without a database": Case("a.csv", "500|2,000", _labelled(2002), is_for_measures=True),
    "Labels": Case("a.csv", "500", _labelled(501), True),
    "Categories": Case(
        "a.jsonl", "500", _work(lambda: {"spans": [_span(n, f"c{n}") for n in range(501)]}), True
    ),
    "20,000 categories": Case(
        "a.jsonl", "500", _work(lambda: {"spans": [_span(n, f"c{n}") for n in range(20_000)]}), True
    ),
    "Relation types": Case("a.jsonl", "200", _work(lambda: _relations(201, 201)), True),
    "Questions": Case("a.jsonl", "50", _work(lambda: {"labels": {f"q{n}": "yes" for n in range(51)}}), True),
    "5,000 questions": Case(
        "a.jsonl", "50", _work(lambda: {"labels": {f"q{n}": "yes" for n in range(5000)}}), True
    ),
}
