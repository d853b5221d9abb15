from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

from django.core.files import File
from django.db import transaction

from annotation.models import Round
from common.errors import Conflict, Refusal
from curation.gold import Rule
from exchange.exporting.selection import Selection
from exchange.formats import FORMATS, BadInput, Choices
from exchange.models import Upload
from exchange.preview.answers import Taken
from exchange.uploads import GONE, keep_upload, lane_for_upload
from jobs.queue import cancel, enqueue
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import Member, User, Verb
from quantification.embedding import require_embeddings
from quantification.models import Estimate, Study, Vector
from quantification.parsing import require_syntax
from quantification.queries import gold_examples, question_in
from quantification.showing import METHODS, method_names
from quantification.texts.grouping import Grouping

CHECKED_AT_ONCE = 500  # documents; the gold of more is left to the worker


@dataclass(frozen=True, kw_only=True)
class EstimateOptions:
    by: str = ""  # a key of the metadata
    period: str = ""
    date_order: str = ""
    method: str = ""  # by default the recommended one
    encoding: str = "utf-8"
    text_column: str = ""
    choices: dict[str, Any] = field(default_factory=dict)  # on how to read the file

    def grouping(self) -> Grouping:
        return Grouping(self.by, self.period, self.date_order)

    def reading_choices(self) -> Choices:
        chosen = replace(Choices(encoding=self.encoding), **self.choices)
        return chosen.updated({"columns": {self.text_column: "text"}}) if self.text_column else chosen


def start_study(
    lead: Member,
    question: str,
    *,
    rule: str = Rule.MAJORITY,
    rounds: Sequence[Round] = (),
    group_by: str = "",
    embeddings: bool = False,
    syntax: bool = False,
) -> Study:
    """`question` is an id or a name. The lead's blind documents stay out."""
    selection = Selection(lead.project, rounds, lead)
    asked = question_in(selection, question)
    if embeddings:
        require_embeddings()
    if syntax:
        require_syntax()
    if selection.submitted_documents().count() <= CHECKED_AT_ONCE:
        gold_examples(selection, asked, Rule(rule), group_by).refuse_too_few()
    with transaction.atomic():
        study = lead.project.studies.create(
            question=asked.name,
            rule=rule,
            rounds=[round_.name for round_ in rounds],
            group_by=group_by,
            embeddings=embeddings,
            syntax=syntax,
        )
        round_ids = [round_.pk for round_ in rounds]
        study.job = enqueue(
            "study", study_id=study.pk, lead_id=lead.pk, question_id=asked.id, round_ids=round_ids
        )
        study.save()
    return study


def start_estimate(
    study: Study, lead: Member, options: EstimateOptions, file: File | None = None, *, preview: bool = False
) -> Estimate:
    """Without a file, of the project's documents, with their gold. A `preview` only reads the file."""
    _check(study, options)
    if not file and not lead.project.documents.exists():
        raise Refusal("This project has no documents. Upload a file of texts.")
    upload = keep_upload(cast(User, lead.user), [file]) if file else None
    with transaction.atomic():
        lock_project(study.project_id)
        if not Study.objects.filter(pk=study.pk).exists():
            raise Conflict("This study has just been deleted.")
        estimate = study.estimates.create(
            file_name=str(file.name) if file else "", upload=upload, revealing=None if file else []
        )
        _queue(estimate, options, preview=preview)
    return estimate


@transaction.atomic
def estimate_again(
    estimate: Estimate, options: EstimateOptions, *, preview: bool = False, answers: Sequence[Taken] = ()
) -> None:
    """From the same file, after a preview, or after it failed or was cancelled."""
    lock_project(estimate.study.project_id)
    ended = Estimate.objects.filter(job__status__in=["done", "failed", "cancelled"], result__isnull=True)
    if not ended.filter(pk=estimate.pk).exists():
        raise Conflict("Only an estimate that failed, was cancelled or waits in its preview can be changed.")
    if estimate.file_name and not estimate.upload_id:
        raise Refusal(GONE)
    _check(estimate.study, options)
    _queue(estimate, options, preview=preview, answers=answers)


def stop(work: Study | Estimate) -> None:
    if work.job:
        cancel(work.job)


@transaction.atomic
def delete_estimate(estimate: Estimate) -> None:
    stop(estimate)
    Upload.objects.filter(pk__in=[estimate.upload_id]).delete()
    record(estimate.study.project_id, Verb.DELETED, f"the estimate “{estimate}”")
    estimate.delete()


@transaction.atomic
def delete_study(study: Study) -> None:
    """With its estimates, and the project's embeddings once no study has a use for them."""
    lock_project(study.project_id)
    if use := study.uses.first():
        raise Conflict(
            f"The series “{use.series}” rests on this quantifier. "
            "Delete that first, or give it another model for all its periods."
        )
    stop(study)
    for estimate in study.estimates.defer("result"):
        delete_estimate(estimate)
    record(study.project_id, Verb.DELETED, f"a quantifier for “{study}”")
    study.delete()
    if not Study.objects.filter(project=study.project_id, embeddings=True).exists():
        Vector.objects.filter(project=study.project_id).delete()


def require_usable(study: Study, method: str = "") -> None:
    if not study.result:
        raise Conflict("This study has not been trained, so it cannot estimate yet.")
    if method and method not in (names := method_names(study.result)):
        is_later = method in METHODS and method != "ordinal-tree"
        why = (
            f"It was trained before Accordant had “{method}”, so train a new one for that."
            if is_later
            else ""
        )
        raise Refusal(f"This study's methods are: {', '.join(names)}. {why}".strip())
    if study.embeddings:
        require_embeddings()
    if study.syntax:
        require_syntax()


def _check(study: Study, options: EstimateOptions) -> None:
    require_usable(study, options.method)
    options.grouping()
    try:
        options.reading_choices().check(FORMATS)
    except BadInput as bad:
        raise Refusal(str(bad)) from None


def _queue(
    estimate: Estimate, options: EstimateOptions, *, preview: bool, answers: Sequence[Taken] = ()
) -> None:
    estimate.options, estimate.summary, estimate.answers = asdict(options), None, list(answers)
    if preview:
        estimate.job = enqueue(
            "estimate", lane_for_upload(estimate.upload), estimate_id=estimate.pk, preview=True
        )
    else:
        estimate.job = enqueue("estimate", estimate_id=estimate.pk)
    estimate.save(update_fields=["options", "summary", "answers", "job"])
