"""Which migrations a database or a backup has had, and the tables that it therefore has."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotator.database.faults import storage_fault
from annotator.errors import UserError

Migration = tuple[str, str]
_SIGNS_OF_USE = ("team.user", "corpus.project", "terminology.terminology")


def applied_migrations() -> list[Migration]:
    try:
        applied = sorted(MigrationRecorder(connection).applied_migrations())
    except DatabaseError as error:
        said = storage_fault(error) or f"The database can't be opened: {str(error).strip()}"
        raise UserError(said) from error
    refuse_newer(applied, "The database")
    return applied


def is_behind() -> bool:
    return bool(_known() - set(applied_migrations()))


def has_data() -> bool:
    models = models_after(applied_migrations())
    return any(models[x]._default_manager.exists() for x in _SIGNS_OF_USE if x in models)


def models_after(migrations: Iterable[Migration]) -> dict[str, Any]:
    """The tables as they were then, by label."""
    nodes: Any = sorted(migrations)
    models = MigrationLoader(None).project_state(nodes).apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in models}


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    if unknown := sorted(set(migrations) - _known()):
        raise UserError(
            f"{what} is from a newer release of Suture (it has the migration "
            f"{'.'.join(unknown[0])}). Nothing has been changed. Upgrade Suture."
        )


@cache
def _known() -> frozenset[Migration]:
    return frozenset(MigrationLoader(None).graph.nodes)
