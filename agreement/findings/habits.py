"""Advice on one annotator who links or segments far more, or far less, than the others do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from agreement.findings.advice import FEWEST_CASES, Advice, is_beyond_chance
from agreement.measures.pooling.adding import Additive
from agreement.structure.families import BOUNDARIES, CHAINS, RELATIONS, Family
from common.filters import counted

TIMES = {RELATIONS.key: 1.5, CHAINS.key: 1.5, BOUNDARIES.key: 2.0}
# By task: where the amounts are from, what is counted, the titles for less and more, and what to write.
WORDS = {
    RELATIONS.key: (
        "Between spans that others marked too",
        "relation",
        ("leaves out relations that others make", "makes far more relations than others"),
        "Say in the next version whether every relation is to be drawn, or only those that the text states.",
    ),
    CHAINS.key: (
        "Among the mentions that all marked",
        "link",
        ("splits chains that others keep whole", "merges chains that others keep apart"),
        "Say in the next version how sure a reader must be that two mentions are the same, with examples.",
    ),
    BOUNDARIES.key: (
        "On the same documents",
        "boundary,boundaries",
        ("segments far less than others", "segments far more than others"),
        "Say in the next version how large a change must be to begin a segment, and about how long one is.",
    ),
}


class Habits(Additive):
    """Each annotator's amount, against the mean of the others in the same cases."""

    SUMS = ("own", "differing", "usual", "squares", "disagreement")

    def __init__(self, family: Family) -> None:
        self.family = family
        self.own, self.differing = Counter[str](), Counter[str]()
        self.usual, self.squares = defaultdict[str, float](float), defaultdict[str, float](float)
        self.disagreement = 0.0

    def add(self, amounts: Mapping[str, int]) -> None:
        total = sum(amounts.values())
        for name, amount in amounts.items():
            usual = (total - amount) / (len(amounts) - 1)
            self.own[name] += amount
            self.usual[name] += usual
            self.squares[name] += (amount - usual) ** 2
            self.differing[name] += amount != usual
            self.disagreement += abs(amount - usual)

    def advice(self) -> Iterator[Advice]:
        """Only the furthest is named, since one who does much makes all the others seem to do little."""
        # Of two annotators either could be named: the one who links less, or who segments more.
        sign = 1 if self.family is BOUNDARIES else -1
        gaps = {name: round(self.own[name] - usual, 6) for name, usual in sorted(self.usual.items())}
        name = max(gaps, key=lambda own: (abs(gaps[own]), sign * gaps[own]), default=None)
        if name is None or not self._stands_out(name):
            return
        facts = {
            "task": self.family.key,
            "names": [name],
            "own": self.own[name],
            "usual": round(self.usual[name]),
        }
        kind = {} if self.family is CHAINS else {"kind": "missed"}
        yield Advice(
            kind="habit",
            **habit_words(name, facts),
            stake=min(1.0, 2 * abs(gaps[name]) / self.disagreement),
            facts=facts,
            links=[(f"Cases of {name}", self.family.cases | kind | {"dissenter": name})],
        )

    def _stands_out(self, name: str) -> bool:
        least, most = sorted([self.own[name], self.usual[name]])
        return (
            self.differing[name] >= FEWEST_CASES
            and most >= TIMES[self.family.key] * least
            and is_beyond_chance(most - least, self.squares[name], 2 * len(self.usual))
        )


def habit_words(name: str, facts: Mapping[str, Any]) -> dict[str, Any]:
    """Apart from the rule, so that they can be said again with a pseudonym."""
    where, noun, titles, action = WORDS[facts["task"]]
    return {
        "title": f"{name} {titles[facts['own'] > facts['usual']]}",
        "text": f"{where}, {name} has {counted(facts['own'], noun)} where another annotator has "
        f"{facts['usual']:,} on average.",
        "action": f"Read some of these cases with {name}, who may be the one who is right. {action}",
    }
