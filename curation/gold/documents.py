"""Gold, document by document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import Any, NamedTuple, cast

from django.db.models import QuerySet

from annotation.models import UNFINISHED, Assignment, Document, GivenSpans, Round, Status
from annotation.queue.models import QueuedDocument
from annotation.submissions import Submitted, batches_with_submissions
from annotation.work import Work
from common.errors import Deleted
from common.id_lists import id_list
from common.text import digest
from curation.cases.case import AnswerCase, Case, Kind, SpanCase, StructureCase
from curation.cases.matching import cases_of
from curation.cases.votes import Mark
from curation.gold.answers import Probabilities, Weigh, settle_answers
from curation.gold.candidates import Candidate, Unsought
from curation.gold.choosing import Chooser
from curation.gold.rules import Rule, settle_span
from curation.gold.structure import (
    GoldBoundary,
    GoldChain,
    GoldRelation,
    boundaries_in,
    chains_in,
    relations_in,
)
from curation.gold.structure_rules import settle_structure
from curation.gold.weighing import Weighing
from curation.models import Decision
from guidelines.kinds import thawed
from guidelines.models import GuidelineVersion
from guidelines.scheme import Scheme

LEFT_OUT = "left out of the spans that its round was given"


class GoldSpan(NamedTuple):
    id: str
    mark: Mark
    case: SpanCase


@dataclass(slots=True)
class Gold:
    """`round` is None for a document that nobody has submitted."""

    document: Document
    round: Round | None
    submissions: list[Submitted]
    cases: list[Case]
    is_finished: bool = True  # Nobody is still to submit it.
    has_later_work: bool = False  # in a round that was passed over
    unsought: Sequence[Unsought] = ()

    @property
    def round_name(self) -> str:
        """Where several groups' votes count together, this is the name of their whole round."""
        assert self.round
        is_of_groups = any(submitted.round_id != self.round.pk for submitted in self.submissions)
        return str(self.round.part_of if is_of_groups else self.round)

    @property
    def open_cases(self) -> list[Case]:
        return [case for case in self.cases if case.needs_lead]

    @property
    def span_cases(self) -> list[SpanCase]:
        return [case for case in self.cases if isinstance(case, SpanCase)]

    @property
    def structure_cases(self) -> list[StructureCase]:
        return [case for case in self.cases if isinstance(case, StructureCase)]

    @property
    def answers(self) -> dict[str, AnswerCase]:
        return {case.question: case for case in self.cases if isinstance(case, AnswerCase)}

    @property
    def spans(self) -> list[GoldSpan]:
        """In the order of the text. Two cases that were decided alike give one span.

        A span has the id of the first annotator's span that it equals. Where there is none, or another has
        taken that id, its id is made from what it says.
        """
        cases = {case.span: case for case in self.span_cases if case.span}
        given = (span for submitted in self.submissions for span in submitted.work["spans"])
        ids, taken = dict[Mark, str](), set[str]()
        for span in given if cases else ():
            if (mark := Mark.of(span)) in cases and mark not in ids and span["id"] not in taken:
                taken.add(ids.setdefault(mark, span["id"]))
        return [
            GoldSpan(ids.get(mark) or f"g{digest(repr(mark))[:12]}", mark, cases[mark])
            for mark in sorted(cases)
        ]

    @property
    def relations(self) -> list[GoldRelation]:
        if not (self.round and self.round.version.scheme.relations):
            return []
        return relations_in(self.cases, {span.mark: span.id for span in self.spans})

    @property
    def chains(self) -> list[GoldChain]:
        """Those that have several mentions or a name."""
        if not (self.round and self.round.version.scheme.chain_categories()):
            return []
        return chains_in(self.cases, {span.mark: span.id for span in self.spans})

    @property
    def boundaries(self) -> list[GoldBoundary]:
        return boundaries_in(self.cases)

    @property
    def work(self) -> Work:
        """All that is decided, in the shape of an annotator's work."""
        chains = self.chains
        chain_of = {span: chain.id for chain in chains for span in chain.spans}
        spans = [{"id": id_, **mark.as_span(), "chain": chain_of.get(id_)} for id_, mark, _ in self.spans]
        answers = {id_: thawed(case.label) for id_, case in self.answers.items() if case.label is not None}
        structure = {
            "relations": [
                {"id": own.id, "type": own.type, "from": own.source, "to": own.target}
                for own in self.relations
            ],
            "chains": [{"id": chain.id, "name": chain.name} for chain in chains if chain.name],
            "boundaries": [boundary.offset for boundary in self.boundaries],
        }
        return cast(
            Work, {"spans": [*map(_without_empty, spans)], "answers": answers, **_without_empty(structure)}
        )


