"""A round's agreement on relations, chains and boundaries."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from agreement.measures import results
from agreement.measures.inputs import NO_STRUCTURE, Structure
from agreement.measures.pooling.intervals import Jackknife
from agreement.measures.pooling.ledger import Ledger, Topic
from agreement.measures.pooling.summary import Summary
from agreement.measures.results import Result, result
from agreement.measures.scope import ON_BOUNDARIES, ON_CHAINS, ON_RELATIONS, ON_STRUCTURE, Scope
from agreement.measures.shapes import Measures, RelationResult
from agreement.measures.structures.formulas import FORMULAS


def measures_of(structure: Structure) -> tuple[str, ...]:
    """The names of the measures that this structure calls for."""
    return (
        ON_RELATIONS * bool(structure.relations)
        + ON_CHAINS * bool(structure.chain_categories)
        + ON_BOUNDARIES * bool(structure.unit)
    )


class PooledStructure:
    def __init__(self, ledger: Ledger, structure: Structure, scope: Scope) -> None:
        self.ledger, self.scope, self.names = ledger, scope, measures_of(structure)
        # The summaries hold nothing of it unless one of its measures was asked for.
        self.structure = structure if scope.intersection(ON_STRUCTURE) else NO_STRUCTURE

    def measures(self, jackknife: Jackknife) -> Measures:
        return {
            name: self._pooled(name, name, ("structure", FORMULAS[name].family), jackknife)
            for name in self.names
        }

    def relations(self, jackknife: Jackknife) -> dict[str, RelationResult]:
        """By type. The counts include the documents that only one annotator has submitted."""
        counts = self.ledger.counts("relation types")
        return {
            kind: {
                "count": counts.get((kind,), 0),
                "measures": {
                    name: self._pooled(
                        name, f"{name}:{kind}", ("relation type", kind), jackknife, results.UNUSED_TYPE
                    )
                    for name in ON_RELATIONS
                },
            }
            for kind in self.structure.relations
        }

    def _unless_unasked(self, name: str, reason: str) -> Result:
        return result(reason=reason if name in self.scope else results.NOT_ASKED)

    def _pooled(
        self, name: str, kept_as: str, topic: Topic, jackknife: Jackknife, why_none: str | None = None
    ) -> Result:
        if name not in self.scope or not self.ledger.compared:
            return self._unless_unasked(name, results.TOO_FEW_SUBMISSIONS)
        formula = FORMULAS[name]
        if not (sums := self.ledger.sums(jackknife, *topic)):
            return result(reason=why_none) if why_none else formula.of(None)
        found = jackknife.attach(kept_as, formula.of(sums.totals()), sums, formula.statistic, formula.weight)
        if formula.family == "chains" and found["interval_reason"] == results.TOO_FEW_UNITS:
            found["interval_reason"] = results.TOO_FEW_CHAINED
        if ends := found["interval"]:
            found["interval"] = [max(formula.lowest, ends[0]), ends[1]]
        return found


def made_by_each(summaries: Sequence[Summary]) -> dict[str, dict[str, int]]:
    """By annotator, their number of "relations", "links" and "boundaries", as far as those are measured."""
    made: dict[str, Counter[str]] = defaultdict(Counter)
    for summary in summaries:
        for what, counts in summary["structure"]["made"].items() if "structure" in summary else ():
            for name, count in zip(summary["annotators"], counts, strict=True):
                made[name][what] += count
    return {name: dict(sorted(counts.items())) for name, counts in made.items()}
