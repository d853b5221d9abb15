"""Copying keys from a round's gold, or from one annotator's work in it."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.access import blind_documents
from annotation.given import Carrier
from annotation.models import Document, Given, GivenSpans, Round, Status
from annotation.training.models import AnswerKey, Purpose
from annotation.work import Work
from common.errors import Refusal
from common.filters import counted
from guidelines.conditions import without_hidden
from guidelines.label_lineage import LabelLineage
from guidelines.lineage import category_map
from guidelines.models import GuidelineVersion
from guidelines.quotes import Quotes
from projects.models import Member

MOST_KEYS = 500
DOCUMENTS_AT_ONCE = 100
LONGEST_REASON = 5000
Versions = Mapping[str, GuidelineVersion] | None


class Model(NamedTuple):
    """The right work on one document, in the terms of the round that it comes from."""

    document: Document
    work: Work | None  # None while gold is not settled
    reason: str = ""
    # By id, the later version in whose terms a span or an answer is instead, since a lead has restated it.
    span_versions: Versions = None
    answer_versions: Versions = None


@dataclass(frozen=True)
class KeySource:
    round: Round
    annotator: Member | None = None  # None stands for gold
    most: int | None = None  # If there are more documents, so many are drawn at random.
    document_ids: Sequence[int] | None = None

    def __str__(self) -> str:
        return f"{f'the work of {self.annotator}' if self.annotator else 'the gold'} in “{self.round}”"

    def models(self, version: GuidelineVersion) -> Iterator[Model]:
        submitted = self.round.assignments.filter(status=Status.SUBMITTED)
        submitted = submitted.filter(annotator=self.annotator) if self.annotator else submitted
        ids = set(submitted.values_list("document", flat=True))
        if self.document_ids is not None:
            if lacking := set(self.document_ids) - ids:
                raise Refusal(f"The document with the id {min(lacking)} is not part of {self}.")
            ids = set(self.document_ids)
        shuffled = random.sample(sorted(ids), len(ids))
        for first in range(0, len(shuffled), DOCUMENTS_AT_ONCE):
            batch = shuffled[first : first + DOCUMENTS_AT_ONCE]
            if self.annotator:
                rows = submitted.filter(document__in=batch).select_related("document")
                found = [Model(own.document, own.submission) for own in rows]
            else:
                found = list(import_string(settings.GOLD_KEYS)(self.round, batch, version))
            yield from random.sample(found, len(found))


class WorkCarrier:
    """Carries spans and answers into another version. Relations, chains and boundaries stay behind."""

    def __init__(self, old: GuidelineVersion, new: GuidelineVersion) -> None:
        self._old, self._spans = old, Carrier(old, new, Given.EDITABLE)
        self._labels_since = cache(partial(LabelLineage, new=new))
        self._questions = new.scheme.questions
        self.categories = sorted({heir for heirs in category_map(old, new).values() for heir in heirs})

    def carried(self, work: Work, of_spans: Versions = None, of_answers: Versions = None) -> Work | None:
        """None if only a person could say what it has become, as after a split."""
        asked = {question.id for question in self._questions}
        answers = {
            id_: self._labels_since((of_answers or {}).get(id_, self._old)).answer(id_, own)
            for id_, own in work["answers"].items()
            if id_ in asked
        }
        kept = {id_: own for id_, own in answers.items() if own is not None}
        if len(kept) < len(answers) or self._spans.undecided(work["spans"], of_spans):
            return None
        return {
            "spans": self._spans.carried(work["spans"], of_spans),
            "answers": without_hidden(self._questions, kept),
        }


def copy_keys(source: KeySource, round_: Round, lead: Member) -> tuple[list[AnswerKey], list[str]]:
    """New keys for the round, not yet saved, and sentences on what the lead should know of them."""
    carrier, barred = WorkCarrier(source.round.version, round_.version), _barred(round_, lead)
    is_secret, quotes = round_.purpose != Purpose.PRACTICE, Quotes(round_.version.scheme)
    keys, left_out = list[AnswerKey](), Counter[str]()
    for document, model, reason, *versions in source.models(round_.version):
        if len(keys) == source.most:
            break
        if why := next((why for why, ids in barred.items() if document.pk in ids), None):
            left_out[why] += 1
        elif model is None:
            left_out["for open cases or unfinished work in gold"] += 1
        elif (work := carrier.carried(model, *versions)) is None:
            left_out[f"for a category or an answer that {round_.version.title} has split or changed"] += 1
        elif is_secret and quotes.are_from(document.text):
            left_out["for being quoted in the guideline"] += 1
        elif len(keys) == MOST_KEYS:
            raise Refusal(f"That would be more than {MOST_KEYS} keys. Say how many documents to take.")
        else:
            own = {"work": work, "categories": carrier.categories, "reason": reason[:LONGEST_REASON]}
            keys.append(AnswerKey(round=round_, document=document, **own))
    notes = [f"{counted(n, 'document is,documents are')} left out {why}." for why, n in left_out.items()]
    if len(keys) == source.most:  # The draw stopped early, so its counts are not the round's.
        notes = [f"Some documents are left out {why}." for why in left_out]
    if not keys:
        raise Refusal(f"No key can be made from {source}. Choose another round, or settle its gold.", notes)
    if is_secret and source.round.in_discussion:
        notes.append(
            f"“{source.round}” is in discussion. These documents are now hidden from annotators there, "
            "but those who have read them may remember."
        )
    scheme = round_.version.scheme
    if scheme.relations or scheme.chain_categories() or scheme.boundary_task:
        notes.append("Keys hold spans and answers only. Relations, chains and boundaries are not scored.")
    return sorted(keys, key=lambda key: key.document_id), notes


def _barred(round_: Round, lead: Member) -> dict[str, set[int]]:
    """The documents that cannot have a key in this round, by the reason."""
    keys = AnswerKey.objects.filter(round__project=round_.project_id).values_list("document", flat=True)
    own = (round_.assignments, round_.queued, round_.answer_keys) if round_.pk else ()
    barred = {
        "until you have done your own work there": set(blind_documents(lead)),
        "for being in this round already": {
            pk for rows in own for pk in rows.values_list("document", flat=True)
        },
    }
    if round_.purpose == Purpose.PRACTICE:
        return barred | {"for being in a test or a check": set(keys.exclude(round__purpose=Purpose.PRACTICE))}
    given = GivenSpans.objects.filter(round__project=round_.project_id).values_list("document", flat=True)
    return barred | {
        "for being in a practice, which shows the key": set(keys.filter(round__purpose=Purpose.PRACTICE)),
        "for being in a round that starts from gold spans": set(given),
    }
