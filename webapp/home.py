"""The folder that holds all of Suture's data, and the secret key in it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from annotator.errors import UserError


def prepare_home() -> Path:
    home = Path(os.environ.get("SUTURE_HOME") or user_data_path("suture")).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"The data folder {home} can't be made ({error.strerror}). Set SUTURE_HOME to another."
        ) from error
    return home


def secret_key(home: Path) -> str:
    """Made on first start. Processes that start together get the same one."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
