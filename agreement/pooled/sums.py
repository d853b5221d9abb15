"""Computing a round's `RoundSums`, and keeping them current."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from agreement import measures
from agreement.actions import project_parameters, usual_parameters
from agreement.computing.same_spans import has_evidently_given_spans
from agreement.inputs import measurable, questions_of, settings_for, structure_of
from agreement.measures.chance.sampling import Pulse
from agreement.measures.comparing.basis import MOST_DOCUMENTS
from agreement.measures.comparing.pairwise import MOST_PAIRS, pair_terms, pairs_among
from agreement.measures.comparing.structure_readings import PairTerms, structure_terms
from agreement.measures.inputs import PastLimitError
from agreement.measures.pooling.intervals import unit_key
from agreement.measures.rounds import pooled_measures
from agreement.measures.scope import GIVEN, ON_LABELS, ON_STRUCTURE, scope_of
from agreement.measures.structures.given import groups_by_edges
from agreement.models import RoundSums
from agreement.queries import latest_report
from agreement.structure.families import FAMILIES, families_of
from agreement.structure.given import Start, start_of
from annotation.assistance.reliability import measured_submissions
from annotation.models import Document, Round
from annotation.pooled import FEWEST_POOLED, blind_rounds
from annotation.sizes import lane_for_rounds
from annotation.submissions import Submitted, with_submissions
from common.errors import Refusal
from common.text import digest
from guidelines.kinds import Value
from guidelines.quotes import Quotes
from jobs.models import UNFINISHED, Job, JobStatus
from jobs.queue import enqueue, run_here
from jobs.run import OnProgress
from projects.actions.projects import lock_project
from projects.models import Member, Project

MOST_ROWS = 40_000


class PairRow(NamedTuple):
    """What `RoundSums.pairs` lists."""

    document: int
    pair: list[int]  # two members, the lower id first
    block: int | None
    is_quoted: bool  # The guideline has the document as an example, which gives its answers away.
    gamma: list[float] | None
    answers: dict[str, list[Value]]  # by question id, their two answers
    structure: PairTerms | None = None
    categories: Sequence[list[str]] = ()  # the two that they chose for each span with given edges

    def has(self, task: str) -> bool:
        """Whether they both answered the question, or either made any of the structure, with this key."""
        if task not in FAMILIES:
            return task in self.answers
        if task == GIVEN:
            return bool(self.categories)
        return bool(self.structure and self.structure["sums"].get(FAMILIES[task].name, [0])[0])


def pair_rows(stored: RoundSums | None) -> list[PairRow]:
    """Those of an earlier release lack the last fields."""
    return [PairRow(*row) for row in stored.pairs] if stored else []


class Sums(NamedTuple):
    """The last sums of some rounds, by round id, with the job that is bringing any of them up to date."""

    by_round: dict[int, RoundSums]
    job: Job | None
    withheld: frozenset[tuple[int, str]] = frozenset()  # the id of a round, and the key of one of its tasks

    def start(self, round_: Round) -> Start:
        stored = self.by_round.get(round_.pk)
        return start_of(round_, stored.figures if stored else None)


def sums_for(reader: Member | None, rounds: Sequence[Round], *, again: bool = False) -> Sums:
    """As in a report, a task that rests on few documents is withheld from a reader who is blind."""
    sums, withheld = current_sums(rounds, again=again), set()
    blind = blind_rounds(reader, list(sums.by_round)) if reader else set()
    for round_ in (own for own in rounds if own.pk in blind):
        rows, scheme = pair_rows(sums.by_round[round_.pk]), round_.version.scheme
        keys = [*scheme.question_names(), *(own.key for own in families_of(scheme))]
        for key in keys + [GIVEN] * (sums.start(round_).given == "edges"):
            if len({row.document for row in rows if row.has(key)}) < FEWEST_POOLED:
                withheld.add((round_.pk, key))
    return sums._replace(withheld=frozenset(withheld))


def current_sums(rounds: Sequence[Round], *, again: bool = False) -> Sums:
    """Queue those that are missing or out of date. A job that failed is repeated only `again`."""
    if not rounds:
        return Sums({}, None)
    parameters = project_parameters(rounds[0].project_id)
    stored = RoundSums.objects.filter(round__in=rounds).select_related("job")
    rows = {row.round_id: row for row in stored}
    stale = [own for own in rounds if own.pk not in rows or rows[own.pk].stamp != _stamp(own, parameters)]
    jobs = {own.pk: job for own in stale if (job := own.pk in rows and rows[own.pk].job)}
    held = {
        pk: job
        for pk, job in jobs.items()
        if not job.is_finished or (job.status == JobStatus.FAILED and not again)
    }
    job = max(held.values(), key=lambda job: job.pk, default=None)
    if wanted := [own for own in stale if own.pk not in held]:
        job = _request(wanted)
    return Sums({pk: row for pk, row in rows.items() if row.stamp}, job)


def compute_sums(project: Project, on_progress: OnProgress) -> None:
    """Bring up to date all that groups, trials and the table of guidelines need, and wait for it."""
    rounds = project.rounds.all() if project.guidelines.exists() else project.rounds.exclude(part_of=None)
    if (job := current_sums(list(rounds), again=True).job) and run_here(job, on_progress).error:
        raise Refusal(f"The pooled figures were not computed. {job.error}")


@transaction.atomic
def _request(rounds: Sequence[Round]) -> Job:
    """A whole class asks at the same moment, so all but the first find a job under way."""
    lock_project(rounds[0].project_id)
    under_way = RoundSums.objects.filter(round__in=rounds, job__status__in=UNFINISHED).select_related("job")
    jobs = {row.round_id: row.job for row in under_way if row.job}
    lacking = Round.objects.filter(pk__in=[own.pk for own in rounds if own.pk not in jobs])
    if not (round_ids := list(lacking.values_list("pk", flat=True))) and jobs:
        return max(jobs.values(), key=lambda job: job.pk)
    job = enqueue("sums", lane_for_rounds(round_ids))
    for round_id in round_ids:
        RoundSums.objects.update_or_create(round_id=round_id, defaults={"job": job})
    return job


def _stamp(round_: Round, parameters: Mapping[str, Any]) -> str:
    return digest(repr([round_.revision, sorted(parameters.items())]))


def measured(round_: Round, pulse: Pulse) -> dict[str, Any]:
    """The fields of the round's sums. Its revision was read first, so later work leaves them out of date."""
    parameters, scheme = project_parameters(round_.project_id), round_.version.scheme
    stamp = _stamp(round_, parameters)
    submitted = measured_submissions(round_)
    names = sorted(set(submitted.values_list("document__name", flat=True)), key=unit_key)[:MOST_DOCUMENTS]
    chosen = Document.objects.filter(project=round_.project_id, name__in=names)
    entries = [entry for entry in with_submissions(chosen, submitted) if len(entry[1]) > 1]
    all_given = has_evidently_given_spans(round_)
    documents = [measurable(document, own, scheme, all_given=all_given) for document, own in entries]
    # Rival guidelines can declare any categories to be near, so pooled figures leave distances out.
    settings = replace(settings_for(scheme, parameters), distances={}, chance="mix")
    try:
        pairs = list(_pair_rows(round_, entries, documents, settings, pulse))
        figures = None if round_.is_in_trial else _figures(round_, documents, pulse)
    except PastLimitError as error:
        raise Refusal(str(error)) from None
    return {"stamp": stamp, "figures": figures, "pairs": pairs}


