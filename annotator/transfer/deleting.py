"""Deleting a document or a project, with every trace of its text and name in the database."""

import re
import shutil

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotator.accounts.models import User
from annotator.annotations.locks import lock_document
from annotator.annotations.models import BulkItem
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, ReportRow
from annotator.database.snapshot import empty_log
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.uploads import discard_upload
from annotator.learning.models import models_folder
from annotator.learning.suggestions import phrase_memory
from ml.mentions import phrase_of

_AT_ONCE = 200
# What a load's job holds that names files.
_NAMING_PARAMETERS = ("paths", "ids", "columns", "encodings")
_NAMING_RESULTS = ("questions", "tables", "encoding_questions")


def delete_document(*, project: Project, document_id: int, user: User) -> None:
    with transaction.atomic():
        project.lock()
        document = lock_document(project, document_id)
        record(Action.DELETED, user, document)
        _forget_phrases(document)
        forget_name(document, "Deleted document")
        document.delete()
    _scrub(project)


def delete_project(*, project: Project, name: str, user: User) -> None:
    """In short transactions, so that others can work. If it is cut off, it can be asked again."""
    if name.strip() != project.name:
        raise UserError(f"To delete this project, give its name: {project.name}")
    record(Action.DELETED, user, project, "The whole project")
    Project.objects.filter(pk=project.pk).update(is_being_deleted=True)
    project.jobs.filter(state__in=ACTIVE).update(state=State.CANCELLED, claim=None)
    for upload in project.uploads.all():
        discard_upload(upload=upload)
    while ids := list(project.documents.values_list("id", flat=True)[:_AT_ONCE]):
        with transaction.atomic():
            project.lock()
            Document.objects.filter(pk__in=ids).only("id").delete()
    with transaction.atomic():
        project.lock()
        folders = [version.folder for version in project.model_versions.defer("snapshot")]
        Project.objects.filter(pk=project.pk).delete()
    for folder in (*folders, *models_folder().glob(f".*-{project.pk}")):
        shutil.rmtree(folder, ignore_errors=True)
    for checkpoint in models_folder().glob(f".checkpoint-{project.pk}.*"):
        checkpoint.unlink(missing_ok=True)
    _scrub(project)


def forget_name(document: Document, called: str) -> None:
    """Load reports keep its number. Its file's name, and what they said of it, may identify."""
    its_file = rf"(^|/){re.escape(document.name)}\.[A-Za-z.]+(,|$)"
    its = Q(document=document.name) | Q(document="", source__regex=its_file)
    rows = ReportRow.objects.filter(its, job__project=document.project)
    for job in Job.objects.filter(pk__in=rows.values("job")).exclude(state__in=ACTIVE):
        job.parameters = {x: y for x, y in job.parameters.items() if x not in _NAMING_PARAMETERS}
        job.result = job.result and job.result | {key: [] for key in _NAMING_RESULTS}
        job.save(update_fields=["parameters", "result"])
    rows.update(source=f"{called} {document.pk}", document="", message="")


def _forget_phrases(document: Document) -> None:
    """Those that may be its own, in records that belong to the whole project."""
    project, text = document.project, document.text.casefold()
    elsewhere = BulkItem.objects.filter(change=OuterRef("pk")).exclude(document=document)
    labellings = project.bulk_changes.exclude(phrase="").exclude(Exists(elsewhere))
    phrases = labellings.values_list("pk", "phrase")
    own = [pk for pk, x in phrases if all(word in text for word in phrase_of(x).split())]
    project.bulk_changes.filter(pk__in=own).delete()


def _scrub(project: Project) -> None:
    """SQLite has overwritten the rows, but its log still has their old pages."""
    phrase_memory.forget(project)
    empty_log(wait_ms=2000)
