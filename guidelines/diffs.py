"""What changed between two guideline versions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from common.text import quoted_list
from guidelines.lineage import category_map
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
    history: Sequence[str] = ()  # its merges and splits, in words
    examples: Sequence[tuple[str, list[Piece]]] = ()  # each piece is a whole example

    @property
    def is_category(self) -> bool:
        return self.kind == "Category"


@dataclass(frozen=True)
class Diff:
    old: GuidelineVersion
    new: GuidelineVersion
    notes: list[GuidelineVersion]  # the versions after `old`, up to `new`, that have a change note
    instructions: list[list[Piece]]  # one list for each changed passage
    entries: list[Entry]


def diff(old: GuidelineVersion, new: GuidelineVersion) -> Diff:
    """`new` may be a draft, even an unsaved one."""
    between = new.project.versions.filter(number__gt=old.number, number__lt=new.number)
    notes = [version for version in [*between, new] if version.change_note and version.number > old.number]
    entries = [*_category_entries(old, new), *_question_entries(old.scheme, new.scheme)]
    names = old.scheme.category_names() | new.scheme.category_names()
    kept = old.scheme.category_names().keys() & new.scheme.category_names()
    if parts := _changed_parts(_settings(old.scheme, names, kept), _settings(new.scheme, names, kept)):
        entries.append(Entry("Settings", "", "changed", parts))
    return Diff(old, new, notes, list(_passages(old.instructions, new.instructions)), entries)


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


def _category_entries(old: GuidelineVersion, new: GuidelineVersion) -> Iterator[Entry]:
    heirs = category_map(old, new)
    earlier = {category.id: category for category in old.scheme.categories}
    names = new.scheme.category_names()
    # A parent goes by its newest name on both sides, so that renaming it does not change its children.
    parents = old.scheme.category_names() | names
    sources = {id_: [earlier[source] for source in heirs if id_ in heirs[source]] for id_ in names}
    for category, _ in new.scheme.outline():
        was = earlier.get(category.id)
        history = _origin(category, sources[category.id], heirs)
        if len(heirs.get(category.id, [])) > 1:
            history.append(f"Split into {quoted_list(names[heir] for heir in heirs[category.id])}")
        yield from _entry("Category", was, category, parents, history)
    for was in earlier.values():
        if was.id not in names:
            into = heirs[was.id]
            change = "split" if len(into) > 1 else "merged" if into else "retired"
            if len(into) == 1 and len(sources[into[0]]) == 1:
                change = "replaced"
            word = "by" if change == "replaced" else "into"
            history = (
                [f"{change.capitalize()} {word} {quoted_list(names[heir] for heir in into)}"] if into else []
            )
            yield Entry("Category", was.name, change, [], was.color, history)


def _origin(category: Category, sources: list[Category], heirs: dict[str, list[str]]) -> list[str]:
    names = quoted_list(source.name for source in sources)
    if len(sources) > 1:
        return [f"Merged from {names}"]
    if not sources or sources[0].id == category.id:
        return []
    return [f"Split from {names}" if len(heirs[sources[0].id]) > 1 else f"Takes the place of {names}"]


def _question_entries(old: Scheme, new: Scheme) -> Iterator[Entry]:
    earlier = {question.id: question for question in old.questions}
    for question in new.questions:
        yield from _entry("Question", earlier.pop(question.id, None), question, {}, [])
    for question in earlier.values():
        yield Entry("Question", question.name, "retired", [])


def _entry(
    kind: str,
    was: Category | Question | None,
    part: Category | Question,
    parents: dict[str, str],
    history: list[str],
) -> Iterator[Entry]:
    color = getattr(part, "color", "grey")
    before = _described(was, parents) if was else {"Name": part.name, "Colour": color}
    parts = _changed_parts(before, _described(part, parents))
    examples = [
        (title, pieces)
        for title, name in [("Examples", "examples"), ("Not examples", "counterexamples")]
        if (pieces := _list_diff(getattr(was, name, []), getattr(part, name, [])))
    ]
    if was is None or parts or examples or history:
        yield Entry(kind, part.name, "changed" if was else "new", parts, color, history, examples)


def _list_diff(old: list[str], new: list[str]) -> list[Piece]:
    removed = [Piece("removed", item) for item in old if item not in new]
    return removed + [Piece("added", item) for item in new if item not in old]


def _changed_parts(old: dict[str, str], new: dict[str, str]) -> list[tuple[str, list[Piece]]]:
    return [
        (title, word_diff(old.get(title, ""), text))
        for title, text in new.items()
        if text != old.get(title, "")
    ]


def _described(part: Category | Question, parents: dict[str, str]) -> dict[str, str]:
    if isinstance(part, Question):
        scale = "ordered" if part.ordered else "unordered"
        return {"Name": part.name, "Question": part.prompt, "Labels": ", ".join(part.labels), "Scale": scale}
    attributes = [
        f"{a.name}: {', '.join(a.choices) if a.kind == 'choice' else a.kind}" + " (required)" * a.required
        for a in part.attributes
    ]
    return {
        "Name": part.name,
        "Parent": parents[part.parent] if part.parent else "",
        "Definition": part.definition,
        "Boundaries": part.boundaries,
        "Markers": "\n".join(part.markers),
        "Tests": "\n".join(part.tests),
        "Attributes": "\n".join(attributes),
        "Key": part.key,
        "Colour": part.color,
    }


def _settings(scheme: Scheme, names: dict[str, str], kept: set[str]) -> dict[str, str]:
    order = ", ".join(names[category.id] for category in scheme.categories if category.id in kept)
    distances = sorted(
        f"{' and '.join(sorted([names[d.first], names[d.second]]))}: {d.value:g}" for d in scheme.distances
    )
    return {"Selections cover": scheme.snap, "Order of categories": order, "Distances": "\n".join(distances)}