def _without_empty(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value not in (None, [], {})}


def golden(
    documents: QuerySet[Document],
    rounds: Iterable[Round],
    rule: Rule,
    target: GuidelineVersion | None = None,
    *,
    keeps_outdated: bool = False,
) -> Iterator[Gold]:
    """Each document's gold, from the one of its rounds that `Chooser` finds best for the version `target`."""
    by_id = {round_.pk: round_ for round_ in rounds}
    assignments = Assignment.objects.filter(round__in=by_id)
    weighing, chooser = cache(Weighing), Chooser(target, rule, keeps_outdated)
    teams = _teams(by_id.values())

    def team_of(submitted: Submitted) -> tuple[int, ...]:
        return teams[submitted.round_id]

    def weighed(parts: tuple[int, ...], document_id: int, case: AnswerCase) -> Probabilities | None:
        return weighing(*(by_id[part] for part in parts)).probabilities(document_id, case)

    for batch in batches_with_submissions(documents, assignments.filter(status=Status.SUBMITTED)):
        ids = [document.pk for document, _ in batch]
        decisions = defaultdict(list)
        for decision in Decision.objects.filter(round__in=by_id, document__in=id_list(ids)):
            decisions[decision.round_id, decision.document_id].append(decision)
        unfinished = assignments.filter(document__in=id_list(ids), status__in=UNFINISHED)
        under_way = set(unfinished.values_list("round", "document"))
        wanting = QueuedDocument.objects.filter(round__in=by_id, document__in=id_list(ids), free__gt=0)
        under_way.update(wanting.values_list("round", "document"))
        left_out = _left_out(by_id.values(), ids)
        for document, submissions in batch:
            candidates = []
            for parts, own in groupby(sorted(submissions, key=team_of), team_of):
                round_, voices = by_id[parts[0]], list(own)
                decided = [decision for part in parts for decision in decisions[part, document.pk]]
                cases = cases_of(document.text, voices, decided, round_.version.scheme)
                is_finished = under_way.isdisjoint((part, document.pk) for part in parts)
                weigh = partial(weighed, parts, document.pk) if rule == Rule.DAWID_SKENE else None
                _settle(cases, round_.version.scheme, rule, is_finished, weigh)
                candidates.append(
                    Candidate(round_, voices, cases, is_finished, left_out[round_.pk, document.pk])
                )
            if candidates:
                best, has_later_work = chooser.chosen(candidates)
                yield Gold(
                    document,
                    best.round,
                    best.submissions,
                    best.cases,
                    best.is_finished,
                    has_later_work,
                    best.unsought,
                )
            else:
                yield Gold(document, None, [], [])


def _left_out(rounds: Iterable[Round], document_ids: list[int]) -> dict[tuple[int, int], list[Unsought]]:
    """By round and document, the passages that its annotators were neither given nor able to mark."""
    found = defaultdict(list)
    if fixed := [round_ for round_ in rounds if round_.has_fixed_spans]:
        rows = GivenSpans.objects.filter(round__in=fixed, document__in=document_ids)
        for round_id, document_id, extents in rows.values_list("round", "document", "left_out"):
            found[round_id, document_id] = [Unsought(Kind.SPAN, LEFT_OUT, (a, b)) for a, b in extents]
    return found


def _settle(cases: list[Case], scheme: Scheme, rule: Rule, is_finished: bool, weigh: Weigh | None) -> None:
    answers = []
    for case in cases:
        if isinstance(case, SpanCase):
            settle_span(case, scheme, rule, is_finished=is_finished)
        elif isinstance(case, AnswerCase):
            answers.append(case)
        else:  # The spans come first, so they are settled by now.
            settle_structure(case, scheme, rule, is_finished=is_finished)
    settle_answers(answers, scheme.questions, rule, is_finished=is_finished, weigh=weigh)


def _teams(rounds: Iterable[Round]) -> dict[int, tuple[int, ...]]:
    """By round, the rounds whose votes count together: the groups that read a text under one version.

    Otherwise one pair's span would be called unanimous while the rest of the class differed.
    """
    together = defaultdict(list)
    for round_ in rounds:
        together[(round_.part_of_id, round_.version_id) if round_.group_id else round_.pk].append(round_.pk)
    return {pk: tuple(own) for own in together.values() for pk in own}


def round_gold(round_: Round, document_ids: Iterable[int]) -> Iterator[Gold]:
    """With every disagreement open that no lead has decided."""
    return golden(Document.objects.filter(pk__in=id_list(document_ids)), [round_], Rule.GOLD)


def document_gold(round_: Round, document_id: int) -> Gold:
    if (gold := next(round_gold(round_, [document_id]), None)) is None:
        raise Deleted("The document")
    return gold
