"""The life of an uploaded import: previewed, perhaps with other choices, then carried out once."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from agreement.actions import request_report
from common.errors import Conflict
from common.filters import counted
from common.text import unused_name
from exchange.formats import Choices
from exchange.importing.files import Files, title_of
from exchange.importing.holding import in_steps, written_ahead
from exchange.importing.plan import DEFAULT_ROUND, Options
from exchange.importing.preparing import COMPARED, prepared
from exchange.importing.saving import refusing_if_overtaken, save
from exchange.models import Import, Upload, UploadChunk
from exchange.preview.answers import Taken
from exchange.uploads import KEPT_FOR, keep_upload, lane_for_upload, sources_of
from jobs.queue import cancel, enqueue
from jobs.run import Run
from projects.access import memberships
from projects.actions.projects import create_project, taken_names
from projects.models import NAME_LENGTH, Member, Project, Role, User


def project_for_upload(name: str, user: User) -> Project | str:
    """The user's empty project of that name, or else the name, for a project that the import will make."""
    led = memberships(user).filter(role=Role.LEAD, project__name=name).values("project")
    if empty := Project.objects.filter(pk__in=led, documents=None, rounds=None).first():
        return empty
    if name in taken_names(user):
        raise Conflict(f"There is already a project called “{name}”. Choose another name.")
    return name


def start_import(
    project: Project | str,
    user: User,
    files: Sequence[File],
    choices: Choices,
    options: Options,
    *,
    dry_run: bool = True,
    report: bool = False,
) -> Import:
    upload = keep_upload(user, files)
    names = [name for name, _ in upload.files]
    with transaction.atomic():
        Import.objects.filter(
            upload=None, imported_at=None, created_at__lt=timezone.now() - KEPT_FOR
        ).delete()
        return Import.objects.create(
            project=project if isinstance(project, Project) else None,
            project_name=project if isinstance(project, str) else "",
            user=user,
            upload=upload,
            title=_title(names),
            choices=asdict(choices),
            options=asdict(replace(options, title=title_of(names) or DEFAULT_ROUND)),
            dry_run=dry_run,
            report=report,
            job=enqueue("import", lane_for_upload(upload)),
        )


@transaction.atomic
def preview_again(import_: Import, choices: Choices, options: Options, answers: Sequence[Taken] = ()) -> None:
    locked = _locked(import_)
    if _is_past_preview(locked):
        raise Conflict("These files are already imported, or being imported.")
    cancel(locked.job)
    locked.choices, locked.options, locked.answers = asdict(choices), asdict(options), list(answers)
    locked.dry_run, locked.summary, locked.job = True, None, enqueue("import", lane_for_upload(locked.upload))
    locked.save()


@transaction.atomic
def confirm_import(import_: Import, *, seen_job_id: int, report: bool) -> None:
    """Import what the preview made by that job showed. Confirming twice is harmless."""
    locked = _locked(import_)
    if _is_past_preview(locked):
        return
    if locked.job_id != seen_job_id or not locked.summary:
        raise Conflict("The preview has changed since you saw it. Look at it again before importing.")
    if locked.summary.get("ambiguities"):
        raise Conflict("Answer the questions about these files first.")
    locked.dry_run, locked.report, locked.job = (
        False,
        report,
        enqueue("import", lane_for_upload(locked.upload)),
    )
    locked.save()


def carry_out(run: Run) -> None:
    """Preview or import. Nothing is done for a job that its import has since replaced."""
    rows = Import.objects.filter(job=run.job)
    if (import_ := rows.first()) is None:
        return
    options = Options(**import_.options)
    run.progress(0, "Reading the files")
    with sources_of(import_.upload) as sources:
        files = Files(sources, Choices(**import_.choices), round_per_file=options.round_per_file)
        reader = Member.objects.filter(project=import_.project_id, user=import_.user_id).first()
        with prepared(import_.project, files, options, run.progress, reader) as ready:
            if import_.dry_run:
                with run.finishing():
                    rows.update(summary=ready.summary.as_json())
                return
            rows.update(summary=ready.summary.as_json())
            ready.raise_if_unsound()
            run.progress(COMPARED, "Saving")
            run.beat()  # On SQLite, no further heartbeat can be written during the last transaction.
            with written_ahead(ready, run.progress) as held, refusing_if_overtaken(), run.finishing():
                project = import_.project or _new_project(import_)
                rounds = save(project, ready, held, run.progress, import_.user)
                rows.update(project=project, summary=ready.summary.as_json(), imported_at=timezone.now())
                rows.update(upload=None)
                for round_ in rounds if import_.report else []:
                    request_report(round_)
    # Deleting a large upload takes too long for the import's transaction. If this is cut short, it expires.
    chunks = UploadChunk.objects.filter(upload=import_.upload_id)
    in_steps(list(chunks.values_list("pk", flat=True)), lambda pk: chunks.filter(pk=pk).delete())
    Upload.objects.filter(pk__in=[import_.upload_id]).delete()


def _new_project(import_: Import) -> Project:
    """Another project may have taken the name since the upload."""
    name, taken = import_.project_name, taken_names(import_.user)
    return create_project(
        unused_name(name[: NAME_LENGTH - 5], taken) if name in taken else name, import_.user
    )


def _title(names: list[str]) -> str:
    folder = names[0].partition("/")[0]
    if all(name.startswith(f"{folder}/") for name in names):
        return f"{folder[-255:]} ({counted(len(names), 'file')})"
    return names[0][-255:] + (f" and {counted(len(names) - 1, 'other file')}" if names[1:] else "")


def _locked(import_: Import) -> Import:
    return Import.objects.select_for_update().get(pk=import_.pk)


def _is_past_preview(import_: Import) -> bool:
    return bool(import_.imported_at) or not (import_.dry_run or import_.job.is_finished)
