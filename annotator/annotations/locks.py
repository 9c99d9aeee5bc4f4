"""The locks that changes to annotations take. SQLite needs none: it has one writer at a time.

They are taken in this order: the project, its labels, a document.
"""

from django.db import connection
from django.http import Http404

from annotator.corpus.models import Document, Project
from annotator.database.rows import select_rows

_LABELS = 0x5375  # Suture's class of PostgreSQL's advisory locks


def lock_document(project: Project, document_id: int) -> Document:
    """Until the transaction ends, nobody else changes work on it, and no label is merged away."""
    _lock_labels(project, "pg_advisory_xact_lock_shared")
    for document in select_rows(Document, "id", document_id, lock=True):
        if document.project_id == project.pk:
            document.project = project
            return document
    raise Http404("The project has no such document.")


def lock_all_work(project: Project) -> None:
    """Wait for the edits that are under way, and hold up others until the transaction ends."""
    project.lock()
    _lock_labels(project, "pg_advisory_xact_lock")


def _lock_labels(project: Project, function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}({_LABELS}, {project.pk:d})")