def _figures(round_: Round, documents: list[measures.Document], pulse: Pulse) -> dict[str, Any]:
    """The same headline figures as the round's report would give."""
    report, scheme = latest_report(round_), round_.version.scheme
    if report and not report.is_stale:
        found = report.figures
    else:
        settings = settings_for(scheme, usual_parameters(round_))
        scope = scope_of(["gamma", "fleiss_kappa_tokens", *ON_LABELS, *ON_STRUCTURE, GIVEN], settings)
        found = pooled_measures(
            documents,
            questions_of(scheme),
            settings,
            scope,
            lambda share: pulse(),
            structure=structure_of(scheme),
        )
    return {key: own for key, own in found.items() if key in ("measures", "questions", "counts", GIVEN)}


def _pair_rows(
    round_: Round,
    entries: list[tuple[Document, list[Submitted]]],
    documents: list[measures.Document],
    settings: measures.Settings,
    pulse: Pulse,
) -> Iterable[PairRow]:
    """In a trial, only the pairs within a team count."""
    dealt = round_.assignments.exclude(block=None).values_list("document", "annotator", "block")
    blocks = (
        {(document, annotator): block for document, annotator, block in dealt} if round_.is_in_trial else {}
    )
    most, pairs = min(MOST_PAIRS, MOST_ROWS // max(1, len(entries))), {}
    for document, own in entries:
        teams = defaultdict(list)
        for place, submitted in enumerate(own):
            teams[blocks.get((document.pk, submitted.annotator_id))].append(place)
        within = [pair for team in teams.values() for pair in combinations(team, 2)] if blocks else []
        pairs[document.name] = np.array(within, int).reshape(-1, 2) if blocks else pairs_among(len(own), most)
    paired = [document for document in documents if len(pairs[document.id])]
    terms, quotes = pair_terms(paired, pairs, settings, pulse), Quotes(round_.version.scheme)
    asked = [question.id for question in round_.version.scheme.questions if question.kind != "text"]
    linked = structure_terms(paired, pairs, structure_of(round_.version.scheme), pulse)
    for (document, own), read in zip(entries, documents, strict=True):
        is_quoted = quotes.are_from(document.text)
        chosen = [
            {who: read.submissions[who].spans[place][2] for who, place in group["spans"]}
            for group in groups_by_edges(read)
        ]
        for number, places in enumerate(pairs[document.name].tolist()):
            one, other = (own[place] for place in places)
            given = one.work["answers"], other.work["answers"]
            yield PairRow(
                document.pk,
                sorted([one.annotator_id, other.annotator_id]),
                blocks.get((document.pk, one.annotator_id)),
                is_quoted,
                terms[document.name][number] if document.name in terms else None,
                {id_: [own[id_] for own in given] for id_ in asked if id_ in given[0] and id_ in given[1]},
                linked[document.name][number] if document.name in linked else None,
                [[said[who] for who in places] for said in chosen if said.keys() >= set(places)],
            )
