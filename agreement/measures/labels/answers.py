"""Answers in the one form in which they are compared, and a question's answers as arrays."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from agreement.measures.inputs import Question
from agreement.measures.labels.kappa import is_answer


def plain(answer: Any) -> Any:
    """The answer as JSON, with a set's labels in one order. None stands for a missing answer."""
    if answer is None or isinstance(answer, str):
        return answer
    if isinstance(answer, Collection):
        return sorted(set(map(str, answer)))
    if not is_answer(answer):
        return None
    return answer.item() if isinstance(answer, np.generic) else answer


def value_of(answer: Any, question: Question) -> Any:
    """A plain answer as a label, a tuple of labels or a float. It is refused if it is of another kind."""
    if question.kind == "set":
        return tuple(answer) if isinstance(answer, list) else (str(answer),)
    if question.kind == "number":
        return _number(answer, question)
    if isinstance(answer, list):
        raise ValueError(f"{question.name!r} takes one label, but one answer is {answer!r}. Make it a set.")
    return answer


def _number(answer: Any, question: Question) -> float:
    try:
        number = float(answer) if isinstance(answer, str | Real) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{question.name!r} takes a number, but one answer is {answer!r}. Correct it.")
    return number


def inferred(name: str, answers: Iterable[Any]) -> Question:
    """The question that nobody declared: a set if any of its plain answers is a list."""
    return Question(name, kind="set" if any(isinstance(own, list) for own in answers) else "choice")


class Cells(NamedTuple):
    """How much of each value each group holds. They are sorted by group, and no group has a value twice."""

    group: np.ndarray
    value: np.ndarray
    weight: np.ndarray


def cells_of(group: np.ndarray, value: np.ndarray) -> tuple[Cells, np.ndarray]:
    """Single answers counted into cells, and the cell of each."""
    width = int(value.max(initial=0)) + 1
    keys, cell, counts = np.unique(group * width + value, return_inverse=True, return_counts=True)
    return Cells(keys // width, keys % width, counts.astype(float)), cell


class Table:
    """The items that have two or more answers. Its cells' groups are the items, numbered from 0."""

    def __init__(self, cells: Cells, values: Sequence[Any]) -> None:
        self.cells, self.values = cells, values
        self.raters = np.bincount(cells.group, cells.weight)
        self.items = len(self.raters)

    @classmethod
    def of(cls, items: Sequence[Sequence[Hashable]], values: Sequence[Any]) -> "Table":
        """`values` holds every answer once, in order."""
        index = {value: number for number, value in enumerate(values)}
        item = np.repeat(np.arange(len(items)), [len(own) for own in items])
        return cls(cells_of(item, np.array([index[v] for own in items for v in own], np.int64))[0], values)

    def taken(self, items: np.ndarray) -> "Table":
        """A table of the items with these numbers, each as often as it is listed."""
        sizes = np.bincount(self.cells.group)
        own = sizes[items]
        cell = np.arange(own.sum()) + np.repeat(sizes.cumsum()[items] - own.cumsum(), own)
        group = np.repeat(np.arange(len(items)), own)
        return Table(Cells(group, self.cells.value[cell], self.cells.weight[cell]), self.values)

    def by_item(self, terms: np.ndarray) -> np.ndarray:
        """Each item's mean of a term that is given for each cell."""
        return np.bincount(self.cells.group, self.cells.weight * terms) / self.raters

    def by_value(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.cells.value, weights, len(self.values))

    @cached_property
    def counts(self) -> np.ndarray:
        return self.by_value(self.cells.weight)

    def chosen_or_not(self, is_chosen: np.ndarray) -> "Table":
        """The same items, with each value replaced by whether it is among the chosen."""
        chosen = np.bincount(self.cells.group, self.cells.weight * is_chosen[self.cells.value], self.items)
        weights = np.column_stack([self.raters - chosen, chosen]).ravel()
        kept = np.flatnonzero(weights)
        return Table(Cells(kept // 2, kept % 2, weights[kept]), (False, True))
