"""Starting, extending and deleting a series."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from django.db import transaction

from common.errors import Conflict, Deleted, Refusal
from common.text import unused_name
from curation.gold import Rule
from jobs.queue import cancel, enqueue
from predictions.models import Run
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import NAME_LENGTH, Member, Verb
from quantification.actions import require_usable
from quantification.models import Series, SeriesModel, Study
from quantification.series.population import keys_in
from quantification.series.queries import models_of, population_for, runs_like
from quantification.series.terms import Terms, terms_for, terms_of_study

Model = Study | Run | None


def start_series(
    lead: Member,
    subject: str,
    *,
    name: str = "",
    by: Sequence[str] = (),
    meta: Mapping[str, Sequence[str]] | None = None,
    rule: str = Rule.MAJORITY,
    model: Model = None,
    method: str = "",
    options: Mapping[str, Any] | None = None,
) -> Series:
    """`subject` is a question's id or name, or `SPANS`."""
    project, keys = lead.project, keys_in(by)
    terms = terms_for(project, subject)[0]
    series = Series(
        project=project,
        subject=terms.subject,
        by=list(by),
        meta=dict(meta or {}),
        rule=rule,
        options=dict(options or {}),
    )
    _check(model, terms.subject, method)
    population_for(series)  # A key or a date that cannot be read is refused now, and not by the job.
    grouping = f", by {' and '.join(key.period or key.field for key in keys)}" if keys else ""
    with transaction.atomic():
        lock_project(project.pk)
        taken = set(project.series.values_list("name", flat=True))
        if name in taken:
            raise Conflict(f"There is already a series called “{name}”. Choose another name, or extend it.")
        series.name = name or unused_name(f"{terms.name}{grouping}"[: NAME_LENGTH - 10], taken)
        series.save()
        _use(series, model, None, method)
        _queue(series)
        record(project.pk, Verb.MADE, f"the series “{series}”")
    return series


@transaction.atomic
def extend_series(series: Series, options: Mapping[str, Any] | None = None) -> None:
    """Bring it up to date with the project's documents and gold. `options` change those that it has."""
    _lock(series)
    series.options |= options or {}
    if (options or {}).get("weights"):
        population_for(series)  # A bad weight is refused now, and the series keeps those that it had.
    _queue(series)


@transaction.atomic
def change_model(series: Series, model: Model, *, since: date | None = None, restate: bool = False) -> None:
    """The model speaks for the periods that start on `since` or later: by default, those not yet estimated.

    With `restate`, or if the series has no periods, it speaks for all the texts. Extend the series next.
    """
    _lock(series)
    _check(model, series.subject)
    if since and (restate or not any(key.period for key in keys_in(series.by))):
        raise Refusal("A model can begin on a date only in a series by period that is not being restated.")
    present = models_of(series)[-1]
    is_same = model in runs_like(present.run) if present.run else model == present.study
    if is_same and not (since or restate) and bool(model) == bool(present.name):
        return
    starts = [row["start"] for row in (series.result or {}).get("groups", []) if row["start"]]
    if starts and not (since or restate):
        since = date.fromisoformat(max(starts)) + timedelta(days=1)
    (series.guessers.filter(since__gte=since) if since else series.guessers.all()).delete()
    used = _use(series, model, since)
    record(series.project_id, Verb.CHANGED, f"the model of the series “{series}” to {used.name or 'none'}")


@transaction.atomic
def delete_series(series: Series) -> None:
    """Its samples, rounds and models stay."""
    _lock(series)
    if series.job:
        cancel(series.job)
    record(series.project_id, Verb.DELETED, f"the series “{series}”")
    Series.objects.filter(pk=series.pk).delete()


def _lock(series: Series) -> None:
    lock_project(series.project_id)
    try:
        series.refresh_from_db()
    except Series.DoesNotExist:
        raise Deleted("The series") from None


def _check(model: Model, subject: str, method: str = "") -> None:
    if isinstance(model, Run) and (model.draft is not None or not Terms(model.version, subject).labels):
        raise Refusal(f"“{model}” was not asked this under a published guideline. Choose another run.")
    if isinstance(model, Study):
        require_usable(model, method)
        if terms_of_study(model).subject != subject:
            raise Refusal(f"That quantifier is for “{model}”. Choose one for the question of this series.")


def _use(series: Series, model: Model, since: date | None, method: str = "") -> SeriesModel:
    if model and not type(model).objects.filter(pk=model.pk).exists():
        raise Deleted("The model")
    used = SeriesModel.of(model, series=series, since=since, method=method)
    # Two models of one name would hide the change between them.
    others = [own for own in models_of(series) if (own.study, own.run) != (used.study, used.run)]
    used.name = used.name and unused_name(used.name, {own.name for own in others})
    used.save()
    return used


def _queue(series: Series) -> None:
    """A job that is under way may have missed something, so it gives way to a new one."""
    if series.job:
        cancel(series.job)
    series.job = enqueue("series", series_id=series.pk)
    series.save(update_fields=["options", "job"])
