"""What was marked at a hit, and answered about its document, for the page, the files and the API."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from annotation.models import Document, Round
from guidelines.kinds import Value, kind_of
from search.access import as_precedent, note_shown
from search.hits import Hit
from search.lines import HITS_A_READ, Line, lines_of
from search.marks.works import FoundWork, Reader
from search.query import Query

LONGEST_QUOTE = 200


@dataclass
class Said:
    """One span, answer or lack of a span, with all who gave it in one round, as that round names it."""

    round: Round
    category: str | None = None
    color: str = ""
    start: int | None = None
    end: int | None = None
    text: str | None = None
    attributes: dict[str, Value] = field(default_factory=dict)
    question: str | None = None
    answer: Value | None = None
    shown: str = ""  # the answer or the attributes, in words
    is_undecided: bool = False  # Gold has an open case here.
    is_gold: bool = False
    outdated: str | None = None  # why gold may be wrong under the latest version
    annotators: list[str] = field(default_factory=list)

    @property
    def what(self) -> str:
        if self.question:
            return f"{self.question}: {self.shown}"
        return self.category or ("undecided" if self.is_undecided else "not marked")

    @property
    def who(self) -> str:
        return ", ".join(["gold"] * self.is_gold + self.annotators)

    def in_words(self, with_round: bool) -> str:
        span = f" “{self.text}”{f' [{self.shown}]' if self.shown else ''}" if self.category else ""
        return f"{self.what}{span} ({self.who}{f' in {self.round}' * with_round})"

    def record(self, with_round: bool) -> dict[str, Any]:
        own = ["question", "answer"] if self.question else ["category", "start", "end", "text", "attributes"]
        return {name: getattr(self, name) for name in own} | {
            "round": self.round.name if with_round else None,
            "gold": self.is_gold,
            "undecided": self.is_undecided,
            "outdated": self.outdated,
            "annotators": self.annotators,
        }


def annotated_lines(reader: Reader, query: Query, hits: Iterable[Hit]) -> Iterator[Line]:
    """Each line has all that the reader may see there, or in the query's round, whoever was searched for."""
    lines = lines_of(hits, with_meta=reader.is_lead)
    scope = Query(round=query.round) if reader.is_lead else as_precedent(Query())
    names = dict(reader.project.members.values_list("pk", "name"))
    while some := list(islice(lines, HITS_A_READ)):
        ids = {line.hit.document_id for line in some}
        reader.index.refresh(ids)
        works = reader.works(ids, scope)
        if reader.member and not reader.is_lead:
            note_shown(reader.member, ids)
        with_spans = [pk for pk, own in works.items() if any(work.spans for work in own)]
        texts = defaultdict(str, Document.objects.filter(pk__in=with_spans).values_list("pk", "text"))
        for line in some:
            pk = line.hit.document_id
            yield replace(line, said=_gathered(reader, line.hit, works[pk], texts[pk], names))


def _gathered(
    reader: Reader, hit: Hit, works: list[FoundWork], text: str, names: dict[int, str]
) -> list[Said]:
    gathered: dict[tuple[object, ...], Said] = {}
    for work in works:
        for own in [*_spans(reader, hit, work, text), *_answers(reader, work)]:
            key = own.round.pk, own.what, own.start, own.end, own.shown
            said = gathered.setdefault(key, own)
            if work.annotator_id is None:
                said.is_gold = True
            elif (name := names.get(work.annotator_id, "")) not in said.annotators:
                said.annotators.append(name)
    return sorted(gathered.values(), key=lambda own: (-own.round.pk, bool(own.question)))


def _spans(reader: Reader, hit: Hit, work: FoundWork, text: str) -> Iterator[Said]:
    if not hit.end:
        return
    spans = {span["id"]: span for _, _, span in work.pieces.overlapping(hit.start, hit.end)}
    for span in spans.values():
        version = reader.version_of(work, span)
        category = next(own for own in version.scheme.categories if own.id == span["category"])
        pieces = span.get("pieces") or [[span["start"], span["end"]]]
        words = " … ".join(text[start : min(end, start + LONGEST_QUOTE + 1)] for start, end in pieces)
        given = span.get("attributes", {})
        shown = (
            f"{own.name}: {kind_of(own).shown(given[own.name])}"
            for own in category.attributes
            if own.name in given
        )
        yield Said(
            work.round,
            category.name,
            category.color,
            span["start"],
            span["end"],
            words if len(words) <= LONGEST_QUOTE else f"{words[:LONGEST_QUOTE]}…",
            given,
            shown=", ".join(shown),
            outdated=reader.why_span_is_outdated(version, category.id) if work.is_gold else None,
        )
    if work.leaves_unmarked(hit.start, hit.end):
        yield Said(work.round)
    elif not spans and work.round.version.scheme.categories and work.is_undecided(hit.start, hit.end):
        yield Said(work.round, is_undecided=True)


def _answers(reader: Reader, work: FoundWork) -> Iterator[Said]:
    for question in work.round.version.scheme.questions:
        if (answer := work.answers.get(question.id)) is not None:
            outdated = reader.why_answer_is_outdated(work, question.id) if work.is_gold else None
            asked = next(
                own for own in reader.version_of(work, question.id).scheme.questions if own.id == question.id
            )
            shown = kind_of(asked).shown(answer)
            yield Said(work.round, question=question.name, answer=answer, shown=shown, outdated=outdated)
