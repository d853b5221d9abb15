"""Renaming and merging annotators who have no account. A member claims one by having them merged in."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.access import blind_to, exposed_documents
from annotation.actions.rounds import note_changed_submissions
from annotation.assistance.models import ShownSuggestion
from annotation.crowds.models import CrowdWorker
from annotation.models import UNFINISHED, Assignment, Change, Flag, Reply, Round, Status
from annotation.precedent import ShownGold
from annotation.queue.models import Queue, QueueMember
from annotation.queue.places import recount
from annotation.training.models import Admission
from common.errors import Conflict, Deleted, Refusal
from common.filters import counted
from common.text import is_storable
from curation.models import AbstractDecision, BulkChange, Comment, Decision, ReplacedDecision, Thread
from exchange.importing.existing import content_of
from guidelines.models import Editor, GuidelineVersion, Rating
from predictions.models import Run
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import NAME_LENGTH, Member, Role, Verb
from projects.names import folded, tidied


@transaction.atomic
def rename_annotator(annotator: Member, name: str) -> None:
    _lock(annotator)
    name = tidied(name)
    if not folded(name) or len(name) > NAME_LENGTH or not is_storable(name):
        raise Refusal(f"An annotator needs a name of 1 to {NAME_LENGTH} characters.")
    if name == annotator.name:
        return
    for other in annotator.project.members.exclude(pk=annotator.pk):
        if folded(other.name) == folded(name):
            raise Conflict(f"There is already somebody called “{other}”. If they are one person, merge them.")
    record(annotator.project_id, Verb.CHANGED, f"the name of {annotator} to {name}")
    annotator.former_names = sorted({*annotator.former_names, annotator.name} - {name})
    annotator.name = name
    annotator.save(update_fields=["name", "former_names"])
    _note_changes(annotator)


@transaction.atomic
def merge_annotator(annotator: Member, into: Member, by: Member) -> None:
    """All that the annotator did becomes the other's. Equal work that both have is kept once."""
    _lock(annotator)
    if annotator == into or not annotator.project.members.filter(pk=into.pk).exists():
        raise Refusal(f"Choose somebody else in this project to merge {annotator} into.")
    into.refresh_from_db()
    _keep_pseudonym(into)
    round_ids = _note_changes(annotator)
    both = Assignment.objects.filter(annotator__in=[annotator, into])
    list(both.select_for_update(no_key=True).values_list("pk"))
    _keep_blind(annotator, into, by)
    copies = _copies(annotator, into)
    for mark in "assisted", "lacked_suggestions":
        twins = copies.filter(round=OuterRef("round"), document=OuterRef("document"), **{mark: True})
        into.assignments.filter(Exists(twins)).update(**{mark: True})
    copies.delete()
    annotator.assignments.update(annotator=into)
    for queue in Queue.objects.filter(round__in=round_ids):
        recount(queue)
    for model in Change, Reply, Comment, Decision, ReplacedDecision, BulkChange, Run:
        model.objects.filter(author=annotator).update(author=into)
    BulkChange.objects.filter(undone_by=annotator).update(undone_by=into)
    GuidelineVersion.objects.filter(published_by=annotator).update(published_by=into)
    kept_once: dict[Any, str] = {
        Editor: "guideline",
        Rating: "version",
        Admission: "round",
        QueueMember: "queue",
        ShownGold: "document",
        ShownSuggestion: "document",
        CrowdWorker: "crowd",
    }
    for once, key in kept_once.items():
        own = once.objects.filter(member=into).values(key)
        once.objects.filter(member=annotator).exclude(**{f"{key}__in": own}).update(member=into)
    _move_votes(round_ids, annotator.pk, into.pk)
    into.former_names = sorted({*into.former_names, *annotator.former_names, annotator.name} - {into.name})
    annotator.take_role(Role.ANNOTATOR)
    into.led_until = max(filter(None, [into.led_until, annotator.led_until]), default=None)
    into.save(update_fields=["former_names", "led_until"])
    record(into.project_id, Verb.CHANGED, f"the annotator {annotator}, by merging them into {into}")
    annotator.delete()


