"""Agreement among people and with the model, on each side of a round's random share."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from django.db.models import QuerySet
from typing_extensions import TypedDict

from agreement.computing.memos import Memos
from agreement.computing.stamps import stamps_of
from agreement.inputs import measurable
from agreement.measures.chance.sampling import Pulse
from agreement.measures.comparing.basis import MOST_DOCUMENTS
from agreement.measures.comparing.pairwise import pair_terms, pairs_among
from agreement.measures.comparing.pools import Reading
from agreement.measures.comparing.readings import contrast
from agreement.measures.inputs import Settings
from agreement.measures.pooling.intervals import unit_key
from agreement.pooled.readings import SPANS, Task
from annotation.assistance.reliability import measured_submissions
from annotation.assistance.showing import assistance_of
from annotation.models import Assignment, Document, Round, Status
from annotation.pooled import FEWEST_POOLED
from annotation.submissions import Submitted, with_submissions
from guidelines.quotes import Quotes

MOST_PAIRS = 20  # of one document
MODEL = 0  # in place of a member's id
TOO_FEW = f"That takes {FEWEST_POOLED} documents on each side."

Between = Literal["people", "model"]
Entry = tuple[Document, list[Submitted]]


class Gap(TypedDict):
    """One task's agreement without suggestions and with them."""

    task: str
    title: str
    between: Between
    documents: list[int]  # unassisted, then assisted
    unassisted: float | None
    assisted: float | None
    difference: float | None
    interval: list[float] | None
    reason: str | None


class Anchoring(TypedDict):
    models: list[str]
    gaps: list[Gap]


def anchoring_of(round_: Round, settings: Settings, pulse: Pulse) -> Anchoring | None:
    """Both sides are only documents that the model answered, so that chance alone tells them apart."""
    assistance = assistance_of(round_)
    assisted = round_.assignments.filter(status=Status.SUBMITTED, assisted=True)
    if assistance is None or not assisted.exists():
        return None
    drawn, inputs = [], [round_.version.scheme.model_dump_json(), round_.has_fixed_spans, settings]
    for submissions, is_unassisted in (measured_submissions(round_), True), (assisted, False):
        copies = round_.suggestions.filter(document__in=submissions.values("document"))
        listed = copies.values_list("document", "document__name", "document__text_hash", "pk")
        rows = [row for row in listed if assistance.keeps_unassisted(row[2]) == is_unassisted]
        rows = sorted(rows, key=lambda row: unit_key(row[1]))[:MOST_DOCUMENTS]
        drawn.append((submissions, ids := [row[0] for row in rows]))
        inputs += rows, sorted(stamps_of(submissions.filter(document__in=ids)).items())
    memos = Memos(round_.pk, "anchoring")
    found = memos.recall(inputs, lambda: _measured(round_, drawn, settings, pulse))
    memos.forget_others()
    return found


def _measured(
    round_: Round, drawn: list[tuple[QuerySet[Assignment], list[int]]], settings: Settings, pulse: Pulse
) -> Anchoring:
    """`drawn` has each side's submissions, and the ids of the documents that stand for it."""
    scheme = round_.version.scheme
    tasks = [SPANS] * bool(scheme.categories and not round_.has_fixed_spans)
    tasks += [Task(question) for question in scheme.questions if question.kind != "text"]
    quotes, settings = Quotes(scheme), replace(settings, chance="mix")
    models, addressed, sides = set[str](), set[str](), []
    for submissions, ids in drawn:
        suggested = {row.document_id: row for row in round_.suggestions.filter(document__in=ids)}
        models.update(row.model for row in suggested.values())
        for row in suggested.values():
            addressed.update(row.work["answers"], [SPANS.key] * bool(row.work["spans"]))
        entries = with_submissions(Document.objects.filter(pk__in=suggested), submissions)
        people = [entry for entry in entries if entry[1] and not quotes.are_from(entry[0].text)]
        with_model = [
            (document, [*own, Submitted(round_.pk, MODEL, "", suggested[document.pk].work)])
            for document, own in people
        ]
        found = defaultdict(list)
        for between, read in ("people", [own for own in people if own[1][1:]]), ("model", with_model):
            for key, reading in _readings(round_, read, tasks, settings, pulse):
                found[key, between].append(reading)
        sides.append(found)
    both: list[Between] = ["model", "people"]
    gaps = [
        _gap(task, between, sides[0][task.key, between], sides[1][task.key, between], len(tasks))
        for task in tasks
        for between in both
        # A model that gives only labels has not found the texts free of spans.
        if between == "people" or task.key in addressed
    ]
    return Anchoring(models=sorted(models), gaps=gaps)


def _pairs(team: list[Submitted]) -> np.ndarray:
    """Each person with the model, if that comes last, and else the people with each other."""
    if team[-1].annotator_id != MODEL:
        return pairs_among(len(team), MOST_PAIRS)
    return np.array([(place, len(team) - 1) for place in range(len(team) - 1)][:MOST_PAIRS])


def _readings(
    round_: Round, entries: list[Entry], tasks: Collection[Task], settings: Settings, pulse: Pulse
) -> Iterator[tuple[str, Reading]]:
    pairs, terms = {document.name: _pairs(team) for document, team in entries}, {}
    if SPANS in tasks and entries:
        documents = [measurable(*entry, round_.version.scheme) for entry in entries]
        terms = pair_terms(documents, pairs, settings, pulse)
    for document, team in entries:
        for number, places in enumerate(pairs[document.name].tolist()):
            two = [team[place] for place in places]
            blank = Reading(round_.pk, document.pk, tuple(sorted(own.annotator_id for own in two)), ())
            if document.name in terms:
                yield SPANS.key, blank._replace(said=terms[document.name][number])
            for task in tasks:
                said = [own.work["answers"].get(task.key) for own in two]
                if task.question and None not in said:
                    yield task.key, blank._replace(said=said, level=task.level)


def _gap(task: Task, between: Between, alone: list[Reading], helped: list[Reading], tasks: int) -> Gap:
    found = contrast(alone, helped, {}, tests=tasks)
    documents = [len({own.document for own in side}) for side in (found.before, found.after)]
    # A figure on fewer documents says little, and could give answers away to a lead who annotates.
    is_shown, change = min(documents) >= FEWEST_POOLED, found.change
    return Gap(
        task=task.key,
        title=task.title,
        between=between,
        documents=documents,
        unassisted=change["before"] if is_shown else None,
        assisted=change["after"] if is_shown else None,
        difference=change["change"] if is_shown else None,
        interval=change["interval"] if is_shown else None,
        reason=change["reason"] if is_shown else TOO_FEW,
    )
