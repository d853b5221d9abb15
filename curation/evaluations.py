"""A round's gold as a whole: how it was decided, what is open, and everyone's scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Sum
from django.utils.module_loading import import_string

from annotation.locks import lock_round
from annotation.models import UNFINISHED, Assignment, Document, Round, Status
from annotation.pooled import FEWEST_POOLED, blind_rounds, withheld_rounds
from annotation.queries import assigned_ids_of
from annotation.queue.models import QueuedDocument
from annotation.sizes import lane_for_rounds
from common.text import digest
from curation.browsing.filters import structures_of
from curation.cases.case import GIVEN, WAITS, Case, ChainCase, Kind, StructureCase
from curation.gold import Gold, Rule, golden
from curation.models import Decision, Evaluation
from curation.outdated import Outdated
from curation.scores import Score
from guidelines.queries import latest_version
from jobs.models import JobStatus
from jobs.queue import enqueue
from projects.models import Member

MOST_LISTED = 100


def stamp_of(round_: Round) -> str:
    """A hash that differs once anything has changed that an evaluation of the round reads.

    Other rounds count too, since a rerun takes documents off the list of what needs another look.
    """
    rounds, latest = round_.project.rounds.all(), latest_version(round_.project, round_.version.guideline)
    read = rounds.filter(pk=round_.pk) if latest == round_.version else rounds
    unfinished = Assignment.objects.filter(round__in=read, status__in=UNFINISHED)
    wanting = QueuedDocument.objects.filter(round__in=read, free__gt=0)
    # Decisions are replaced and never changed, so their ids tell.
    rows = [Decision.objects.filter(round__in=read), unfinished]
    sums = [own.aggregate(Sum("pk"), Count("pk")) for own in rows]
    sums += [wanting.aggregate(Sum("pk"), Count("pk"))] if wanting.exists() else []
    runs = import_string(settings.SCORED_PROGRAMS).stamp_of(round_)
    return digest(repr([latest, list(read.values_list("pk", "revision")), sums, runs]))


def is_withheld(round_: Round, rule: Rule, reader: Member) -> bool:
    """Whether the scores could give an answer away. Old scores may rest on fewer documents than new ones."""
    if not blind_rounds(reader, [round_.pk]):
        return False
    scored = round_.evaluations.filter(rule=rule).values_list("result__documents__submitted", flat=True)
    return (scored.first() or FEWEST_POOLED) < FEWEST_POOLED or round_.pk in withheld_rounds(reader)


@transaction.atomic
def request_evaluation(round_: Round, rule: Rule) -> Evaluation:
    """Queue one, unless it is current or under way. The last result stays until the new one is there."""
    lock_round(round_)
    evaluation, _ = round_.evaluations.get_or_create(rule=rule)
    is_under_way = evaluation.job and not evaluation.job.is_finished
    if not is_under_way and evaluation.stamp != stamp_of(round_):
        evaluation.job = enqueue("evaluation", lane_for_rounds([round_.pk]), evaluation_id=evaluation.pk)
        evaluation.save(update_fields=["job"])
    return evaluation


def followed_evaluation(round_: Round, rule: Rule, stamp: str, *, renews: bool) -> Evaluation | None:
    """Queue one that is missing or, with `renews`, out of date. One that was stopped waits for a lead."""
    found = round_.evaluations.filter(rule=rule).select_related("job").first()
    if found is None:
        is_due = round_.assignments.filter(status=Status.SUBMITTED).exists()
    else:
        is_due = renews and found.stamp != stamp and (not found.job or found.job.status == JobStatus.DONE)
    return request_evaluation(round_, rule) if is_due else found


def evaluate(round_: Round, rule: Rule, progress: Callable[[float], None]) -> dict[str, Any]:
    documents = Document.objects.filter(pk__in=assigned_ids_of(round_))
    total, tally = documents.count(), _Tally(round_)
    golds = (gold for gold in golden(documents, [round_], rule) if gold.round)
    programs = import_string(settings.SCORED_PROGRAMS)(round_)
    while batch := list(islice(golds, 200)):
        predictions = programs.works_on([gold.document.pk for gold in batch])
        for gold in batch:
            tally.add(gold, predictions[gold.document.pk])
        progress(tally.documents["submitted"] / total)
    programs.drop_unasked(tally.programs)
    return tally.described()


class _Tally:
    def __init__(self, round_: Round) -> None:
        latest = latest_version(round_.project, round_.version.guideline) or round_.version
        self.outdated = Outdated(round_.version, latest)
        # Why the words that nobody marked may hold spans now.
        self.gaps = list(dict.fromkeys(self.outdated.unsought.values()))
        if self.outdated.instructions and latest.scheme.categories:
            self.gaps = [self.outdated.instructions]
        self.gaps = list(dict.fromkeys([*self.gaps, *self.outdated.structure.gaps]))
        later = Assignment.objects.filter(round__version=latest, status=Status.SUBMITTED)
        again = Document.objects.filter(pk__in=assigned_ids_of(round_)).filter(
            pk__in=later.values("document")
        )
        rounds = round_.project.rounds.select_related("version")
        golds = golden(again, rounds, Rule.GOLD, latest) if latest != round_.version else ()
        self.redone = {gold.document.pk for gold in golds if gold.round and gold.round.version == latest}
        self.documents, self.decided, self.open, self.to_review = (Counter[str]() for _ in range(4))
        self.texts = Counter[str]()  # by question, the documents whose free text a lead may choose
        self.kinds: dict[str, Counter[str]] = defaultdict(Counter)  # only where there can be structure
        self.has_structure = bool(structures_of(round_.version.scheme))
        self.listed: dict[str, list[dict[str, Any]]] = {"open": [], "to_review": []}
        self.annotators: dict[str, Score] = defaultdict(Score)
        self.programs: dict[str, Score] = defaultdict(Score)

    def add(self, gold: Gold, predictions: list[tuple[str, Any]]) -> None:
        self.documents.update(submitted=1, decided=not gold.open_cases)
        for case in gold.cases:
            if case.is_free_text and not case.needs_lead:
                self.texts[case.question] += bool(case.open_because) and case.open_because != WAITS
            elif case.open_because:
                self.open[case.open_because] += 1
                self.kinds[case.kind]["open"] += 1
                self._list("open", gold, case.extent, case.open_because, case)
            elif not case.is_hidden and case.decided_by != GIVEN:
                self.decided[str(case.decided_by)] += 1
                self.kinds[case.kind]["decided"] += 1
        if self.has_structure:
            answers = [case for case in gold.answers.values() if case.label is not None]
            counts = (
                len(gold.spans),
                len(answers),
                len(gold.relations),
                len(gold.chains),
                len(gold.boundaries),
            )
            for kind, count in zip(Kind, counts, strict=True):
                self.kinds[kind]["in_gold"] += count
        if gold.document.pk not in self.redone:
            doubts = list(self._doubts(gold))
            told = {reason for _, reason in doubts}
            for extent, reason in [*doubts, *(((0, 0), gap) for gap in self.gaps if gap not in told)]:
                self.to_review[reason] += 1
                self._list("to_review", gold, extent, reason)
        for program, work in predictions:
            self.programs[program].add(work, gold)
        # Alone and unchecked, an annotator would only be compared with themselves.
        if len(gold.submissions) > 1 or any(case.decision for case in gold.cases):
            for submitted in gold.submissions:
                self.annotators[submitted.annotator].add(submitted.work, gold)

    def _doubts(self, gold: Gold) -> Iterator[tuple[tuple[int, int], str]]:
        """Where decided gold may be wrong under the latest version, and why."""
        for passage in gold.span_cases:
            outdated, mark = self.outdated.span_of(passage)
            if mark and (reason := outdated.about_span(mark.category)):
                yield passage.extent, reason
        structure = self.outdated.structure
        for relation in gold.relations:
            if reason := structure.about_relation(relation.type):
                yield relation.case.extent, reason
        if structure.about_chains:
            yield from ((chain.case.extent, structure.about_chains) for chain in gold.chains)
        if structure.about_boundaries:
            yield from ((own.case.extent, structure.about_boundaries) for own in gold.boundaries)
        cases, told = gold.answers, set[str]()
        for question, carried in self.outdated.answers(cases).items():
            case, reason = cases.get(question), carried.open_because
            if not (case and case.decided_by and carried.is_in_doubt and reason):
                continue
            # A question without an answer is no further case of a doubt that it only inherits.
            if case.label is not None or (case.decided_by != "adjudicated" and reason not in told):
                told.add(reason)
                yield case.extent, reason

    def _list(
        self, name: str, gold: Gold, extent: tuple[int, int], reason: str, case: Case | None = None
    ) -> None:
        if len(self.listed[name]) < MOST_LISTED:
            start, end = extent
            entry = {"document": gold.document.pk, "start": start, "end": end, "reason": reason}
            if isinstance(case, StructureCase):
                # A chain can reach over the whole text, so its first mention stands for it.
                shown = case.span_cases[0].extent[1] if isinstance(case, ChainCase) else end
                entry |= {"end": shown, "kind": case.kind, "case": case.key}
            self.listed[name].append(entry)

    def described(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "decided": self.decided,
            "open": self.open,
            **({"kinds": dict(self.kinds)} if self.has_structure else {}),
            "texts": +self.texts,
            "to_review": self.to_review,
            "listed": self.listed,
            "annotators": {name: score.described() for name, score in self.annotators.items()},
            "programs": {name: score.described() for name, score in self.programs.items()},
        }