def _lock(annotator: Member) -> None:
    lock_project(annotator.project_id)
    try:
        annotator.refresh_from_db()
    except Member.DoesNotExist:
        raise Deleted("The annotator") from None
    if annotator.user_id:
        raise Refusal(f"{annotator} has an account. Only an annotator without one can be renamed or merged.")
    _keep_pseudonym(annotator)


def _keep_pseudonym(member: Member) -> None:
    if member.is_deleted:
        raise Refusal(f"The account of {member} was deleted. Their work stays under that pseudonym.")


def _note_changes(annotator: Member) -> list[int]:
    """Reports name their annotators, so they go stale."""
    round_ids = sorted(set(annotator.assignments.values_list("round", flat=True)))
    for round_id in round_ids:
        note_changed_submissions(round_id)
    return round_ids


def _keep_blind(annotator: Member, into: Member, by: Member) -> None:
    """One's own work is never hidden, and comparing two people's tells something about both."""
    own = annotator.assignments.all()
    shared = own.filter(document__in=into.assignments.values("document"))
    if first := own.filter(blind_to(into, having=own.all())).first():
        raise Refusal(
            f"{into} has yet to finish “{first.document}”, which {annotator} has too. Finish it first."
        )
    if first := shared.filter(blind_to(by)).first():
        raise Refusal(f"Both have “{first.document}”, which you have yet to annotate. Finish it first.")
    unfinished = own.filter(status__in=UNFINISHED).values("document")
    if into.user_id and exposed_documents(into).filter(document__in=unfinished).exists():
        raise Refusal(
            f"{into} could read others’ work on what {annotator} has yet to finish. Withdraw that first."
        )
    in_sets = Round.objects.filter(project=into.project_id).exclude(part_of=None)
    sets = [in_sets.filter(assignments__annotator=who).values("part_of") for who in (annotator, into)]
    if round_ := in_sets.filter(part_of__in=sets[0]).filter(part_of__in=sets[1]).first():
        raise Refusal(f"Both took part in “{round_.part_of}”, so they cannot be one person.")


def _copies(annotator: Member, into: Member) -> QuerySet[Assignment]:
    """The annotator's assignments that the other has too. Refuses if deleting them would lose anything."""
    twins = Assignment.objects.filter(annotator=into, round=OuterRef("round"), document=OuterRef("document"))
    copies = annotator.assignments.filter(Exists(twins))
    rows = copies.annotate(
        twin=twins.values("submission"), is_flagged=Exists(Flag.objects.filter(assignment=OuterRef("pk")))
    )
    differing = [
        row.pk
        for row in rows.order_by("pk").iterator()
        if row.status != Status.SUBMITTED
        or row.revision
        or row.is_flagged
        or not (row.submission and row.twin and content_of(row.submission, ()) == content_of(row.twin, ()))
    ]
    if differing:
        first = Assignment.objects.get(pk=differing[0])
        raise Refusal(
            f"{annotator} and {into} each have work of their own on {counted(len(differing), 'document')}, "
            f"first on “{first.document}” in “{first.round}”. One person has one submission there, so "
            "merging would lose the other. If that round came from files, delete it and import them again."
        )
    return copies


def _move_votes(round_ids: list[int], old: int, new: int) -> None:
    """Decisions and threads find their cases by the votes that they keep, each of which starts with an id."""
    for model in Decision, ReplacedDecision, Thread:
        for row in model.objects.filter(round__in=round_ids).iterator():
            changes: dict[str, object] = {}
            voters = {vote[0] for vote in row.votes}
            if old in voters:
                kept = [vote for vote in row.votes if vote[0] != old or new not in voters]
                moved = [[new if member == old else member, *said] for member, *said in kept]
                changes["votes"] = sorted(moved, key=lambda vote: vote[0])
            if isinstance(row, AbstractDecision) and row.annotators and old in row.annotators:
                changes["annotators"] = sorted({*row.annotators, new} - {old})
            if changes:
                model.objects.filter(pk=row.pk).update(**changes)
