"""The other columns of a table, as people and exports get them.

A column that is headed like a person's identifiers is withheld, unless a manager has chosen it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import Count

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Metadatum, Project
from annotator.errors import UserError
from annotator.formats.identifiers import is_identifier
from annotator.team.models import User

_MOST_VALUES = 50


def is_withheld(project: Project, key: str) -> bool:
    return is_identifier(key) and key not in project.chosen_columns


def metadata_of(project: Project, document_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """By document, in the order of the columns. One without metadata gives an empty dictionary."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    cells = Metadatum.objects.filter(document_id__in=document_ids).order_by("id")
    for document_id, key, value in cells.values_list("document_id", "key", "value"):
        if not is_withheld(project, key):
            found[document_id][key] = value
    return found


def metadata_choices(project: Project) -> dict[str, list[str]]:
    """Each key's commonest values."""
    cells = Metadatum.objects.filter(document__project=project)
    return {
        key: sorted(
            value
            for value, _ in cells.filter(key=key)
            .values_list("value")
            .annotate(uses=Count("id"))
            .order_by("-uses", "value")[:_MOST_VALUES]
        )
        for key in sorted(cells.values_list("key", flat=True).distinct())
        if not is_withheld(project, key)
    }


def identifier_columns(project: Project) -> list[dict[str, Any]]:
    """Those that are stored or chosen, each with the number of documents that have it."""
    cells = Metadatum.objects.filter(document__project=project)
    counts = dict.fromkeys(project.chosen_columns, 0)
    counts.update(cells.values_list("key").annotate(Count("id")))
    return [
        {"key": key, "documents": documents, "chosen": key in project.chosen_columns}
        for key, documents in sorted(counts.items())
        if is_identifier(key)
    ]


@transaction.atomic
def set_chosen(*, project: Project, keys: Iterable[str], chosen: bool, user: User | None) -> None:
    """Show these columns to the project's members and put them in exports, or withhold them."""
    keys = set(keys)
    if ordinary := sorted(key for key in keys if not is_identifier(key)):
        raise UserError(f"“{ordinary[0]}” is not headed like an identifier, so it is always shown.")
    project.lock()
    project.refresh_from_db(fields=["chosen_columns"])
    before = set(project.chosen_columns)
    project.chosen_columns = sorted(before | keys if chosen else before - keys)
    project.save(update_fields=["chosen_columns"])
    for key in sorted(before ^ set(project.chosen_columns)):
        said = f"{'Chose to show' if chosen else 'Withheld'} the column “{key}”"
        record(Action.CONFIGURED, user, project, said)
