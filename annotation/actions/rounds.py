import json
from collections.abc import Iterable, Sequence
from itertools import repeat
from statistics import mode

from django.db import transaction
from django.utils import timezone

from annotation.given import Start
from annotation.locks import hold_round, lock_round, raise_revision
from annotation.models import Assignment, Document, GivenSpans, Round, RoundSet
from annotation.queries import latest_teams
from annotation.queue.models import Queue
from annotation.queue.places import close
from annotation.teams import kept_teams, teams
from annotation.training.checks import all_with_checks
from common.errors import Conflict, Deleted, Refusal
from common.inserting import insert_rows
from guidelines.models import GuidelineVersion
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import Member, Verb

MOST_ASSIGNMENTS = 1_000_000


@transaction.atomic
def open_round(
    version: GuidelineVersion,
    *,
    name: str,
    document_ids: Sequence[int],
    annotators: Sequence[Member],
    annotators_per_document: int | None = None,
    rerun_of: Round | None = None,
    start: Start | None = None,
) -> Round:
    """Assign each document to all the annotators, or to so many of them, shared out evenly.

    A document keeps the team that it had in `rerun_of`, or else in its latest round, so that the two rounds
    can be compared. With `start`, the round has only the documents that it keeps.
    """
    document_ids = start.document_ids if start else document_ids
    size = annotators_per_document or len(annotators)
    if document_ids and not 1 <= size <= len(annotators):
        raise Refusal(f"Each document is to have {size or 1} annotators, but {len(annotators)} are chosen.")
    check_opening(version, name, document_ids, size)
    round_ = Round.objects.create(project_id=version.project_id, version=version, name=name)
    if start:
        give_spans(round_, start)
    deal(round_, document_ids, [member.pk for member in annotators], annotators_per_document, rerun_of)
    record(round_.project_id, Verb.OPENED, f"the round “{name}”")
    return round_


def deal(
    round_: Round,
    document_ids: Sequence[int],
    annotators: list[int],
    size: int | None,
    rerun_of: Round | None = None,
) -> None:
    """Assign each document to `size` of the members with these ids, or to all of them."""
    dealt = _teams(round_.project_id, document_ids, annotators, size, rerun_of)
    pairs: Iterable[tuple[int, int]] = (
        (document_id, annotator)
        for document_id, team in zip(document_ids, dealt, strict=False)
        for annotator in team
    )
    if round_.answer_keys.exists():
        pairs = all_with_checks(round_, pairs)
    insert_rows(Assignment(round=round_), ["document", "annotator"], pairs)


def give_spans(round_: Round, start: Start) -> None:
    if start.source:
        lock_round(start.source)
    round_.given, round_.given_from = start.how, start.source
    round_.save(update_fields=["given", "given_from"])
    rows = (
        (document, json.dumps(spans), json.dumps(start.passages_left_out[document]))
        for document, spans in start.spans.items()
    )
    insert_rows(GivenSpans(round=round_), ["document", "spans", "left_out"], rows)


def check_opening(version: GuidelineVersion, name: str, document_ids: Sequence[int], readers: int) -> None:
    """Lock the project, and refuse a round that cannot be opened. Each document is to have `readers`."""
    if version.published_at is None:
        raise Refusal("A round needs a published guideline version. Publish the draft first.")
    if not document_ids:
        raise Refusal("That choice leaves no documents. Choose others, or add documents first.")
    if readers * len(document_ids) > MOST_ASSIGNMENTS:
        raise Refusal(f"A round holds at most {MOST_ASSIGNMENTS:,} assignments. Split it in several.")
    lock_project(version.project_id)
    refuse_taken(version.project_id, name)
    if set(document_ids) - set(
        Document.objects.filter(project=version.project_id).values_list("pk", flat=True)
    ):
        raise Deleted("One of the documents")


def _teams(
    project_id: int,
    document_ids: Sequence[int],
    annotators: list[int],
    size: int | None,
    rerun_of: Round | None,
) -> Iterable[list[int]]:
    if not size:
        return repeat(annotators)
    known = latest_teams(
        rerun_of.assignments.all() if rerun_of else Assignment.objects.filter(round__project=project_id)
    )
    earlier = [known.get(document_id, []) for document_id in document_ids]
    if not any(earlier):
        return teams(annotators, size)
    sizes = [size] * len(earlier)
    if rerun_of and size == mode(map(len, known.values())):
        sizes = [min(len(team) or size, len(annotators)) for team in earlier]
    return kept_teams(earlier, sizes, annotators)


@transaction.atomic
def rename_round(round_: Round, name: str) -> None:
    lock_round(round_)
    if name != round_.name:
        refuse_taken(round_.project_id, name)
    round_.name = name
    round_.save(update_fields=["name"])


def round_names(project_id: int) -> set[str]:
    """A round in groups and a trial go by their names wherever a round does."""
    kinds = Round.with_training, RoundSet.objects
    return {name for rows in kinds for name in rows.filter(project=project_id).values_list("name", flat=True)}


def refuse_taken(project_id: int, name: str) -> None:
    if name in round_names(project_id):
        raise Conflict(f"There is already a round called “{name}”. Choose another name.")


@transaction.atomic
def open_discussion(round_: Round) -> None:
    """From now on annotators see each other's work, and the blind submissions are fixed. A queue closes."""
    lock_round(round_)
    if round_.is_in_trial:
        raise Refusal(
            "What people learn under one guideline would sway their work under the others. "
            f"Open the discussion of the whole trial “{round_.part_of}”."
        )
    if queue := Queue.objects.filter(round=round_).first():
        close(queue)
    blind = Round.objects.filter(pk=round_.pk, discussion_opened_at=None)
    if blind.update(discussion_opened_at=timezone.now()):
        record(round_.project_id, Verb.OPENED, f"the round “{round_}” for discussion")


def note_changed_submissions(round_id: int) -> None:
    hold_round(round_id)
    raise_revision(round_id)
