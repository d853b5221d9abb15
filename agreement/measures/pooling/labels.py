"""A round's agreement on one question, or on one attribute of a category."""

import json
import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from agreement.measures import results
from agreement.measures.inputs import Question
from agreement.measures.labels import coefficients
from agreement.measures.labels.alpha import LEVELS
from agreement.measures.labels.answers import Table, value_of
from agreement.measures.labels.coefficients import Offered, Terms, shares_of, unseen_among
from agreement.measures.labels.distances import Distance, distance_at, places_of
from agreement.measures.labels.kappa import binary_kappa
from agreement.measures.pooling.intervals import Jackknife, kappa_statistic
from agreement.measures.pooling.units import Units
from agreement.measures.results import Result, result
from agreement.measures.shapes import LabelResult, Measures, QuestionResult

ALPHA = "krippendorff_alpha_"
Subject = tuple[str, ...]  # a question, or a category and its attribute


def shifts_name(measure: str, subject: Subject, label: str | None = None) -> str:
    """The name under which a result keeps a measure's shifts. Any character may occur in the names."""
    if len(subject) == 1 and label is None:
        return f"{measure}:{subject[0]}"
    return f"{measure}{json.dumps([*subject, label])}"


def level_of(question: Question) -> str:
    """The level of the alpha that suits the question."""
    if question.kind == "number":
        return "ratio" if question.ratio else "interval"
    if question.kind == "text":
        return "nominal"
    return "masi" if question.kind == "set" else "ordinal" if question.ordered else "nominal"


def measures_of(question: Question) -> list[str]:
    """Kappa and three alphas come first for every kind, with a reason where they do not apply."""
    own = {
        "choice": ["percent_agreement", "gwet_ac1", *["gwet_ac2"] * question.ordered],
        "set": [ALPHA + "masi", "percent_agreement"],
        "number": [ALPHA + "ratio", "percent_agreement", "gwet_ac2"],
        "text": [],
    }
    return ["fleiss_kappa", *(ALPHA + level for level in LEVELS), *own[question.kind]]


def _values_in(answers: Sequence[Any], question: Question) -> list[Any]:
    return [value_of(answer, question) for answer in answers if answer is not None]


def table_of(question: Question, items: Iterable[Sequence[Any]]) -> Table:
    """Each of the items has two or more plain answers."""
    rows = [_values_in(answers, question) for answers in items]
    given = sorted({value for row in rows for value in row})
    offered = question.labels if question.kind == "choice" else ()
    return Table.of(rows, list(dict.fromkeys([*offered, *given])))


