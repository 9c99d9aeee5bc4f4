"""Deleting documents or a project, with every trace of its text and name in the database."""

import re
import shutil
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotator.accounts.models import User
from annotator.annotations.authors import author
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import AnnotationSet, BulkItem
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, ReportRow, Status
from annotator.database.snapshot import empty_log
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.uploads import discard_upload
from annotator.learning.models import models_folder
from annotator.learning.suggestions import phrase_memory
from annotator.search import text_index
from ml.mentions import phrase_of

_AT_ONCE = 200
# What a load's job holds that names files.
_NAMING_PARAMETERS = ("paths", "ids", "columns", "encodings")
_NAMING_RESULTS = ("questions", "tables", "encoding_questions")


def losses_with(
    documents: QuerySet[Document], besides: QuerySet[AnnotationSet] | None = None
) -> dict[str, Any]:
    """What would go with these documents, and with some further work."""
    sets = AnnotationSet.objects.filter(document__in=documents.order_by().values("id"))
    if besides is not None:
        sets |= AnnotationSet.objects.filter(pk__in=besides)
    people = sets.exclude(annotator=None, reader="").annotate(name=author()).values_list("name")
    work = people.annotate(Count("document", distinct=True)).order_by("name")
    return {
        "documents": documents.count(),
        "accepted": documents.filter(status=Status.ACCEPTED).count(),
        "work": [{"username": name, "documents": n} for name, n in work],
    }


def delete_documents(*, project: Project, ids: Sequence[int], user: User | None) -> int:
    """In short transactions, so that others can work. Return how many were still there."""
    deleted = 0
    try:
        for start in range(0, len(ids), _AT_ONCE):
            with transaction.atomic():
                lock_all_work(project)
                some = project.documents.filter(pk__in=ids[start : start + _AT_ONCE])
                documents = list(some.only("name", "text", "project").order_by("id"))
                if documents:
                    for document in documents:
                        record(Action.DELETED, user, document)
                    _forget_phrases(project, documents)
                    forget_names(project, documents, "Deleted document")
                    text_index.unindex([x.pk for x in documents])
                    some.only("id").delete()
                deleted += len(documents)
    finally:
        if deleted:
            _scrub(project)
    return deleted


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
            text_index.unindex(ids)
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


def forget_names(project: Project, documents: Sequence[Document], called: str) -> None:
    """Load reports keep their numbers. A file's name, and what they said of it, may identify."""
    ids = {x.name: x.pk for x in documents}
    its_file = re.compile(rf"(?:^|/)({'|'.join(map(re.escape, ids))})\.[A-Za-z.]+(?:,|$)")
    rows = []
    for row in ReportRow.objects.filter(job__project=project, document__in=[*ids, ""]):
        if name := row.document or ((found := its_file.search(row.source)) and found[1]):
            row.source, row.document, row.message = f"{called} {ids[name]}", "", ""
            rows.append(row)
    for job in Job.objects.filter(pk__in={x.job_id for x in rows}).exclude(state__in=ACTIVE):
        job.parameters = {x: y for x, y in job.parameters.items() if x not in _NAMING_PARAMETERS}
        job.result = job.result and job.result | {key: [] for key in _NAMING_RESULTS}
        job.save(update_fields=["parameters", "result"])
    ReportRow.objects.bulk_update(rows, ["source", "document", "message"], batch_size=200)


def _forget_phrases(project: Project, documents: Sequence[Document]) -> None:
    """Those that may be their own, in records that belong to the whole project."""
    texts = [x.text.casefold() for x in documents]
    elsewhere = BulkItem.objects.filter(change=OuterRef("pk")).exclude(document__in=documents)
    labellings = project.bulk_changes.exclude(phrase="").exclude(Exists(elsewhere))
    own = [
        pk
        for pk, phrase in labellings.values_list("pk", "phrase")
        if any(all(word in text for word in phrase_of(phrase).split()) for text in texts)
    ]
    project.bulk_changes.filter(pk__in=own).delete()


def _scrub(project: Project) -> None:
    """SQLite has overwritten the rows, but its log still has their old pages."""
    phrase_memory.forget(project)
    text_index.purge()
    empty_log(wait_ms=2000)
