"""Advice on relations: their direction, their types, whether they are made at all, and their spans."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from agreement.findings.advice import FEWEST_CASES, MOST_OF_A_KIND, Advice, listed
from agreement.findings.confusion import Confusion
from agreement.findings.coverage import FEW_PASSAGES
from agreement.findings.habits import Habits
from agreement.findings.listed import Listed
from agreement.findings.missing import OFTEN
from agreement.measures.pooling.adding import Additive
from agreement.measures.shapes import Figures, RelationCounts
from agreement.structure.families import RELATIONS
from common.filters import counted, figure, percent
from curation.cases.case import RelationCase
from guidelines.scheme import Scheme

NOTABLE = 0.1  # of a type's cases
LEAST_LOSS = 0.1  # of F1
FACTS = {"task": RELATIONS.key}


class Relations(Additive):
    SUMS = ("types", "habits", "shared", "reversed", "missed", "missed_cases")

    def __init__(self, scheme: Scheme) -> None:
        self.names = scheme.relation_names()
        self.types, self.habits = Confusion(), Habits(RELATIONS)
        # Cases by type: in which several gave it, in which they differ on its direction, and which some lack.
        self.shared, self.reversed, self.missed = Counter[str](), Counter[str](), Counter[str]()
        self.missed_cases = 0

    def add(self, row: Listed, case: RelationCase, people: Mapping[int, str]) -> None:
        said = {vote.member: vote.said for vote in case.votes}
        self.habits.add({people[member]: len(said.get(member, ())) for member in case.annotators})
        voters = Counter(kind for arrows in said.values() for kind in {arrow.type for arrow in arrows})
        self.shared.update(kind for kind, count in voters.items() if count > 1)
        self.reversed.update(_reversed_in(case))
        if row.is_missed:
            self.missed_cases += 1
            self.missed.update(voters.keys())
        # Someone who gives two types does not choose between them.
        if chosen := Counter(arrows[0].type for arrows in said.values() if len(arrows) == 1):
            self.types.add(chosen, len(case.annotators))

    def advice(self, figures: Figures) -> Iterator[Advice]:
        counts = figures["structure"]["relations"]
        if not (disputed := counts["total"] - 2 * counts["exact"]):
            return
        yield from _from_spans(figures, counts)
        yield from self._on_direction(counts, disputed)
        yield from self._on_types(counts, disputed)
        habits = list(self.habits.advice())
        for item in habits:
            item.stake *= counts["one_sided"] / disputed
        yield from habits or self._on_leaving_out(counts, disputed)

    def _on_direction(self, counts: RelationCounts, disputed: int) -> Iterator[Advice]:
        often = [
            (kind, n)
            for kind, n in self.reversed.most_common()
            if n >= max(FEWEST_CASES, NOTABLE * self.shared[kind])
        ]
        for kind, cases in often[:MOST_OF_A_KIND]:
            name = self.names[kind]
            yield Advice(
                kind="reversed",
                title=f"“{name}” is drawn in both directions",
                text=f"Of the {counted(self.shared[kind], 'pair')} of spans that several annotators joined "
                f"with it, they drew {cases:,} in opposite directions.",
                action="Say in the next version which span it starts from, with an example. Limit the "
                "categories at each end, or make it symmetric if the direction does not matter.",
                stake=2 * counts["reversed_types"].get(name, 0) / disputed,
                facts=FACTS | {"names": [name], "cases": cases},
                links=[("See the cases", RELATIONS.cases | {"kind": "reversed", "category": kind})],
            )

    def _on_types(self, counts: RelationCounts, disputed: int) -> Iterator[Advice]:
        types, pairs = self.types, list(self.types.confused(ordered=False))
        if len(types.met) == 2:  # There is no other pair to set this one against.
            least = max(FEWEST_CASES, NOTABLE * min(types.uses[kind] for kind in types.met))
            pairs = [pair for pair in types.slips if types.cells[pair] >= least]
        between = {tuple(own["types"]): own["count"] for own in counts["confused_types"]}
        for pair in pairs:
            names = sorted(self.names[kind] for kind in pair)
            yield Advice(
                kind="confused_types",
                title=f"The relations {listed(names)} are confused",
                text=f"Between {counted(types.cells[pair], 'pair')} of spans, some chose the one and some "
                "the other.",
                action="Give the next version a test that tells the two apart, with an example of each, or "
                "merge them if you can do without the difference.",
                stake=2 * between.get(tuple(names), 0) / disputed,
                facts=FACTS | {"names": names, "cases": types.cells[pair]},
                links=[("See the cases", RELATIONS.cases | {"kind": "confused", "category": list(pair)})],
            )

    def _on_leaving_out(self, counts: RelationCounts, disputed: int) -> Iterator[Advice]:
        rate = counts["one_sided"] / (counts["total"] - counts["lacking_end"] or 1)
        if self.missed_cases < FEW_PASSAGES or rate < OFTEN:
            return
        [(kind, cases)], missed = self.missed.most_common(1), RELATIONS.cases | {"kind": "missed"}
        name, has_others = self.names[kind], cases < self.missed_cases
        yield Advice(
            kind="unlinked",
            title="Annotators do not agree on when to make a relation",
            text=f"Where one joins two spans that another marked too, the other leaves them unjoined "
            f"{percent(rate)} of the time." + f" The largest part comes from “{name}”." * has_others,
            action="Say in the next version when a relation holds: whether the text must state it, and how "
            "far apart its spans may be.",
            stake=counts["one_sided"] / disputed,
            facts=FACTS | {"rate": rate, "names": [name]},
            links=[(f"See the {counted(self.missed_cases, 'case')}", missed)]
            + [(f"The {cases:,} of “{name}”", missed | {"category": kind})] * has_others,
        )


def _reversed_in(case: RelationCase) -> set[str]:
    return {
        arrow.type
        for one, other in combinations(map(set, case.options), 2)
        for arrow in one - other
        if arrow._replace(is_backward=not arrow.is_backward) in other - one
    }


def _from_spans(figures: Figures, counts: RelationCounts) -> Iterator[Advice]:
    exact, aligned = (figures["measures"][f"relation_f1_{how}"]["value"] for how in ("exact", "aligned"))
    if exact is None or aligned is None or counts["total"] < FEW_PASSAGES:
        return
    if aligned - exact >= max(LEAST_LOSS, 1 - aligned):
        is_missing = counts["lacking_end"] > 2 * (counts["alike"] - counts["exact"])
        cause = (
            "one of them lacks a span that the other links"
            if is_missing
            else "their spans differ in edges or category"
        )
        yield Advice(
            kind="spans_first",
            title="Relations differ mostly because their spans do",
            text=f"F1 is {figure(exact)} with identical spans, but {figure(aligned)} among the spans that "
            f"both annotators marked. Most often {cause}.",
            action="Leave the relation types alone, and say in the next version what is marked and where it "
            "ends. Or settle the spans first, and give them to a round that only links.",
            stake=(aligned - exact) / (1 - exact),
            facts=FACTS | {"exact": exact, "aligned": aligned},
            links=[("See the cases about spans", {"kind": "missed"} if is_missing else {})],
        )
