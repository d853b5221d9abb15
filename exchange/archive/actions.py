"""The life of an uploaded archive: looked at, confirmed, then restored by a job."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from exchange.archive.models import Restoration
from exchange.archive.reading import Archive
from exchange.archive.restoring import check_seat, contents_of, name_for, restore
from exchange.models import Upload
from exchange.uploads import KEPT_FOR, keep_upload, lane_for_upload, sources_of
from jobs.queue import enqueue
from jobs.run import Run
from projects.models import Project, User


def receive_archive(user: User, file: File, *, name: str = "", seat: str = "") -> Restoration:
    """What can be refused at a glance is refused before the file is kept."""
    contents = contents_of(Archive(file.name or "The file", file))
    name_for(contents, name)
    check_seat(contents, seat)
    Restoration.objects.filter(project=None, created_at__lt=timezone.now() - KEPT_FOR).delete()
    file.seek(0)
    return Restoration.objects.create(user=user, upload=keep_upload(user, [file]), contents=contents)


@transaction.atomic
def start_restoring(restoration: Restoration, *, name: str = "", seat: str = "") -> Restoration:
    """Harmless to do twice. After a failure it tries again."""
    locked = Restoration.objects.select_for_update().get(pk=restoration.pk)
    if not locked.project_id and (locked.job is None or locked.job.is_finished):
        name_for(locked.contents, name)
        check_seat(locked.contents, seat)
        locked.job = enqueue(
            "restoration", lane_for_upload(locked.upload), restoration_id=locked.pk, name=name, seat=seat
        )
        locked.save()
    return locked


def carry_out(run: Run, restoration_id: int, name: str, seat: str) -> None:
    restoration = Restoration.objects.get(pk=restoration_id)

    @contextmanager
    def saving() -> Iterator[None]:
        run.beat()  # On SQLite, no other can be stored until the writing is over.
        with run.finishing():
            yield

    def record(project: Project) -> None:
        Restoration.objects.filter(pk=restoration_id).update(project=project)
        Upload.objects.filter(pk__in=[restoration.upload_id]).delete()

    with sources_of(restoration.upload) as [source], source.open() as stream:
        archive, lead = Archive(source.name, stream), restoration.user
        restore(archive, lead, name=name, seat=seat, progress=run.progress, saving=saving, then=record)
