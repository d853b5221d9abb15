"""Deleting a project, a round or a document, and saying beforehand what would go."""

from typing import Any

from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.actions.rounds import note_changed_submissions
from annotation.locks import hold_round
from annotation.models import HANDED_IN, Assignment, Document, Flag, Group, Round, RoundSet, SourceFile
from annotation.queries import rounds_of
from annotation.samples.queries import all_drawn
from common.errors import Conflict, Deleted, Refusal
from common.filters import counted
from common.outages import is_about_a_deleted_row
from guidelines.queries import is_unwritten
from projects.actions.projects import lock_project
from projects.jobs import cancel_jobs_of_project, cancel_jobs_of_rounds
from projects.log import record
from projects.models import Project, Verb

Thing = Project | RoundSet | Round | Document
ATTEMPTS = 3
# The log's entry for a deleted demo ends so.
SIMULATED = ", which was a demo"


class MoreWouldGo(Conflict):
    """What would be lost is no longer what the lead has confirmed."""


def losses(thing: Thing) -> list[str]:
    assignments = _assignments(thing)
    counts = {
        "submission": assignments.filter(status__in=HANDED_IN).count(),
        "unsubmitted draft": assignments.exclude(status__in=HANDED_IN).filter(revision__gt=0).count(),
        "flag": Flag.objects.filter(Exists(assignments.filter(pk=OuterRef("assignment")))).count(),
        "adjudicated case": _about(thing, "Decision").count(),
        "answer key": _about(thing, "AnswerKey", app="annotation").count(),
        "discussion": _about(thing, "Thread").count(),
    }
    if isinstance(thing, Project | Document):  # A model's run outlasts the round that it was made for.
        lookup = "run__project" if isinstance(thing, Project) else "document"
        predictions = apps.get_model("predictions", "Prediction").objects.filter(**{lookup: thing})
        counts["prediction"] = predictions.filter(work__isnull=False).count()
    if isinstance(thing, Document):
        counts["place in a sample,places in samples"] = all_drawn().filter(document=thing).count()
    if isinstance(thing, Project):
        counts |= {
            "sample": thing.samples.count(),
            "document": thing.documents.count(),
            "round": thing.rounds.count(),
            "guideline version": thing.versions.count(),
            "trained quantifier": thing.studies.exclude(quantifier=None).count(),
            "prevalence estimate": thing.studies.filter(estimates__isnull=False).count(),
            # The lead who deletes it is always there, and is no loss.
            "other member": max(0, thing.members.filter(removed_at=None).count() - 1),
        }
    return [counted(count, noun) for noun, count in counts.items() if count]


@transaction.atomic
def delete(thing: Thing, *, confirmed: str | None = None) -> None:
    """`confirmed` is `str(losses(thing))` as it was shown, so that work which has arrived since is kept."""
    if isinstance(thing, Round) and thing.is_in_trial:
        raise Refusal(
            "Leaving a guideline out afterwards would bend the verdict on the others. "
            f"Delete the whole trial “{thing.part_of}”."
        )
    round_ids = _lock(thing)
    if isinstance(thing, Round) and (gate := thing.admits_to.first()):
        raise Refusal(f"This test admits people to “{gate.round}”. Take it off that round first.")
    lost = losses(thing)
    if confirmed not in (None, str(lost)):
        raise MoreWouldGo("Nothing was deleted. Check what would go, and confirm it.")
    subject = f"the {thing._meta.verbose_name} “{thing.name}” ({', '.join(lost) or 'no annotations'})"
    if isinstance(thing, Project):
        record(None, Verb.DELETED, subject + (SIMULATED if thing.is_simulated else ""))
        cancel_jobs_of_project(thing.pk)
    else:
        record(thing.project_id, Verb.DELETED, subject)
        cancel_jobs_of_rounds(round_ids)
    if isinstance(thing, Document):
        for round_id in round_ids:
            note_changed_submissions(round_id)
        thing.project.runs.filter(predictions__document=thing).update(revision=F("revision") + 1)
    for attempt in range(1, ATTEMPTS + 1):
        try:
            _delete_rows(thing)
            return
        except IntegrityError as error:
            # A row that needs no lock, such as a rating, was added to something that was being deleted.
            if attempt == ATTEMPTS or not is_about_a_deleted_row(error):
                raise


def _lock(thing: Thing) -> list[int]:
    """Lock the project, and the thing's rounds and assignments. Returns the ids of the rounds."""
    lock_project(thing.pk if isinstance(thing, Project) else thing.project_id)
    if not type(thing)._base_manager.filter(pk=thing.pk).exists():
        raise Deleted(f"The {thing._meta.verbose_name}")
    if isinstance(thing, Project | RoundSet):
        rounds = thing.rounds.all()
    elif isinstance(thing, Round):
        rounds = Round.with_training.filter(pk=thing.pk)
    else:
        rounds = rounds_of(thing)
    round_ids = list(rounds.order_by("pk").values_list("pk", flat=True))
    for round_id in round_ids:
        hold_round(round_id)
    list(
        Assignment.objects.filter(pk__in=_assignments(thing)).select_for_update(no_key=True).values_list("pk")
    )
    return round_ids


@transaction.atomic
def _delete_rows(thing: Thing) -> None:
    # Only ids are fetched, as Django would otherwise load every text and span in order to delete it.
    _assignments(thing).only("id").delete()
    if isinstance(thing, Project):
        thing.documents.only("id", "project").delete()
    type(thing)._base_manager.filter(pk=thing.pk).delete()
    if isinstance(thing, Round | RoundSet):
        _delete_idle_groups(thing.project_id)
    if isinstance(thing, Document):
        delete_unused_files(thing.project_id)
    if connection.vendor == "postgresql":
        connection.check_constraints()


def delete_unused_files(project_id: int) -> None:
    """A TEI file goes with the last of its documents."""
    SourceFile.objects.filter(project=project_id, origins=None).only("id").delete()


def _delete_idle_groups(project_id: int) -> None:
    """A group without a round goes, and its guideline too unless someone has written in it."""
    for group in Group.objects.filter(project=project_id, rounds=None):
        if group.guideline and is_unwritten(group.guideline):
            group.guideline.delete()
        group.delete()


def _assignments(thing: Thing) -> QuerySet[Assignment]:
    if isinstance(thing, Project):
        return Assignment.objects.filter(round__project=thing)
    if isinstance(thing, RoundSet):
        return Assignment.objects.filter(round__part_of=thing)
    return thing.assignments.all()


def _about(thing: Thing, model: str, app: str = "curation") -> QuerySet[Any]:
    """The model is found by name, because curation lies in a layer above this one."""
    lookup = {Project: "round__project", RoundSet: "round__part_of", Round: "round", Document: "document"}[
        type(thing)
    ]
    return apps.get_model(app, model).objects.filter(**{lookup: thing})
