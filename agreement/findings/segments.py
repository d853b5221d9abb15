"""Advice on a boundary task: near misses, and a unit that is finer than the annotators can agree on."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from agreement.findings.advice import FEWEST_CASES, Advice
from agreement.findings.habits import Habits
from agreement.findings.listed import Listed
from agreement.measures.pooling.adding import Additive
from agreement.measures.shapes import Figures
from agreement.measures.structures.boundary_similarity import CREDIT, edits
from agreement.measures.text_units import UNITS, Unit, gaps_of
from agreement.structure.families import BOUNDARIES
from common.filters import counted, figure, percent
from curation.cases.case import BoundaryCase

OFTEN_NEAR = 1 / 3  # of the boundaries that have no exact match
TIMES_CHANCE = 1.5
WORTH_COARSENING = 0.1  # in similarity
MOST_ANNOTATORS = 12  # of a document, who are compared under a coarser unit
FACTS = {"task": BOUNDARIES.key}


@dataclass
class Coarsened(Additive):
    """The boundaries, each moved to the nearest gap between some larger units."""

    SUMS = ("gaps", "placed", "unmoved", "kept", "compared", "credit")

    gaps: int = 0
    placed: int = 0
    unmoved: int = 0
    kept: int = 0  # Two that move to the same gap become one.
    compared: int = 0
    credit: float = 0.0

    def add(self, gaps: list[int], works: Sequence[set[int]]) -> None:
        moved = [{_nearest(offset, gaps) for offset in own} if gaps else set() for own in works]
        self.gaps += len(gaps)
        self.placed += sum(map(len, works))
        self.unmoved += sum(len(own.intersection(gaps)) for own in works)
        self.kept += sum(map(len, moved))
        for pair in combinations(moved, 2):
            for _, kind in edits(*pair):
                self.compared += 1
                # A near miss between large units would flatter them, so only a match counts.
                self.credit += kind == "matched"


class Segments(Additive):
    SUMS = ("habits", "near", "cases", "by_unit")

    def __init__(self, unit: Unit) -> None:
        self.unit, self.habits = unit, Habits(BOUNDARIES)
        self.near = self.cases = 0
        self.by_unit = {own: Coarsened() for own in UNITS[UNITS.index(unit) :]}

    def add(self, text: str, cases: Sequence[tuple[Listed, BoundaryCase]], people: Mapping[int, str]) -> None:
        """All the cases of one document."""
        works: dict[int, set[int]] = defaultdict(set)
        for row, case in cases:
            said = dict(case.votes)
            self.habits.add({people[member]: int(member in said) for member in case.annotators})
            self.cases += 1
            self.near += row.differs_in_boundary
            for member in case.annotators:
                works[member].update([said[member]] if member in said else [])
        for unit, coarsened in self.by_unit.items():
            coarsened.add(gaps_of(text, unit), list(works.values())[:MOST_ANNOTATORS])

    def advice(self, figures: Figures) -> Iterator[Advice]:
        counts, similarity = (
            figures["structure"]["boundaries"],
            figures["measures"]["boundary_similarity"]["value"],
        )
        if similarity is None or not (cost := CREDIT["near"] * counts["near"] + counts["missed"]):
            return
        for item in self.habits.advice():
            item.stake *= counts["missed"] / cost
            yield item
        yield from self._on_unit(similarity)
        rate = 2 * counts["near"] / (2 * counts["near"] + counts["missed"])
        # The chance that another annotator's boundary happens to be in one of the two neighbouring gaps.
        by_chance = 1 - (1 - (figures["measures"]["boundary_pi"]["expected"] or 0) ** 0.5) ** 2
        if self.near >= FEWEST_CASES and rate >= max(OFTEN_NEAR, TIMES_CHANCE * by_chance):
            yield Advice(
                kind="near_misses",
                title=f"Boundaries are often one {self.unit} apart",
                text=f"Of the boundaries that another annotator does not have, {percent(rate)} are only one "
                f"{self.unit} from one of theirs. They see the same change, and place it differently.",
                action=f"Say in the next version which segment a {self.unit} belongs to when it leads from "
                "one to the next.",
                stake=CREDIT["near"] * counts["near"] / cost,
                facts=FACTS | {"rate": rate, "cases": self.near},
                links=[(f"See the {counted(self.near, 'case')}", BOUNDARIES.cases | {"kind": "near"})],
            )

    def _on_unit(self, similarity: float) -> Iterator[Advice]:
        """The finest larger unit that the annotators mostly keep to already, and on which they agree."""
        own, *_ = self.by_unit.values()
        for unit, other in list(self.by_unit.items())[1:] if self.cases >= 2 * FEWEST_CASES else ():
            share, after = other.unmoved / other.placed, other.credit / (other.compared or 1)
            is_preferred = share >= max(0.5, TIMES_CHANCE * other.gaps / own.gaps)
            if is_preferred and other.kept >= 0.9 * other.placed and after >= similarity + WORTH_COARSENING:
                # Where each paragraph is one line, the name that people use is the paragraph.
                unit = "paragraph" if other == self.by_unit["paragraph"] else unit
                yield Advice(
                    kind="fine_unit",
                    title=f"The {self.unit} may be too fine a unit",
                    text=f"{percent(share)} of the boundaries already fall between {unit}s. With the others "
                    "moved to the nearest such place, boundary similarity would rise from "
                    f"{figure(similarity)} to at least {figure(after)}.",
                    action=f"Make the {unit} the unit in the next version, unless you need finer places.",
                    stake=(after - similarity) / (1 - similarity),
                    facts=FACTS | {"unit": unit, "before": similarity, "after": after},
                    links=[("See the cases", dict(BOUNDARIES.cases))],
                )
                return


def _nearest(offset: int, gaps: list[int]) -> int:
    after = bisect_left(gaps, offset)
    return min(
        range(max(0, after - 1), min(len(gaps), after + 1)), key=lambda place: abs(gaps[place] - offset)
    )
