"""Keeps uploaded files for a job, without ever holding one whole in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.utils import timezone

from common.errors import Refusal
from common.text import is_storable
from exchange.formats import Source
from exchange.models import Upload, UploadChunk
from jobs.models import Lane
from projects.models import User

LARGEST_UPLOAD = 500 << 20
SMALL_UPLOAD = 2 << 20
CHUNK_SIZE = 2 << 20
KEPT_FOR = timedelta(days=2)
GONE = f"Uploaded files are kept for {KEPT_FOR.days} days, and these are gone. Upload them again."


def lane_for_upload(upload: Upload | None) -> Lane:
    return Lane.LONG if upload and sum(size for _, size in upload.files) > SMALL_UPLOAD else Lane.SHORT


def keep_upload(user: User, files: Sequence[File]) -> Upload:
    """Keep the files for a job. Call this outside a transaction, so that no long write holds others up."""
    if sum(file.size for file in files) > LARGEST_UPLOAD:
        raise Refusal(f"Upload at most {LARGEST_UPLOAD >> 20} MB at a time.")
    if not all(file.name and is_storable(file.name) for file in files):
        raise Refusal("A file's name has a character that is not text. Rename the file.")
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    upload = Upload.objects.create(user=user, files=[[file.name, file.size] for file in files])
    with TemporaryFile() as joined:
        for file in files:
            joined.writelines(file.chunks())
        joined.seek(0)
        while content := joined.read(CHUNK_SIZE):
            UploadChunk.objects.create(upload=upload, content=content)
    return upload


@contextmanager
def sources_of(upload: Upload | None) -> Iterator[list[Source]]:
    """The files, in a temporary folder. None stands for an upload that has been removed."""
    if upload is None:
        raise Refusal(GONE)
    # Windows removes no file that a reader has left open, and that must not hide what the reader found.
    with (
        TemporaryDirectory(prefix="accordant-", ignore_cleanup_errors=True) as folder,
        TemporaryFile() as joined,
    ):
        for pk in upload.chunks.order_by("pk").values_list("pk", flat=True):
            joined.writelines(upload.chunks.filter(pk=pk).values_list("content", flat=True))
        if joined.tell() != sum(size for _, size in upload.files):
            raise Refusal(GONE)
        joined.seek(0)
        # The copies are named by number, since a name is the user's and may point anywhere.
        yield [
            Source.of_path(_copied(joined, size, Path(folder, str(number))), name)
            for number, (name, size) in enumerate(upload.files)
        ]


def _copied(stream: IO[bytes], size: int, path: Path) -> Path:
    with path.open("wb") as file:
        for done in range(0, size, CHUNK_SIZE):
            file.write(stream.read(min(CHUNK_SIZE, size - done)))
    return path


def sources_in_request(files: Sequence[UploadedFile]) -> list[Source]:
    """Files to be read within the request. Django has put the large ones on disk, and the rest are small."""
    return [
        Source.of_path(Path(file.temporary_file_path()), file.name)
        if isinstance(file, TemporaryUploadedFile)
        else Source.of_bytes(str(file.name), file.read())
        for file in files
    ]
