"""FHIR servers' client secrets. Each is a file, so that no backup or database dump holds one."""

import uuid
from pathlib import Path

from django.conf import settings


def secret_path(name: str) -> Path:
    return Path(settings.SUTURE_HOME, "client-secrets", name)


def store_secret(secret: str) -> str:
    """Return the name of its file."""
    path = secret_path(uuid.uuid4().hex)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(secret, encoding="utf-8")
    return path.name


def read_secret(name: str) -> str:
    """Empty if it is not here, as after a restore on another machine."""
    try:
        return secret_path(name).read_text(encoding="utf-8")
    except OSError:
        return ""
