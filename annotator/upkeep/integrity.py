"""Checking that the database is sound, and that the files which it names are there and whole."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection

from annotator.errors import UserError
from annotator.storage_faults import damage_in
from annotator.terminology.releases import Release
from ml.errors import ModelError
from ml.storage import check_model

Tables = Mapping[str, Any]  # models by label, as of any release

ADVICE = (
    "Restore a backup. Or else load a terminology again, and train or import a model again, "
    "which gives up the damaged versions."
)


def _named_files(tables: Tables) -> dict[str, str]:
    """What each model's folder and terminology's file is, by its path in the data folder."""
    named = {}
    if versions := tables.get("learning.modelversion"):
        kept = versions.objects.filter(is_pruned=False).order_by("id")
        for project, number, name in kept.values_list("project__name", "number", "folder_name"):
            named[f"models/{name}"] = f"Model version {number} of {project}"
    if terminologies := tables.get("terminology.terminology"):
        loaded = terminologies.objects.exclude(file_name="")
        for name, file_name in loaded.values_list("name", "file_name"):
            named[f"terminologies/{file_name}"] = f"The terminology {name}"
    return named


def file_faults(tables: Tables, home: Path | None = None) -> dict[str, str]:
    """By its path, a sentence for each model version or terminology that is missing or damaged."""
    faults = {}
    for name, what in _named_files(tables).items():
        path = Path(home or settings.SUTURE_HOME, name)
        try:
            if name.startswith("models/"):
                check_model(path)
            else:
                Release(path).check()
        except (ModelError, UserError) as error:
            faults[name] = f"{what}: {error}"
    return faults


def text_fault(document_id: int, text: str, text_hash: str) -> str | None:
    """SQLite itself does not notice damage in the last page of a long text."""
    if hashlib.sha256(text.encode()).hexdigest() == text_hash:
        return None
    return f"The text of document {document_id} is damaged."


def sqlite_damage() -> str | None:
    """What SQLite finds wrong with its file. None for a sound one, and for PostgreSQL."""
    if connection.vendor != "sqlite":
        return None
    try:
        with connection.cursor() as cursor:
            said: str = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
    except DatabaseError as error:
        if not damage_in(error):
            raise
        said = str(error)
    return None if said == "ok" else " ".join(said.replace("*** in database main ***", "").split())
