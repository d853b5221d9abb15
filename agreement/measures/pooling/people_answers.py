"""Agreement on one question within each pair of annotators, and with each annotator left out."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from agreement.measures import results
from agreement.measures.inputs import Question
from agreement.measures.labels.answers import Cells, Table, cells_of, value_of
from agreement.measures.labels.distances import Distance, distance_at
from agreement.measures.labels.kappa import Tally, cohen, label_kappa
from agreement.measures.labels.teams import alpha_of_teams, alpha_without_each, leaving_out
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.labels import level_of
from agreement.measures.pooling.summary import Summary
from agreement.measures.results import Result, result

Pair = tuple[str, str]
Shared = list[tuple[Summary, int, int, int]]  # a pair's documents, with its number and two places in each


_set_as_text = lru_cache(4096)(json.dumps)


def sums_for(question: Question) -> "_Kappas | _Alphas":
    return _Kappas(question.name) if question.kind == "choice" else _Alphas(question)


def _items(summaries: Sequence[Summary], question: str) -> Iterator[tuple[list[str], list[Any]]]:
    for summary in summaries:
        if len(answers := summary["answers"].get(question, [])) - answers.count(None) > 1:
            yield summary["annotators"], answers


def _answer_pairs(shared: Shared, question: str) -> Iterator[tuple[Any, Any]]:
    for summary, _, one, other in shared:
        if answers := summary["answers"].get(question):
            first, second = answers[one], answers[other]
            if first is not None and second is not None:
                yield first, second


class _Tally(Additive):
    SUMS = ("items", "disagreement", "shares")

    def __init__(self) -> None:
        self.items, self.disagreement = 0, 0.0
        self.shares: dict[Any, float] = defaultdict(float)

    def add(self, counts: Mapping[Any, int], times: int) -> None:
        if (raters := sum(counts.values())) > 1:
            differing = raters * raters - sum(count * count for count in counts.values())
            self.items += times
            self.disagreement += times * differing / (raters * (raters - 1))
            for label, count in counts.items():
                self.shares[label] += times * count / raters


class _Kappas(Additive):
    """Cohen's kappa within a pair, and Fleiss' without an annotator."""

    SUMS = ("pairs", "total", "changes")

    def __init__(self, question: str) -> None:
        self.question = question
        self.pairs: dict[Pair, Counter[tuple[Any, Any]]] = defaultdict(Counter)
        self.total, self.changes = _Tally(), defaultdict[str, _Tally](_Tally)

    def add(self, summaries: Sequence[Summary], shared: Mapping[Pair, Shared]) -> None:
        for pair, own in shared.items():
            self.pairs[pair].update(_answer_pairs(own, self.question))
        # A small team gives the same answers over and over.
        items = Counter((tuple(team), tuple(own)) for team, own in _items(summaries, self.question))
        for (team, labels), times in items.items():
            counts = dict(Counter(label for label in labels if label is not None))
            self.total.add(counts, times)
            for name, label in zip(team, labels, strict=True):
                if label is not None:
                    self.changes[name].add(counts, -times)
                    self.changes[name].add(counts | {label: counts[label] - 1}, times)

    def within(self, pairs: Sequence[Pair]) -> list[Result]:
        return [cohen(self.pairs[pair]) for pair in pairs]

    def without(self, names: Sequence[str]) -> list[Result]:
        return [label_kappa(self._changed(self.changes[name])) for name in names]

    def _changed(self, change: _Tally) -> Tally:
        shares = {label: share + change.shares.get(label, 0) for label, share in self.total.shares.items()}
        disagreement = self.total.disagreement + change.disagreement
        return Tally(
            items=self.total.items + change.items,
            disagreement=disagreement if disagreement > 1e-7 else 0.0,  # subtraction leaves crumbs
            shares={label: share for label, share in shares.items() if share > 1e-7},
        )


class _Alphas(Additive):
    """The question's own alpha. Answers are counted under their `_key`."""

    SUMS = ("counts", "distances", "pair_counts", "pair_distances", "gone", "changes")

    def __init__(self, question: Question) -> None:
        self.question = question
        self.counts, self.distances = Counter[Any](), 0.0
        self.pair_counts: dict[Pair, Counter[Any]] = defaultdict(Counter)
        self.pair_distances: dict[Pair, float] = defaultdict(float)
        # By annotator, the answers that go with them, and what that adds to the distances within items.
        self.gone: dict[str, Counter[Any]] = defaultdict(Counter)
        self.changes: dict[str, float] = defaultdict(float)

    def add(self, summaries: Sequence[Summary], shared: Mapping[Pair, Shared]) -> None:
        question, codes = self.question, dict[Any, int]()
        if question.kind == "text":
            return

        def code_of(answer: Any) -> int:
            return codes.setdefault(value_of(answer, question), len(codes))

        said = [
            (item, name, code_of(answer))
            for item, (team, answers) in enumerate(_items(summaries, question.name))
            for name, answer in zip(team, answers, strict=True)
            if answer is not None
        ]
        if not said:
            return
        items, names, values = zip(*said, strict=True)
        item, keys = np.array(items), [self._key(value) for value in codes]
        self.counts.update(keys[value] for value in values)
        if self._why_not(list(codes)):
            return
        twos = {
            pair: [code_of(answer) for both in _answer_pairs(own, question.name) for answer in both]
            for pair, own in shared.items()
        }
        # Each pair's two answers follow the items as groups of their own, so one pass finds all distances.
        paired = [value for own in twos.values() for value in own]
        groups = np.append(item, items[-1] + 1 + np.arange(len(paired)) // 2)
        cells, cell = cells_of(groups, np.array([*values, *paired]))
        to_others, start = self._distance(list(codes))(cells)[cell], len(item)
        for pair, own in twos.items():
            self.pair_counts[pair].update(keys[value] for value in own)
            self.pair_distances[pair] += float(to_others[start : (start := start + len(own))].sum())
        raters = np.bincount(item)[item]
        self.distances += float((to_others[: len(item)] / (raters - 1)).sum())
        for name, value, change in zip(
            names, values, leaving_out(item, to_others[: len(item)]).tolist(), strict=True
        ):
            self.gone[name][keys[value]] += 1
            self.changes[name] += change
        # An answer that is left alone on its item goes too.
        for one, other in np.flatnonzero(raters == 2).reshape(-1, 2).tolist():
            self.gone[names[one]][keys[values[other]]] += 1
            self.gone[names[other]][keys[values[one]]] += 1

    def within(self, pairs: Sequence[Pair]) -> list[Result]:
        if reason := self._why_not(self._values):
            return [result(reason=reason) for _ in pairs]
        within = np.array([self.pair_distances[pair] for pair in pairs])
        answers = self._cells([self.pair_counts[pair] for pair in pairs])
        return alpha_of_teams(answers, within, self._distance(self._values))

    def without(self, names: Sequence[str]) -> list[Result]:
        if reason := self._why_not(self._values):
            return [result(reason=reason) for _ in names]
        counts, gone = self._cells([self.counts]).weight, self._cells([self.gone[name] for name in names])
        within = self.distances + np.array([self.changes[name] for name in names])
        return alpha_without_each(counts, gone, within, self._distance(self._values))

    def _key(self, value: Any) -> Any:
        return _set_as_text(value) if self.question.kind == "set" else value

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return {key: code for code, key in enumerate(sorted(self.counts))}

    @cached_property
    def _values(self) -> list[Any]:
        return [tuple(json.loads(key)) if self.question.kind == "set" else key for key in self._codes]

    def _cells(self, groups: Sequence[Counter[Any]]) -> Cells:
        group = np.repeat(np.arange(len(groups)), [len(own) for own in groups])
        value = np.array([self._codes[key] for own in groups for key in own], np.int64)
        weight = np.array([count for own in groups for count in own.values()], float)
        order = np.lexsort((value, group))
        return Cells(group[order], value[order], weight[order])

    def _distance(self, values: Sequence[Any]) -> Distance:
        return distance_at(level_of(self.question), Table.of([], values))

    def _why_not(self, values: Sequence[Any]) -> str | None:
        if self.question.kind == "text":
            return results.FREE_TEXT
        if not values:
            return results.TOO_FEW_ANSWERS
        return results.NEGATIVE if level_of(self.question) == "ratio" and min(values) < 0 else None
