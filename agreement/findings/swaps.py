"""Two labels of a set that are confused: where one annotator chooses the one, another chooses the other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from agreement.findings.advice import (
    FEWEST_CASES,
    MOST_OF_A_KIND,
    Advice,
    about,
    is_beyond_chance,
    listed,
    of_question,
)
from agreement.findings.confusion import TIMES_EXPECTED
from agreement.measures.pooling.adding import Additive
from common.filters import counted, figure
from guidelines.scheme import Question

LEAST_SHARE = 0.25  # of the disputes about the less disputed of the two

Pair = tuple[str, str]


class Swaps(Additive):
    SUMS = ("disputes", "swapped", "covariance", "variance", "answers", "chosen", "split")

    def __init__(self) -> None:
        self.disputes, self.swapped = Counter[str](), Counter[Pair]()
        # Over the documents where both are disputed, the covariance between choosing the one and the other.
        self.covariance: dict[Pair, float] = defaultdict(float)
        self.variance: dict[Pair, float] = defaultdict(float)  # its own, were the two independent
        # For alpha, by label: the answers that have it, and their disagreement with the others on their
        # documents. Under a pair is what taking its two labels as one adds to the sum of both.
        self.answers, self.chosen = 0, Counter[tuple[str, ...]]()
        self.split: dict[tuple[str, ...], float] = defaultdict(float)

    def add(self, choosers: Mapping[str, set[str]], size: int) -> None:
        """`choosers` says who, of a document's `size` annotators, chose each label that anyone did."""
        self.answers += size
        split = {label: len(names) * (size - len(names)) for label, names in choosers.items()}
        for label, names in choosers.items():
            self.chosen[label,] += len(names)
            self.split[label,] += split[label] / (size - 1)
        for pair in combinations(sorted(choosers), 2):
            one, other = choosers[pair[0]], choosers[pair[1]]
            either = len(one | other)
            self.chosen[pair] += either - len(one) - len(other)
            self.split[pair] += (either * (size - either) - split[pair[0]] - split[pair[1]]) / (size - 1)
        disputed = sorted(label for label, pairs in split.items() if pairs)
        self.disputes.update(disputed)
        for pair in combinations(disputed, 2):
            one, other = (choosers[label] for label in pair)
            self.swapped[pair] += bool(one - other and other - one)
            self.covariance[pair] += len(one & other) - len(one) * len(other) / size
            squares = [len(names) * (1 - len(names) / size) for names in (one, other)]
            self.variance[pair] += squares[0] * squares[1] / (size - 1)

    def confused(self) -> list[Pair]:
        """Annotators who tend to choose one label swap every pair, so a pair must also outdo the others."""
        pairs = list(combinations(sorted(self.disputes), 2))
        weights = {pair: self.disputes[pair[0]] * self.disputes[pair[1]] for pair in pairs}
        swaps, weight = self.swapped.total(), sum(weights.values())
        return [
            pair
            for pair, own in self.swapped.most_common()
            if own >= max(FEWEST_CASES, LEAST_SHARE * min(self.disputes[label] for label in pair))
            and is_beyond_chance(-self.covariance[pair], self.variance[pair], len(pairs))
            and own * (weight - weights[pair]) >= TIMES_EXPECTED * (swaps - own) * weights[pair]
        ]

    def alpha(self, *labels: str) -> float | None:
        """Alpha on whether one label, or either of two, was chosen."""
        keys = {(label,) for label in labels} | {tuple(sorted(labels))}
        chosen, split = sum(self.chosen[key] for key in keys), math.fsum(self.split[key] for key in keys)
        between = chosen * (self.answers - chosen)
        return 1 - (self.answers - 1) * split / between if between else None


def swap_advice(swaps: Swaps, question: Question) -> Iterator[Advice]:
    for pair in swaps.confused()[:MOST_OF_A_KIND]:
        names, cases = [label for label in question.labels if label in pair], swaps.swapped[pair]
        one, other, merged = swaps.alpha(names[0]), swaps.alpha(names[1]), swaps.alpha(*names)
        text = f"On {counted(cases, 'document')}, some chose only the one and some only the other."
        if merged is not None:
            text += f" Their alphas are {figure(one)} and {figure(other)}, and {figure(merged)} as one label."
        places = [str(question.labels.index(name)) for name in names]
        yield Advice(
            kind="confusion",
            title=f"{listed(names)} are confused{of_question(question)}",
            text=text,
            action="Say in the guideline when each applies and when both do, or merge them.",
            stake=2 * cases / swaps.disputes.total(),
            facts={"question": question.id, "names": names, "cases": cases, "after": merged},
            links=[("See where both are disputed", about(question, category=places))],
        )
