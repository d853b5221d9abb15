"""All that the rules need to know of some of a round's documents. Tallies add up."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from agreement.findings import answers
from agreement.findings.amounts import Amounts
from agreement.findings.boundaries import Edge
from agreement.findings.confusion import Confusion
from agreement.findings.coverage import Coverage
from agreement.findings.listed import Listed
from agreement.findings.matrix import NOT_MARKED
from agreement.findings.missing import Missing
from agreement.findings.people import Choices, People
from agreement.findings.sources import Sources, boundary_cost
from agreement.findings.structure import Structure
from agreement.measures.labels.kappa import cohen
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.summary import Summary
from agreement.measures.scope import GIVEN
from agreement.measures.shapes import PairResult
from agreement.measures.spans.subgroups import MOST_PAIRED
from agreement.structure.given import Start
from common.counting import counts_of
from curation.cases.case import SpanCase
from guidelines.quotes import Quotes
from guidelines.scheme import Scheme

STRETCH = 2000  # characters


class Tallies(Additive):
    SUMS = (
        *("sources", "missing", "edges", "spans", "people", "coverage", "amounts", "marked"),
        *("given", "chosen", "structure", "answers", "quoted_documents"),
    )

    def __init__(self, scheme: Scheme, start: Start, names: Mapping[int, str], alpha: float) -> None:
        self.scheme, self.start, self.names, self.alpha = scheme, start, names, alpha
        self.sources, self.missing = Sources(), Missing()
        self.edges = {side: Edge(side) for side in ("leading", "trailing")}
        self.spans, self.people = Confusion(), People()
        self.coverage, self.amounts = Coverage(), Amounts()
        # By category, the spans that were marked, and those whose edges were given.
        self.marked, self.given = Counter[str](), Counter[str]()
        # For given edges: by pair of annotators, how often they chose each pair of categories.
        self.chosen: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        self.structure = Structure(scheme, names)
        self.answers = {
            own.id: answers.BY_KIND[own.kind](own, scheme.questions)
            for own in scheme.questions
            if own.kind != "text"
        }
        self.quotes, self.quoted_documents = Quotes(scheme), 0

    def add_summaries(self, summaries: Sequence[Summary]) -> None:
        for summary in summaries:
            self.sources.add(summary)
            self.coverage.add(summary)
            if summary["spans"]:
                self.amounts.add(summary)
                self.marked.update(summary["spans"])
            if "given" in summary:
                self.given.update(summary["given"]["chosen"])
        for own in self.answers.values():
            own.add(answers.items_of(summaries, own.question))

    def add_cases(self, text: str, rows: list[Listed]) -> None:
        """`rows` are one document's cases, but for answers, which are read from the summaries."""
        self.structure.add(text, rows)
        self.quoted_documents += self.quotes.are_from(text)
        stretches: dict[int, list[Choices]] = defaultdict(list)
        for row in rows:
            if isinstance(case := row.case, SpanCase) and case.votes and len(case.annotators) > 1:
                stretches[row.start // STRETCH].append(self._add_spans(text, row, case))
        for stretch in stretches.values():
            self.people.add(stretch)
            for choices in stretch if self.start.given == "edges" else ():
                for one, other in combinations(sorted(choices)[:MOST_PAIRED], 2):
                    self.chosen[one, other][choices[one], choices[other]] += 1

    def measure_pairs(self, pairs: list[PairResult]) -> None:
        """Add each pair's kappa on given spans. The summaries do not say who chose what, but the cases do."""
        for pair in pairs if self.start.given == "edges" else ():
            one, other = sorted(pair["annotators"])
            pair["measures"][GIVEN] = cohen(self.chosen[one, other])

    def _add_spans(self, text: str, row: Listed, case: SpanCase) -> Choices:
        """Returns each annotator's category."""
        choices = {member: mark.category for member, mark in case.votes}
        camps = counts_of(choices.values())
        self.sources.count(row)
        self.spans.add(camps, len(case.annotators))
        self.missing.add(camps, len(case.annotators))
        if len(choices) > 1:
            marks = [mark for _, mark in case.votes]
            cost = self.alpha * boundary_cost(case) if row.differs_in_boundary else 0.0
            for edge in self.edges.values():
                edge.add(text, row, marks, cost)
        said = dict.fromkeys(case.annotators, NOT_MARKED) | choices
        return {self.names.get(member, str(member)): choice for member, choice in said.items()}
