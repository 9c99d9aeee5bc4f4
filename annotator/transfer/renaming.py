"""Renaming a document."""

from unicodedata import normalize

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.locks import lock_document
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.database.snapshot import empty_log
from annotator.errors import ConflictError, UserError
from annotator.formats.names import safe_name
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
        document.name = safe
        document.save(update_fields=["name"])
        record(Action.CONFIGURED, user, document, "Renamed")
    empty_log(wait_ms=2000)
