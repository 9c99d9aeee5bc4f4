"""Renaming a document, and knowing it again when its file is loaded once more."""

from unicodedata import normalize

from django.db import transaction
from django.utils.crypto import salted_hmac

from annotator.accounts.models import User
from annotator.annotations.locks import lock_document
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import LoadedName, Project
from annotator.database.snapshot import empty_log
from annotator.errors import ConflictError, UserError
from annotator.formats.names import safe_name
from annotator.formats.records import Incoming, ReadItem
from annotator.transfer.deleting import forget_names


def rename_document(*, project: Project, document_id: int, name: str, user: User) -> None:
    """The old name is forgotten, since it may have been a patient's."""
    if (safe := safe_name(name, "The name")) != normalize("NFC", name):
        raise UserError(f"No file could be exported under that name. Try “{safe}”.")
    with transaction.atomic():
        project.lock()
        document = lock_document(project, document_id)
        if document.name == safe:
            return
        if project.documents.filter(name=safe).exists():
            raise ConflictError(f"Another document is named “{safe}”.")
        forget_names(project, [document], "Document")
        digest = _digest(document.name, document.text)
        LoadedName.objects.get_or_create(document=document, defaults={"digest": digest})
        document.name = safe
        document.save(update_fields=["name"])
        record(Action.CONFIGURED, user, document, "Renamed")
    empty_log(wait_ms=2000)


class Renamed:
    def __init__(self, project: Project) -> None:
        rows = LoadedName.objects.filter(document__project=project)
        self._names = dict(rows.values_list("digest", "document__name"))

    def apply(self, item: ReadItem) -> None:
        """Give it the name that its document has today."""
        if not (self._names and isinstance(item, Incoming)):
            return
        if name := self._names.get(_digest(item.name, item.text)):
            item.name = name
            item.name_column = item.name_column or item.text_column  # so that it isn't numbered


def _digest(name: str, text: str) -> str:
    return salted_hmac("loaded name", f"{name}\0{text}", algorithm="sha256").hexdigest()
