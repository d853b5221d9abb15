"""Reading runs and their predictions. Nothing here hides what a member is blind to: see `access`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from annotation.models import Document, Round
from annotation.queries import document_ids_of
from annotation.work import Work
from guidelines.models import GuidelineVersion
from guidelines.quotes import Quotes
from predictions.carrying import Carrier
from predictions.models import Prediction, Run, Source
from predictions.trying.models import Outcome, ShownCase

IDS_AT_ONCE = 2000
ANSWERED = Q(work__isnull=False, problem="")
FAILED = ~Q(problem="")
STATUSES = {"coded": ANSWERED, "failed": FAILED, "waiting": Q(work__isnull=True, problem="")}
Ids = Iterable[int] | QuerySet[Any, int] | None


def terms_of(run: Run) -> GuidelineVersion:
    """The version in whose terms the run's work is. That of a draft which was tried is not saved."""
    version = run.version
    if not run.draft:
        return version
    return GuidelineVersion(
        project_id=run.project_id,
        guideline_id=version.guideline_id,
        number=version.number + 1,
        instructions=run.draft["instructions"],
        scheme_data=run.draft["scheme"],
    )


def runs_for(round_: Round) -> list[Run]:
    """For each model, its newest run with work on the round's documents, by the model's name.

    A run that was made for the round comes first, and then one under its version. Another round's is none.
    """
    own = Prediction.objects.filter(ANSWERED, run=OuterRef("pk"), document__in=document_ids_of(round_))
    runs = Run.objects.filter(Q(round=round_) | Q(round=None), project=round_.project_id, draft__isnull=True)
    found = runs.filter(Exists(own)).select_related("version")
    ranked = sorted(found, key=lambda run: (bool(run.round_id), run.version_id == round_.version_id, run.pk))
    newest = {run.model: run for run in ranked}
    return [newest[model] for model in sorted(newest)]


def works_in(run: Run, version: GuidelineVersion, document_ids: Ids = None) -> dict[int, Work]:
    """The run's valid work by document id, in the terms of `version`. None stands for all its documents.

    Work that only a person could carry there is left out, as after a split. `Carrier` tells what
    `version` asks for that the model was never asked.
    """
    return _works(run, run.predictions.filter(ANSWERED), version, document_ids)


def saw_gold(run: Run) -> Q:
    """The predictions on documents whose gold the model saw, or from which its guideline got a sentence."""
    if run.source == Source.LEARNER or not run.version.published_at:  # The learner reads no guideline.
        return Q(saw_gold=True)
    shown = ShownCase.objects.filter(
        proposal__project=run.project_id,
        proposal__outcome=Outcome.ADDED,
        proposal__changed_at__lte=run.version.published_at,
    )
    texts = shown.values("document__text_hash")
    alike = Document.objects.filter(project=run.project_id, text_hash__in=texts)
    return Q(saw_gold=True) | Q(document__in=alike.values("pk"))


def scored_works_in(run: Run, version: GuidelineVersion, document_ids: Ids = None) -> dict[int, Work]:
    """As `works_in`, without the documents whose gold the model saw or that its guideline quotes."""
    works = _works(run, run.predictions.filter(ANSWERED).exclude(saw_gold(run)), version, document_ids)
    quotes = Quotes(terms_of(run).scheme, version.scheme)
    for ids in batches(list(works) if quotes.texts else []):
        for pk, text in Document.objects.filter(pk__in=ids).values_list("pk", "text"):
            if quotes.are_from(text):
                del works[pk]
    return works


def _works(run: Run, rows: QuerySet[Prediction], version: GuidelineVersion, ids: Ids) -> dict[int, Work]:
    works: dict[int, Any] = {}
    if ids is None:
        works.update(rows.values_list("document", "work"))
    else:
        for batch in [ids] if isinstance(ids, QuerySet) else batches(ids):
            works.update(rows.filter(document__in=batch).values_list("document", "work"))
    terms, scheme = terms_of(run), version.scheme
    if not works or terms.scheme == scheme:
        return works
    carrier = Carrier(terms, version)
    return {pk: carried for pk, work in works.items() if (carried := carrier.carried(work)) is not None}


def batches(ids: Iterable[int]) -> Iterator[list[int]]:
    rest = iter(ids)
    while batch := list(islice(rest, IDS_AT_ONCE)):
        yield batch


def with_counts(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Adds how many `documents` each run has, and how many of those are `answered` and have `failed`."""
    own = Prediction.objects.filter(run=OuterRef("pk")).order_by()

    def count(chosen: Q) -> Subquery:
        # A join would group each prediction by all of its run's columns.
        return Subquery(own.filter(chosen).values(count=Func("run", function="COUNT")), IntegerField())

    return runs.annotate(documents=count(Q()), answered=count(ANSWERED), failed=count(FAILED))
