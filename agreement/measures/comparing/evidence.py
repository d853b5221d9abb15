"""The submissions behind a result, which `compare` needs in order to measure a part of them again."""

import base64
import json
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, replace
from typing import Any, NamedTuple

from agreement.measures.comparing.basis import Team, Teams, compared
from agreement.measures.inputs import (
    NO_STRUCTURE,
    Attributes,
    Document,
    Question,
    Relation,
    Span,
    Structure,
    Submission,
    fixed_of,
    pieces_of,
)
from agreement.measures.labels.answers import plain
from agreement.measures.shapes import Figures
from agreement.measures.tokens import masked


class Evidence(NamedTuple):
    teams: Teams
    read: Callable[[Collection[str]], Iterable[Document]]  # the documents with these ids
    questions: Sequence[Question] | None  # as they were given to `measure`
    missing: int  # how many documents were meant to be compared, and lack a second submission
    is_current: bool = True  # whether the result was computed from exactly these submissions
    attributes: Attributes | None = None
    structure: Structure = NO_STRUCTURE
    # It may give the figures that it has kept for the same teams and method, instead of measuring them.
    recall: Callable[[Teams, Any, Callable[[], Figures]], Figures] = lambda teams, method, measure: measure()

    def documents(self, teams: Teams) -> list[Document]:
        """These documents, with only these submissions and answers."""
        return [
            replace(document, submissions=_of_team(document.submissions, teams[document.id]))
            for document in self.read(teams)
        ]


def _of_team(submissions: Sequence[Submission], team: Team) -> list[Submission]:
    return [
        replace(own, labels={q: label for q, label in own.labels.items() if q in team[own.annotator]})
        for own in submissions
        if own.annotator in team
    ]


def missing_in(teams: Teams) -> int:
    """Where most documents have one annotator, that is the design, and no work is missing."""
    single = sum(len(team) == 1 for team in teams.values())
    return single if single <= len(compared(teams)) else 0


def without_free_text(documents: list[Document], questions: Sequence[Question] | None) -> list[Document]:
    """Of an answer in free text, only the fact that it was given is kept."""
    if not (free := {question.name for question in questions or () if question.kind == "text"}):
        return documents

    def emptied(own: Submission) -> Submission:
        given = (name for name in free if plain(own.labels.get(name)) is not None)
        return replace(own, labels={**own.labels, **dict.fromkeys(given, "")})

    return [replace(document, submissions=[*map(emptied, document.submissions)]) for document in documents]


def packed(
    documents: Sequence[Document],
    questions: Sequence[Question] | None,
    attributes: Attributes | None,
    structure: Structure = NO_STRUCTURE,
) -> str:
    """The documents as one string, with every letter of their texts replaced."""
    has_spans = any(submission.spans for document in documents for submission in document.submissions)
    free = {(name, own.name) for name, of in (attributes or {}).items() for own in of if own.kind == "text"}
    numbers: dict[str, str] = {}

    def span_row(span: Span) -> list[Any]:
        """Gamma may ask whether two free texts differ, so each is replaced by a number of its own."""
        given = [(name, plain(value)) for name, value in (dict(span[3]).items() if len(span) > 3 else ())]
        shown = [
            (name, numbers.setdefault(str(value), str(len(numbers))) if (span[2], name) in free else value)
            for name, value in given
            if value is not None
        ]
        return [*span[:3], shown, *([pieces_of(span), fixed_of(span)] if any(span[4:]) else [])]

    def submission_row(own: Submission) -> list[Any]:
        row: list[Any] = [
            own.annotator,
            [*map(span_row, own.spans)],
            {q: plain(x) for q, x in own.labels.items()},
        ]
        if structure.is_measured:
            row += [[*map(list, own.relations)], [*map(list, own.chains)], list(own.boundaries)]
        return row

    rows = [
        [
            document.id,
            masked(document.text, cased=structure.unit == "sentence") if has_spans or structure.unit else "",
            document.length,
            [*map(submission_row, document.submissions)],
        ]
        for document in sorted(documents, key=lambda document: document.id)
    ]
    asked = None if questions is None else _question_rows(questions)
    declared = None if attributes is None else {name: _question_rows(of) for name, of in attributes.items()}
    parts: list[Any] = [asked, rows, declared]
    if structure != NO_STRUCTURE:
        types, chained = dict(structure.relations), sorted(structure.chain_categories)
        parts.append(asdict(replace(structure, relations=types, chain_categories=chained)))
    # NumPy's numbers come out of people's tables, and only `item` makes them plain.
    text = json.dumps(parts, separators=(",", ":"), default=lambda number: number.item())
    return base64.b64encode(zlib.compress(text.encode(), 1)).decode()


def _question_rows(questions: Sequence[Question]) -> list[Any]:
    return [astuple(replace(own, labels=list(own.labels))) for own in questions]


def unpacked(text: str) -> Evidence:
    asked, listed, *rest = json.loads(zlib.decompress(base64.b64decode(text)))
    declared = rest[0] if rest else {}  # Earlier releases measured no attributes.
    attributes = declared and {name: [Question(*row) for row in own] for name, own in declared.items()}
    rows, questions = {row[0]: row for row in listed}, asked and [Question(*row) for row in asked]
    teams = {
        name: {who: answered(labels) for who, _, labels, *_ in submissions}
        for name, (*_, submissions) in rows.items()
    }
    return Evidence(
        teams,
        lambda names: [_document(*rows[name]) for name in names],
        questions,
        missing_in(teams),
        attributes=attributes,
        structure=Structure(**rest[1]) if len(rest) > 1 else NO_STRUCTURE,
    )


def answered(labels: Mapping[str, Any]) -> frozenset[str]:
    return frozenset(question for question, label in labels.items() if label is not None)


def _document(name: str, text: str, length: float | None, submissions: list[Any]) -> Document:
    return Document(name, text, [_submission(*row) for row in submissions], length)


def _submission(
    who: str, spans: list[Any], labels: dict[str, Any], relations: Sequence[Any] = (), *rest: Any
) -> Submission:
    return Submission(
        who, [_span(*row) for row in spans], labels, [Relation(*row) for row in relations], *rest
    )


def _span(
    start: float, end: float, category: str, attributes: Any = (), pieces: Any = (), fixed: str = ""
) -> Span:
    return Span(start, end, category, tuple(map(tuple, attributes)), tuple(map(tuple, pieces)), fixed)
