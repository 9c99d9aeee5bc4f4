"""The other columns of a table, as people and exports get them.

A column that may identify a person is withheld, unless a manager has chosen it. So is any other
that a manager withholds.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Q

from annotator.accounts.models import User
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Metadatum, Project
from annotator.formats.identifiers import holds_identifiers, is_identifier

_MOST_VALUES = 50


def is_withheld(project: Project, key: str, value: str = "") -> bool:
    if key in project.chosen_columns:
        return False
    return key in project.withheld_columns or is_identifier(key) or holds_identifiers(value)


def metadata_of(project: Project, document_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """By document, in the order of the columns. One without metadata gives an empty dictionary."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    cells = Metadatum.objects.filter(document_id__in=document_ids).order_by("id")
    for document_id, key, value in cells.values_list("document_id", "key", "value"):
        if not is_withheld(project, key, value):
            found[document_id][key] = value
    return found


def set_cell(document_id: int, key: str, value: str | None) -> None:
    """None removes it."""
    cell = Metadatum.objects.filter(document=document_id, key=key)
    if value is None:
        cell.delete()
    elif not cell.update(value=value):
        Metadatum.objects.create(document_id=document_id, key=key, value=value)


def shown_keys(project: Project) -> list[str]:
    """The columns that are not withheld, in the order in which they first came."""
    cells = Metadatum.objects.filter(document__project=project)
    keys = cells.values_list("key").annotate(first=Min("id")).order_by("first")
    return [key for key, _ in keys if not is_withheld(project, key)]


def column_texts(project: Project, key: str) -> dict[int, str]:
    """By document, what this column says, unless that is blank or withheld."""
    cells = Metadatum.objects.filter(document__project=project, key=key).order_by("id")
    return {
        document_id: value.strip()
        for document_id, value in (cells.values_list("document_id", "value") if key else ())
        if value.strip() and not is_withheld(project, key, value)
    }


def metadata_choices(project: Project) -> dict[str, list[str]]:
    """Each key's commonest values."""
    cells, choices = Metadatum.objects.filter(document__project=project), {}
    for key in sorted(cells.values_list("key", flat=True).distinct()):
        counted = cells.filter(key=key).values_list("value").annotate(uses=Count("id"))
        commonest = counted.order_by("-uses", "value")[:_MOST_VALUES]
        if shown := [value for value, _ in commonest if not is_withheld(project, key, value)]:
            choices[key] = sorted(shown)
    return choices


def columns_of(project: Project) -> list[dict[str, Any]]:
    """List the stored or chosen columns, with how many documents have each, and if it is shown."""
    cells = Metadatum.objects.filter(document__project=project)
    counts = dict.fromkeys(project.chosen_columns, 0)
    counts.update(cells.values_list("key").annotate(Count("id")))
    is_json = Q(value__startswith="{") | Q(value__startswith="[")
    nested = cells.filter(is_json).values_list("key", "value").iterator()
    withheld = {key for key, value in nested if is_withheld(project, key, value)}
    return [
        {"key": key, "documents": n, "chosen": not (key in withheld or is_withheld(project, key))}
        for key, n in sorted(counts.items())
    ]


@transaction.atomic
def set_chosen(*, project: Project, keys: Iterable[str], chosen: bool, user: User | None) -> None:
    """Show these columns to the project's members and put them in exports, or withhold them."""
    project.lock()
    project.refresh_from_db(fields=["chosen_columns", "withheld_columns"])
    shown, withheld = set(project.chosen_columns), set(project.withheld_columns)
    joined, left = (shown, withheld) if chosen else (withheld, shown)
    for key in sorted(set(keys) - joined):
        joined.add(key)
        left.discard(key)
        said = f"{'Chose to show' if chosen else 'Withheld'} the column “{key}”"
        record(Action.CONFIGURED, user, project, said)
    project.chosen_columns, project.withheld_columns = sorted(shown), sorted(withheld)
    project.save(update_fields=["chosen_columns", "withheld_columns"])
