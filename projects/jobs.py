"""Which project a job works for. The job's owner, such as a report, says so."""

from functools import cache
from typing import Any

from django.db.models import Field, Model, QuerySet

from jobs.models import UNFINISHED, Job, owner_fields
from jobs.queue import cancel
from projects.actions.projects import lock_project

# By kind of job. Asking there first saves a query for each of the other owners, on every write.
_usual_owners: dict[str, object] = {}


def lock_project_of(job: Job) -> None:
    """A job may have no project, as when it restores an archive. Then there is nothing to lock."""
    for field, lookup in sorted(_owners(), key=lambda own: own[0] is not _usual_owners.get(job.kind)):
        owner = field.model._default_manager.filter(**{field.name: job.parent_id or job.pk})
        if project_id := owner.values_list(lookup, flat=True).first():
            _usual_owners[job.kind] = field
            lock_project(project_id)
            return


def cancel_jobs_of_project(project_id: int) -> None:
    for field, lookup in _owners():
        cancel_jobs(field.model._default_manager.filter(**{lookup: project_id}).values(field.name))


def cancel_jobs_of_rounds(round_ids: list[int]) -> None:
    for field, _ in _owners():
        if hasattr(field.model, "round_id"):
            cancel_jobs(field.model._default_manager.filter(round__in=round_ids).values(field.name))


def cancel_jobs(job_ids: QuerySet[Any]) -> None:
    for job in Job.objects.filter(pk__in=job_ids, status__in=UNFINISHED).order_by("pk"):
        cancel(job)


@cache
def _owners() -> list[tuple["Field[Any, Any]", str]]:
    """Each field that points to a job, with the lookup from its row to the project."""
    return [(field, _way_to_project(field.model)) for field in owner_fields()]


def _way_to_project(model: type[Model]) -> str:
    if hasattr(model, "project_id"):
        return "project"
    [parent, *_] = (own for own in model._meta.fields if hasattr(own.related_model, "project_id"))
    return f"{parent.name}__project"
