"""Which runs a round judges, on what, and whether its judgement is still current."""

from collections.abc import Iterable

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, Sum

from annotation.models import Assignment, Round, Status
from annotation.sets.queries import running_trials
from common.text import digest
from guidelines.scheme import Question
from predictions.judging.models import Judgement
from predictions.models import Prediction, Run
from predictions.queries import ANSWERED, FAILED

SPANS = ""


def submitted_ids(round_: Round) -> QuerySet[Assignment, int]:
    return round_.assignments.filter(status=Status.SUBMITTED).values_list("document", flat=True)


def judged_runs(round_: Round) -> QuerySet[Run]:
    """Every run on a document that is submitted in the round, except the runs of drafts."""
    own, ids = Prediction.objects.filter(ANSWERED | FAILED, run=OuterRef("pk")), submitted_ids(round_)
    # Every page of the round asks this, and a few documents mostly settle it.
    overlaps = Exists(own.filter(document__in=ids.order_by("document")[:100])) | Exists(
        own.filter(document__in=ids)
    )
    runs = Run.objects.filter(overlaps, project=round_.project_id, draft__isnull=True)
    return runs.select_related("version__guideline").order_by("model", "-pk")


def rounds_that_judge(run: Run) -> QuerySet[Round]:
    """The newest comes first, since a training round may share a few of the run's documents by chance."""
    rounds = rounds_with_runs(run.project_id, [run]).select_related("version").order_by("-pk")
    return rounds if run.draft is None else rounds.none()


def rounds_with_runs(project_id: int, runs: Iterable[Run]) -> QuerySet[Round]:
    """Those with a submission on a document that one of the runs has been through."""
    predicted = Prediction.objects.filter(ANSWERED | FAILED, run__in=runs, document=OuterRef("document"))
    own = Assignment.objects.filter(Exists(predicted), round=OuterRef("pk"), status=Status.SUBMITTED)
    # A round's first such submission settles it. Given EXISTS, a database may read them all.
    rounds = Round.objects.alias(first=Subquery(own.order_by("document").values("document")[:1]))
    rounds = rounds.filter(project=project_id, first__isnull=False)
    return rounds.exclude(part_of__in=running_trials(project_id))


def subjects_of(round_: Round) -> dict[str, Question | None]:
    """Free text has no measure, and spans that people were given are no work of theirs."""
    scheme = round_.version.scheme
    spans: dict[str, Question | None] = (
        {SPANS: None} if scheme.categories and not round_.has_fixed_spans else {}
    )
    return spans | {question.id: question for question in scheme.questions if question.kind != "text"}


def judgement_of(round_: Round) -> Judgement:
    """It is unsaved if nobody has asked for one yet."""
    found = Judgement.objects.filter(round=round_).select_related("job").first() or Judgement()
    found.round = round_
    return found


def stamp_of(round_: Round) -> str:
    """Decisions are replaced and never changed, so their ids tell. An import can add to a scheme."""
    revision = Round.objects.filter(pk=round_.pk).values_list("revision", flat=True).first()
    runs = list(judged_runs(round_).values_list("pk", "revision", "version"))
    decisions = round_.decisions.aggregate(Sum("pk"), Count("pk"))
    return digest(repr([revision, runs, decisions, round_.version.scheme.model_dump_json()]))


def is_stale(judgement: Judgement) -> bool:
    return judgement.result is not None and judgement.stamp != stamp_of(judgement.round)
