"""Checking that the database is sound, and that the files which it names are there and whole."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import JSONField

from annotator.backup import migration_state
from annotator.database.faults import damage_in
from annotator.errors import UserError
from annotator.terminology.releases import Release
from ml.errors import ModelError
from ml.storage import check_model

Tables = Mapping[str, Any]  # models by label, as of any release
Row = tuple[Any, ...]

_AT_ONCE = 500
_ZEROS = "\0" * 4
_DAMAGED = "The database is damaged."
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


def batches_of(model: Any) -> Iterator[list[Row]]:
    """All of a table's rows, with its fields in their order."""
    columns = [field.attname for field in model._meta.concrete_fields]
    key = model._meta.pk.attname
    rest = rows = model._default_manager.order_by(key).values_list(*columns)
    while batch := list(rest[:_AT_ONCE]):
        yield batch
        rest = rows.filter(**{f"{key}__gt": batch[-1][columns.index(key)]})


def row_faults(model: Any, rows: Sequence[Row]) -> list[str]:
    """A sentence for each row that has lost its content.

    SQLite itself does not notice damage in the last page of a long row.
    """
    fields = model._meta.concrete_fields
    at = {field.attname: number for number, field in enumerate(fields)}
    # JSON's null is read as None too.
    needed = [at[x.attname] for x in fields if not x.null and not isinstance(x, JSONField)]

    def is_damaged(row: Row) -> bool:
        if any(row[x] is None for x in needed) or any(_ZEROS in x for x in row if type(x) is str):
            return True
        if model._meta.label_lower != "corpus.document":
            return False
        return bool(hashlib.sha256(row[at["text"]].encode()).hexdigest() != row[at["text_hash"]])

    name, key = model._meta.verbose_name, at[model._meta.pk.attname]
    return [f"The database's {name} {row[key]} is damaged." for row in rows if is_damaged(row)]


def sqlite_damage() -> str | None:
    """What is wrong with SQLite's file, in a sentence. None for a sound one, and for PostgreSQL."""
    if connection.vendor != "sqlite":
        return None
    try:
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                return _DAMAGED
        for model in migration_state.models_after(migration_state.applied_migrations()).values():
            for batch in batches_of(model):
                for fault in row_faults(model, batch):
                    return fault
    except DatabaseError as error:
        if not damage_in(error):
            raise
        return _DAMAGED
    return None
