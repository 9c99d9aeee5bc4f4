"""The job that readies the suggestions on unread documents for counting. It works in turns."""

import hashlib
import json
import time
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotator.annotations.documents import in_batches, with_work
from annotator.annotations.models import AnnotationSet, phrase_in
from annotator.coding.models import Binding
from annotator.corpus.models import Document, DocumentState, Project
from annotator.database.rows import insert_rows
from annotator.jobs.models import State
from annotator.jobs.runner import Run
from annotator.learning.detail_scheme import detail_scheme
from annotator.learning.models import LoadedSuggestions
from annotator.learning.services import ask_for_all_suggestions, ask_for_suggestions
from annotator.learning.suggestions.due import due_in
from annotator.learning.suggestions.selectors import (
    current_version,
    outdated_documents,
    was_stopped,
)
from annotator.learning.suggestions.whole_work import suggested_work
from annotator.results.models import Forecast

KIND = "forecast"
_TURN_SECONDS = 5


def mark_of(project: Project) -> str:
    version = current_version(project)
    bindings = Binding.objects.filter(label__project=project).values_list(
        "label", "terminology__loaded_at", "branch", "finds_mentions", "helps_model"
    )
    labels = list(project.labels.values_list("name", "patterns"))
    parts = (version and version.pk, list(bindings), labels, detail_scheme(project).types)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def unread(documents: QuerySet[Document]) -> QuerySet[Document]:
    return documents.filter(status="open", state=DocumentState.UNREAD)


def usable(project: Project, documents: QuerySet[Document]) -> QuerySet[Forecast]:
    """Those of the unread ones among these documents that nothing has overtaken."""
    since = {"document": OuterRef("document"), "changed_at__gt": OuterRef("made_at")}
    return Forecast.objects.filter(
        ~Exists(AnnotationSet.objects.filter(**since)),
        ~Exists(LoadedSuggestions.objects.filter(**since)),
        document__in=unread(documents).order_by().values("id"),
        mark=mark_of(project),
    )


def made_at(forecasts: QuerySet[Forecast]) -> Any:
    return forecasts.aggregate(at=Max("made_at"))["at"]


def run(run: Run) -> dict[str, Any] | None:
    """With `anew`, those that were made before the job are made again too."""
    project, started = run.project, time.monotonic()
    done = usable(project, project.documents.all())
    if run.job.parameters.get("anew"):
        done = done.filter(made_at__gte=run.job.created_at)
    due, mark = unread(with_work(project)).exclude(pk__in=done.values("pk")), mark_of(project)
    left, total = due.count(), unread(project.documents.all()).count()
    version = current_version(project)
    outdated: Any = outdated_documents(version).values("id") if version else []
    lacking = due.filter(pk__in=outdated)
    lined_up = due_in(project).values("document")
    unasked = lacking.exclude(pk__in=lined_up)
    was_interrupted = _was_interrupted(run)
    if unasked.exists() and not was_interrupted:
        ask_for_all_suggestions(project=project, among=unasked)
    for ids in in_batches(due.exclude(pk__in=outdated), most=100, characters=200_000):
        run.progress(total - left, total, "Gathering the suggestions")
        batch: Any = with_work(project).filter(pk__in=ids)
        _store(run, dict(batch.values_list("id", "set_id")), mark)
        left -= len(ids)
        if time.monotonic() - started > _TURN_SECONDS:
            return None
    if was_interrupted:  # it waits only for what is still being read
        lacking = lacking.none() if was_stopped(project) else lacking.filter(pk__in=lined_up)
    if lacking.exists():
        run.progress(total - left, total, "Waiting for the model to read the documents")
        ask_for_suggestions(project=project)
        time.sleep(0.5)
        return None
    return {"documents": total - left}


def _was_interrupted(run: Run) -> bool:
    """Whether a pre-annotation has failed or was cancelled since this job was asked for."""
    stopped = run.project.jobs.filter(kind="preannotate", state__in=[State.FAILED, State.CANCELLED])
    return stopped.filter(finished_at__gte=run.job.created_at).exists()


def _store(run: Run, set_ids: dict[int, int | None], mark: str) -> None:
    found = suggested_work(run.project, set_ids, with_annotations=True)
    with transaction.atomic():
        run.confirm()
        run.project.lock()  # against a deletion
        texts = run.project.documents.filter(pk__in=list(found)).values_list("id", "text")
        Forecast.objects.filter(pk__in=list(found)).delete()
        insert_rows(
            Forecast,
            ("document_id", "mark", "mentions", "details"),
            (
                (
                    pk,
                    mark,
                    json.dumps(
                        [(*x[:3], phrase_in(text, x.fragments)) for x in found[pk].mentions]
                    ),
                    json.dumps(found[pk].details),
                )
                for pk, text in texts
            ),
        )
