"""Tallies a report's cases about relations, chains and boundaries, and hands each to its rules."""

from collections.abc import Iterator, Mapping, Sequence

from agreement.findings.advice import Advice
from agreement.findings.chains import Chains
from agreement.findings.listed import Listed
from agreement.findings.relations import Relations
from agreement.findings.segments import Segments
from agreement.measures.pooling.adding import Additive
from agreement.measures.shapes import Figures
from curation.cases.case import BoundaryCase, ChainCase, Kind, RelationCase
from guidelines.scheme import Scheme


class Structure(Additive):
    SUMS = ("relations", "chains", "segments")

    def __init__(self, scheme: Scheme, names: Mapping[int, str]) -> None:
        self.names = names
        self.relations = Relations(scheme) if scheme.relations else None
        self.chains = Chains() if scheme.chain_categories() else None
        self.segments = Segments(scheme.boundary_task.unit) if scheme.boundary_task else None

    def add(self, text: str, rows: Sequence[Listed]) -> None:
        """`rows` are one document's."""
        gaps = []
        for row in (own for own in rows if own.case.kind != Kind.SPAN):
            if not (case := row.case).votes or len(case.annotators) < 2:
                continue
            if self.relations and isinstance(case, RelationCase):
                self.relations.add(row, case, self.names)
            elif self.chains and isinstance(case, ChainCase):
                self.chains.add(row, case, self.names)
            elif isinstance(case, BoundaryCase):
                gaps.append((row, case))
        if self.segments and gaps:
            self.segments.add(text, gaps, self.names)

    def advice(self, figures: Figures) -> Iterator[Advice]:
        for rules in filter(None, [self.relations, self.chains, self.segments]):
            yield from rules.advice(figures)
