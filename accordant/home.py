"""The folder that holds the embedded database, the secret key and safety copies, for their owner alone."""

import errno
import functools
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock

from common.errors import Refusal

DATABASE = "accordant.sqlite3"
SECRET_KEY = "secret-key"
MIGRATION_LOCK = "migration.lock"
USE_LOCK = "in-use.lock"
COPY_PARTIAL = "safety-copy.partial"

# The folder may hold a user's own files too, so ours are known by name.
_OWN_NAMES = (
    f"{DATABASE}*",
    f"{SECRET_KEY}*",
    MIGRATION_LOCK,
    "import.lock",
    COPY_PARTIAL,
    f"{USE_LOCK}*",
    "before-[0-9]*.sqlite3*",
    "before-[0-9]*.backup.zip",
    "before-restore-[0-9]*",
)
_NO_WAY_IN = {errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST, errno.ENOENT}


def is_own_name(name: str) -> bool:
    """In any case of letters, which some file systems do not tell apart."""
    return any(fnmatchcase(name.lower(), pattern) for pattern in _OWN_NAMES)


def own_files(home: Path) -> list[Path]:
    return [path for path in home.glob("*") if is_own_name(path.name)]


def create_home(home: Path) -> None:
    with writing_in(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def writing_in(home: Path) -> Iterator[None]:
    """Says what to do if the block fails because the folder is not this user's to write in."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_WAY_IN:
            raise unwritable(home) from error
        raise


def unwritable(home: Path) -> Refusal:
    return Refusal(
        f"Accordant cannot write in its folder {home}. Run it as that folder's owner, "
        "or set ACCORDANT_HOME to a folder that you can write to."
    )


def create_private(path: Path) -> None:
    """Never opens a file that is there: closing it would end every lock that this process has on it."""
    with suppress(FileExistsError):
        os.close(os.open(path.resolve(), os.O_CREAT | os.O_EXCL, 0o600))


def make_private(home: Path) -> None:
    for path in own_files(home):
        # A journal comes and goes, and only a file's owner may change its permissions.
        with suppress(FileNotFoundError, PermissionError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


@functools.cache
def stored_secret_key(home: Path) -> str:
    create_home(home)
    path = home / SECRET_KEY
    with writing_in(home), FileLock(home / f"{SECRET_KEY}.lock", mode=0o600):
        create_private(path)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()
