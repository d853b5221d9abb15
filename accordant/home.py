"""The folder that holds the embedded database and the secret key."""

import functools
import secrets
from pathlib import Path

from filelock import FileLock


def create_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)


@functools.cache
def stored_secret_key(home: Path) -> str:
    create_home(home)
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()
