"""What changed between two guideline versions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from guidelines.models import GuidelineVersion
from guidelines.scheme import Category, Question, Scheme

# Comparing word by word takes quadratic time; a longer passage is shown as replaced whole.
MOST_WORDS = 3000


class Piece(NamedTuple):
    change: str  # "same", "added" or "removed"
    text: str


@dataclass(frozen=True)
class Entry:
    """A category or question that changed, with a title and a word diff for each of its parts that did."""

    kind: str
    name: str
    change: str
    parts: list[tuple[str, list[Piece]]]
    color: str = "grey"


@dataclass(frozen=True)
class Diff:
    old: GuidelineVersion
    new: GuidelineVersion
    notes: list[GuidelineVersion]  # the versions after `old`, up to `new`, that have a change note
    instructions: list[list[Piece]]  # one list for each changed passage
    entries: list[Entry]


def diff(old: GuidelineVersion, new: GuidelineVersion) -> Diff:
    between = new.project.versions.filter(number__gt=old.number, number__lte=new.number).exclude(
        change_note=""
    )
    entries = [
        *_entries("Category", old.scheme.categories, new.scheme.categories, old.scheme, new.scheme),
        *_entries("Question", old.scheme.questions, new.scheme.questions, old.scheme, new.scheme),
    ]
    if parts := _changed_parts(_settings(old.scheme, new.scheme), _settings(new.scheme, new.scheme)):
        entries.append(Entry("Settings", "", "changed", parts))
    return Diff(old, new, list(between), list(_passages(old.instructions, new.instructions)), entries)


def word_diff(old: str, new: str) -> list[Piece]:
    before, after = (re.findall(r"\w+|\s+|.", text) for text in (old, new))
    pieces = [Piece("removed", old), Piece("added", new)]
    if len(before) + len(after) <= MOST_WORDS:
        matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
        pieces = []
        for tag, i, j, k, m in matcher.get_opcodes():
            gone, come = "".join(before[i:j]), "".join(after[k:m])
            pieces += (
                [Piece("same", come)] if tag == "equal" else [Piece("removed", gone), Piece("added", come)]
            )
    return [piece for piece in pieces if piece.text]


def _passages(old: str, new: str) -> Iterator[list[Piece]]:
    before, after = old.strip().splitlines(), new.strip().splitlines()
    for tag, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal" and (
            pieces := word_diff("\n".join(before[i:j]).strip(), "\n".join(after[k:m]).strip())
        ):
            yield pieces


def _entries(
    kind: str,
    before: Sequence[Category | Question],
    after: Sequence[Category | Question],
    old: Scheme,
    new: Scheme,
) -> Iterator[Entry]:
    earlier = {part.id: part for part in before}
    for part in after:
        was = earlier.pop(part.id, None)
        if parts := _changed_parts(
            _described(was, old) if was else {"Name": part.name}, _described(part, new)
        ):
            yield Entry(kind, part.name, "changed" if was else "new", parts, getattr(part, "color", "grey"))
        elif was is None:
            yield Entry(kind, part.name, "new", [], getattr(part, "color", "grey"))
    for part in earlier.values():
        yield Entry(kind, part.name, "retired", [], getattr(part, "color", "grey"))


def _changed_parts(old: dict[str, str], new: dict[str, str]) -> list[tuple[str, list[Piece]]]:
    return [
        (title, word_diff(old.get(title, ""), text))
        for title, text in new.items()
        if text != old.get(title, "")
    ]


def _described(part: Category | Question, scheme: Scheme) -> dict[str, str]:
    if isinstance(part, Question):
        scale = "ordered" if part.ordered else "unordered"
        return {"Name": part.name, "Question": part.prompt, "Labels": ", ".join(part.labels), "Scale": scale}
    attributes = [
        f"{a.name}: {', '.join(a.choices) if a.kind == 'choice' else a.kind}" + " (required)" * a.required
        for a in part.attributes
    ]
    return {
        "Name": part.name,
        "Definition": part.definition,
        "Examples": "\n".join(part.examples),
        "Not examples": "\n".join(part.counterexamples),
        "Attributes": "\n".join(attributes),
        "Key": part.key,
    }


def _settings(scheme: Scheme, newest: Scheme) -> dict[str, str]:
    names = scheme.category_names() | newest.category_names()
    distances = sorted(
        f"{' and '.join(sorted([names[d.first], names[d.second]]))}: {d.value:g}" for d in scheme.distances
    )
    return {"Selections cover": scheme.snap, "Distances": "\n".join(distances)}
