"""Writing the audit log, and reading it."""

import logging
from collections.abc import Iterator
from datetime import date, timedelta

from django.db import Error, connection
from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from annotator.accounts.models import User
from annotator.audit.models import Action, Entry
from annotator.corpus.models import Document, Project
from annotator.database.faults import unless_unwritable
from annotator.formats.spreadsheets import csv_content

logger = logging.getLogger(__name__)
SITTING = timedelta(minutes=10)  # within which looking at the same thing again is no news
COLUMNS = ("at", "username", "action", "project", "document_id", "name", "detail")
_WHAT = ("username", "action", "project_id", "document_id", "detail")
_waiting: dict[tuple[object, ...], Entry] = {}


def record(
    action: Action, user: User | None, about: Project | Document | None = None, detail: str = ""
) -> None:
    """Reading goes on where the disk takes no entry. That one then waits for the next."""
    project = about.project if isinstance(about, Document) else about
    entry = Entry(
        username=user.username if user else "",
        action=action.value,
        project_id=project.pk if project else None,
        project=project.name if project else "",
        document_id=about.pk if isinstance(about, Document) else None,
        detail=detail,
    )
    what = {name: getattr(entry, name) for name in _WHAT}
    sitting = Entry.objects.filter(**what, at__range=(entry.at - SITTING, entry.at))
    if action == Action.VIEWED and sitting.exists():
        return
    with unless_unwritable():
        entry.save()
        _save_the_waiting()
    if entry.pk is None and _waiting.setdefault(tuple(what.values()), entry) is entry:
        # In case this process ends first.
        logger.warning("The audit log can't be written to, and lacks this entry: %s", what)


def _save_the_waiting() -> None:
    for key in [] if connection.in_atomic_block else list(_waiting):
        if entry := _waiting.pop(key, None):
            try:
                entry.save()
            except Error:
                _waiting[key] = entry
                raise


def entries_for(
    reader: User,
    *,
    project: Project | None = None,
    username: str = "",
    action: str = "",
    document: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Entry]:
    """The newest first. A document's name shows to its project's members, until it is deleted."""
    its = Document.objects.filter(pk=OuterRef("document_id"), project__memberships__user=reader)
    name = Coalesce(Subquery(its.values("name")), Value(""), output_field=TextField())
    wanted = {
        "project_id": project and project.pk,
        "username": username,
        "action": action,
        "name": document,
        "at__date__gte": since,
        "at__date__lte": until,
    }
    conditions = Q(**{lookup: value for lookup, value in wanted.items() if value})
    return Entry.objects.annotate(name=name).filter(conditions).order_by("-id")


def as_csv(entries: QuerySet[Entry]) -> Iterator[bytes]:
    def rows() -> Iterator[list[str | int]]:
        rest = entries
        while batch := list(rest.values_list("id", *COLUMNS)[:2000]):
            for _, at, *cells in batch:
                yield [at.isoformat(timespec="seconds"), *("" if x is None else x for x in cells)]
            rest = entries.filter(id__lt=batch[-1][0])

    return csv_content(["document" if name == "name" else name for name in COLUMNS], rows())
