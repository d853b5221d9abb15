"""Words that some put inside a span and others leave out, more often than they do other words."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import scipy  # It loads `special` on first use, which most pages never come to.

from agreement.findings.advice import FALSE_ALARMS, FEWEST_CASES, MOST_OF_A_KIND, Advice, listed
from agreement.findings.edge_words import ARTICLE, PUNCTUATION, TITLE, UNNAMED, class_of, neighbours
from agreement.findings.listed import Listed
from agreement.measures.pooling.adding import Additive
from common.filters import counted
from curation.cases.votes import Mark

TIMES_USUAL = 2
TIMES_PROVEN = 1.5  # more than 1, since the usual rate is itself an estimate
LEAST_RATE = 0.05
LEAST_SHARE = 0.01
MOST_FORMS = 30
NAMES = {
    "leading": {ARTICLE: "a leading article", TITLE: "a title", PUNCTUATION: "opening punctuation"},
    "trailing": {
        ARTICLE: "a trailing article",
        TITLE: "a trailing title",
        PUNCTUATION: "closing punctuation",
    },
}


class Edge(Additive):
    """The starts ("leading") or the ends ("trailing") of the passages that two or more marked."""

    SUMS = ("cases", "chances", "beside", "disputes", "costs", "forms")

    def __init__(self, side: str) -> None:
        self.side, self.cases = side, 0
        self.chances = Counter[str]()  # how often a word stands just inside or outside what all marked
        self.beside = Counter[str]()  # how often just outside
        self.disputes = Counter[str]()  # how often it, and nothing else, is the difference
        self.costs: dict[str, float] = defaultdict(float)
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, text: str, row: Listed, marks: list[Mark], cost: float) -> None:
        if self.side == "leading":
            outside, inside = neighbours(text, max(mark.start for mark in marks))
        else:
            inside, outside = neighbours(text, min(mark.end for mark in marks))
        self.cases += 1
        self.chances[inside] += 1
        self.chances[word := outside] += 1
        self.beside[word] += 1
        difference = getattr(row, self.side)
        if word == UNNAMED:
            self.disputes[word] += bool(difference.strip()) and " " not in difference
        elif difference and class_of(difference) == word:
            self.disputes[word] += 1
            self.costs[word] += cost
            self.forms[word][difference] += 1

    def advice(self, total_cost: float) -> Iterator[Advice]:
        plain = set(self.chances) - set(NAMES[self.side])
        level, found = FALSE_ALARMS / max(1, len(self.chances)), 0
        all_disputes = sum(self.disputes[word] for word in plain)
        all_cases = sum(self.beside[word] for word in plain)
        for word, disputes in self.disputes.most_common():
            if disputes < max(FEWEST_CASES, LEAST_SHARE * self.cases) or found == MOST_OF_A_KIND:
                return
            chances, is_plain = self.chances[word], word in plain
            others = all_disputes - is_plain * disputes, all_cases - is_plain * self.beside[word]
            usual = (others[0] + 1) / (others[1] + 10)  # one in ten, until other words tell
            by_chance = scipy.special.betainc(disputes, chances - disputes + 1, min(1, TIMES_PROVEN * usual))
            is_frequent = disputes / chances >= max(LEAST_RATE, TIMES_USUAL * usual)
            if word != UNNAMED and is_frequent and by_chance < level:
                found, (all_disputes, all_cases) = found + 1, others
                yield self._advice(word, others[0] / max(1, others[1]), self.costs[word] / (total_cost or 1))

    def _advice(self, word: str, usual: float, stake: float) -> Advice:
        common = self.forms[word].most_common(MOST_FORMS)
        forms, cases = [form for form, _ in common], sum(count for _, count in common)
        name = NAMES[self.side].get(word, f"a {self.side} “{word}”")
        where = "start" if self.side == "leading" else "end"
        which = f"{'such as ' if len(forms) > 1 else ''}{listed(forms[:3])}"
        return Advice(
            kind="boundary",
            title=f"Some include {name} and some leave it out",
            text=f"In {counted(cases, 'passage')}, the spans {where} differently only because of "
            f"{f'{name}, {which}' if len(forms) > 1 else which}. Where it stands at a span's {where}, it "
            f"divides the annotators {self.disputes[word] / self.chances[word]:.0%} of the time; "
            f"other words do {usual:.0%} of the time. The boundaries of these passages cause "
            f"{f'{stake:.0%}' if stake >= 0.01 else 'less than 1%'} of the disagreement.",
            action=f"Say in the guideline whether {name} belongs to the span.",
            stake=stake,
            facts={"side": self.side, "word": word, "cases": cases},
            links=[(f"See the {counted(cases, 'case')}", {"kind": "boundary", self.side: forms})],
        )
