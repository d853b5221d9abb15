"""Texts and labels from any file that can be imported."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, cast

from common.errors import Refusal
from common.text import quoted_list
from exchange.formats import Annotation, BadInput, Choices, Reading, Record, Source, read
from exchange.formats.vocabulary import in_order
from quantification.texts.examples import Examples
from quantification.texts.grouping import folded, value_of


def column_role(sources: Sequence[Source], choices: Choices, column: str) -> str | None:
    """What the reader would take the column for, if the files are a table that has it."""
    reading = Reading(choices)
    with suppress(BadInput), closing(cast(Any, read(sources, reading))) as records:
        next(records)
    roles = {folded(name): role for name, role in reading.used.get("columns", {}).items()}
    return roles.get(folded(column))


def keeping_field(sources: Sequence[Source], choices: Choices, field: str) -> Choices:
    """Choices under which the field is metadata, though its heading or cells suggest a label or a name."""
    if field and column_role(sources, choices, field) not in (None, "meta", "text"):
        return replace(choices, columns={**choices.columns, field: "meta"})
    return choices


def documents(records: Iterable[Record]) -> Iterator[Record]:
    """Each once, though a table may have a row for each of its annotators."""
    seen = set()
    for record in records:
        _refuse_placeholder(record)
        if record.id not in seen:
            seen.add(record.id)
            yield record


def examples_in(records: Iterable[Record], question: str, order: Sequence[str], group_by: str) -> Examples:
    """Of several annotators' labels, the one that more than half gave in the document's last round."""
    first: dict[str | None, Record] = {}
    annotations = defaultdict(list)
    for record in records:
        _refuse_placeholder(record)
        first.setdefault(record.id, record)
        annotations[record.id] += record.annotations
    asked = {name for found in annotations.values() for annotation in found for name in annotation.labels}
    question, examples = _chosen(question, sorted(asked)), Examples()
    for id_, record in first.items():
        votes = _votes(annotations[id_], question)
        label, count = Counter(votes).most_common(1)[0] if votes else ("", 0)
        if 2 * count > len(votes):
            examples.add(record.text, label, votes, value_of(record.meta, group_by) if group_by else "")
        else:
            examples.leave_out("no label has a majority" if votes else "no label is decided", votes)
    given = {folded(label): label for label in dict.fromkeys(examples.labels)}
    names, is_ordered = in_order(given.values())
    examples.order = [given.get(folded(name), name) for name in order] or (names if is_ordered else None)
    return examples


def _chosen(question: str, asked: list[str]) -> str:
    if not asked:
        raise Refusal(
            "No text in the training file has a label. "
            "Put each under “label”, or name their column with --question."
        )
    matching = [name for name in asked if not question or folded(name) == folded(question)]
    if len(matching) != 1:
        raise Refusal(f"The training file's questions are: {quoted_list(asked)}. Name one with --question.")
    return matching[0]


def _votes(annotations: list[Annotation], question: str) -> list[str]:
    answers = sorted((a for a in annotations if question in a.labels), key=lambda a: a.guideline_version or 0)
    return [answer.labels[question] for answer in answers if answer.round == answers[-1].round]


def _refuse_placeholder(record: Record) -> None:
    if record.meta.get("placeholder_text") is True:
        raise Refusal(f"{record.place}: there is no column of texts. Head it “text”.")