class PooledQuestion:
    def __init__(self, question: Question, subject: Subject, table: Table, units: Units) -> None:
        self.question, self.subject, self.table, self.units = question, subject, table, units
        self.level = level_of(question)

    @classmethod
    def of(
        cls,
        question: Question,
        subject: Subject,
        items: Iterable[tuple[int, Sequence[Any]]],
        jackknife: Jackknife,
        documents: int = 0,
    ) -> "PooledQuestion":
        """`items` has each item's unit and its plain answers, with None for those that are missing."""
        kept = [(unit, answers) for unit, answers in items if len(answers) - answers.count(None) > 1]
        table = table_of(question, (answers for _, answers in kept))
        return cls(question, subject, table, Units([unit for unit, _ in kept], jackknife, documents))

    @cached_property
    def distance(self) -> Distance:
        return distance_at(self.level, self.table)

    @cached_property
    def why_no_alpha(self) -> str | None:
        """Why the alpha that suits the question cannot be taken on these answers."""
        return self._why_not(self.level)

    @cached_property
    def why_no_kappa(self) -> str | None:
        return {"number": results.NUMBERS, "text": results.FREE_TEXT}.get(self.question.kind)

    def result(self, *, in_brief: bool = False) -> QuestionResult:
        """`in_brief` gives only kappa and the alphas, and nothing on single labels."""
        question, table = self.question, self.table
        kind = "scale" if self.level == "ordinal" else question.kind
        names = [own for own in measures_of(question) if not in_brief or own.startswith(("fleiss", ALPHA))]
        measures, labels = {name: self.measure(name) for name in names}, {}
        if question.kind in ("set", "choice") and not in_brief:
            labels = self._of_set() if kind == "set" else self._of_choice()
        alpha = None if kind == "text" else ALPHA + self.level
        return {"kind": kind, "items": table.items, "alpha": alpha, "measures": measures, "labels": labels}

    def measure(self, name: str) -> Result:
        match name:
            case "fleiss_kappa":
                return self._kappa()
            case "percent_agreement":
                return self.units.attach(coefficients.percent_agreement(self.table))
            case "gwet_ac1":
                return self.units.attach(coefficients.gwet(self.table, Offered(len(self.table.values))))
            case "gwet_ac2":
                return self._ac2()
        return self._alpha(name.removeprefix(ALPHA))

    def _why_not(self, level: str) -> str | None:
        question, values = self.question, self.table.values
        if question.kind == "text":
            return results.FREE_TEXT
        if question.kind == "number":
            if level == "ratio" and values and values[0] < 0:
                return results.NEGATIVE
            return None if level in ("interval", "ratio") else results.NUMBERS
        if level in ("nominal", "masi"):
            return None
        if self.level != "ordinal":
            return results.UNORDERED
        return results.UNPLACED_LABEL if len(values) > len(set(question.labels)) else None

    def _alpha(self, level: str) -> Result:
        if reason := self._why_not(level):
            return result(reason=reason)
        distance = self.distance if level == self.level else distance_at(level, self.table)
        name = shifts_name(ALPHA + level, self.subject) if level == self.level else None
        return self.units.attach(coefficients.alpha(self.table, distance), name)

    def _kappa(self) -> Result:
        if self.why_no_kappa:
            return result(reason=self.why_no_kappa)
        found, name = coefficients.kappa(self.table), shifts_name("fleiss_kappa", self.subject)
        if self.question.kind != "choice" or not found.terms:
            return self.units.attach(found, name)
        disagreement = np.bincount(self.units.row, found.terms.disagreement)
        sums = np.column_stack([self.units.sizes, disagreement, self._by_unit(self._cell_shares)])
        with np.errstate(all="ignore"):
            self.units.keep(name, kappa_statistic((sums.sum(axis=0) - sums).round(9)))
        return self.units.attach(found)

    def _ac2(self) -> Result:
        if self.question.kind == "choice" and self.why_no_alpha:
            return result(reason=self.why_no_alpha)
        places = places_of(self.table.values)
        offered = _numbers_offered(self.question, places) or Offered.at(places)
        of_numbers = self.question.kind == "number"
        return self.units.attach(coefficients.gwet(self.table, offered, places, of_numbers=of_numbers))

    @cached_property
    def _cell_shares(self) -> np.ndarray:
        return self.table.cells.weight / self.table.raters[self.table.cells.group]

    def _by_unit(self, terms: np.ndarray) -> np.ndarray:
        """A term of each cell, added up in a row for each unit and a column for each value."""
        cells, shape = self.table.cells, (len(self.units.keys), len(self.table.values))
        slots = self.units.row[cells.group] * shape[1] + cells.value
        return np.bincount(slots, terms, math.prod(shape)).reshape(shape)

    def _of_choice(self) -> dict[str, LabelResult]:
        """A choice can have thousands of labels, so each is measured from its sums by unit."""
        table, sizes = self.table, self.units.sizes
        raters = table.raters[table.cells.group]
        disputes = 2 * self._cell_shares * (raters - table.cells.weight) / (raters - 1)
        squares, team = table.by_value(disputes**2), table.raters.sum() / (table.items or 1)

        def of_label(given: np.ndarray, disagreement: np.ndarray, square: float) -> LabelResult:
            if not given.any():
                return {"share": 0.0, "fleiss_kappa": result(reason=results.UNUSED_LABEL)}
            count, disputed = float(given.sum()), float(disagreement.sum())
            found = binary_kappa(table.items, disputed, count, uniform=results.ONE_LABEL)
            if found["value"] is not None:
                shares = np.array([count, table.items - count]) / table.items
                yardstick = 2 * (given * shares[1] ** 2 + (sizes - given) * shares[0] ** 2)
                terms = Terms(disagreement, yardstick, unseen_among(shares, 1 - shares, team))
                found = self.units.with_interval(found, terms, square / (disputed or 1))
            return {"share": count / table.items, "fleiss_kappa": found}

        found = map(of_label, self._by_unit(self._cell_shares).T, self._by_unit(disputes).T, squares)
        return dict(zip(table.values, found, strict=True))

    def _of_set(self) -> dict[str, LabelResult]:
        holders: dict[str, list[int]] = {label: [] for label in self.question.labels}
        for label, number in sorted((x, n) for n, own in enumerate(self.table.values) for x in own):
            holders.setdefault(label, []).append(number)
        return {label: self._chosen_or_not(label, own) for label, own in holders.items()}

    def _chosen_or_not(self, label: str, holders: list[int]) -> LabelResult:
        table = self.table.chosen_or_not(np.bincount(holders, minlength=len(self.table.values)))
        name, attach = ALPHA + "nominal", self.units.attach
        alpha = coefficients.alpha(table, distance_at("nominal", table))
        measures: Measures = {
            name: attach(alpha, shifts_name(name, self.subject, label)),
            "fleiss_kappa": attach(coefficients.kappa(table)),
            "percent_agreement": attach(coefficients.percent_agreement(table)),
            "gwet_ac1": attach(coefficients.gwet(table, Offered(2))),
        }
        if table.items and not holders:
            measures |= {own: result(reason=results.UNUSED_LABEL) for own in (name, "fleiss_kappa")}
        share = float(shares_of(table)[1])
        return {"share": share, "fleiss_kappa": measures["fleiss_kappa"].copy(), "measures": measures}


def _numbers_offered(question: Question, given: np.ndarray) -> Offered | None:
    """Every number in the question's range, if it has both ends and holds the answers."""
    low, high = question.minimum, question.maximum
    if question.kind != "number" or low is None or high is None or ((given < low) | (given > high)).any():
        return None
    if not question.whole:
        return Offered(math.inf, (high - low) ** 2 / 12, high - low)
    count = math.floor(high) - math.ceil(low) + 1
    return Offered(count, (count**2 - 1) / 12, count - 1)
