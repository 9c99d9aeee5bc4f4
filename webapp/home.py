"""The folder that holds all of Suture's data, and the secret key in it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from annotator.errors import UserError

# The folder may be one that holds other things too, and those are left as they are.
_OWN = (
    "suture.sqlite3*", "broker.sqlite3*", "secret-key*", "backup.lock", "broker.lock",
    "in-use.lock", "migrate.lock", "backups", "models", "terminologies", "uploads", ".backing-up",
    ".restoring", "indexes", "client-secrets",
)  # fmt: skip
_OTHERS = 0o077


def prepare_home() -> Path:
    """From here on, whatever this process or its children write is for this user alone."""
    os.umask(os.umask(_OTHERS) | _OTHERS)
    home = Path(os.environ.get("SUTURE_HOME") or user_data_path("suture")).expanduser().resolve()
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"The data folder {home} can't be made ({error.strerror}). Set SUTURE_HOME to another."
        ) from error
    for entry in open_to_others(home):
        below = [x for x in entry.rglob("*") if not x.is_symlink()]
        for path in (*below, entry):
            with suppress(OSError):  # as on a read-only disk; `suture doctor` says so
                path.chmod(path.stat().st_mode & ~_OTHERS)
    return home


def open_to_others(home: Path) -> list[Path]:
    """Suture's own files and folders that other users of the machine may read or write."""
    found = []
    for entry in (entry for pattern in _OWN for entry in home.glob(pattern)):
        with suppress(FileNotFoundError):  # SQLite's log comes and goes
            if entry.stat().st_mode & _OTHERS:
                found.append(entry)
    return found


def secret_key(home: Path) -> str:
    """Made on first start. Processes that start together get the same one."""
    path = home / "secret-key"
    if not _is_filled(path):
        with FileLock(home / "secret-key.lock"):
            if not _is_filled(path):
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


def _is_filled(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
