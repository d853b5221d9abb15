"""Deleting, and saying beforehand what would go."""

from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.actions.rounds import note_changed_submissions
from annotation.models import Assignment, Document, Flag, Round, Status
from common.filters import counted
from projects.actions.projects import lock_project
from projects.audit import record
from projects.models import Project, Verb


def losses(thing: Project | Round | Document) -> list[str]:
    assignments = _assignments(thing)
    counts = {
        "submission": assignments.filter(status=Status.SUBMITTED).count(),
        "unsubmitted draft": assignments.exclude(status=Status.SUBMITTED).filter(revision__gt=0).count(),
        "flag": Flag.objects.filter(Exists(assignments.filter(pk=OuterRef("assignment")))).count(),
        "adjudicated case": _about(thing, "Decision").count(),
        "discussion": _about(thing, "Thread").count(),
    }
    if isinstance(thing, Project):
        counts |= {
            "document": thing.documents.count(),
            "round": thing.rounds.count(),
            "guideline version": thing.versions.count(),
        }
    return [counted(count, noun) for noun, count in counts.items() if count]


@transaction.atomic
def delete(thing: Project | Round | Document) -> None:
    lock_project(thing.pk if isinstance(thing, Project) else thing.project_id)
    subject = (
        f"the {thing._meta.verbose_name} “{thing.name}” ({', '.join(losses(thing)) or 'no annotations'})"
    )
    record(None if isinstance(thing, Project) else thing.project_id, Verb.DELETED, subject)
    if isinstance(thing, Document):
        for round_id in sorted(set(thing.assignments.values_list("round", flat=True))):
            note_changed_submissions(round_id)
    # Only ids, or Django would load every text and span in order to delete it.
    _assignments(thing).only("id").delete()
    if isinstance(thing, Project):
        thing.documents.only("id", "project").delete()
    thing.delete()


def _assignments(thing: Project | Round | Document) -> QuerySet[Assignment]:
    return (
        Assignment.objects.filter(round__project=thing)
        if isinstance(thing, Project)
        else thing.assignments.all()
    )


def _about(thing: Project | Round | Document, model: str) -> QuerySet[Any]:
    """By name, since curation is a layer above."""
    lookup = "round__project" if isinstance(thing, Project) else str(thing._meta.model_name)
    return apps.get_model("curation", model).objects.filter(**{lookup: thing})
