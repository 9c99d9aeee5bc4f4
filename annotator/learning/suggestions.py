"""Reading suggestions, and which documents still wait for theirs."""

from collections.abc import Mapping

from django.db.models import QuerySet

import ml
from annotator.corpus.documents import not_accepted
from annotator.corpus.models import Document, Label, Project
from annotator.editing.models import Decision, Verdict
from annotator.jobs.kinds import KINDS
from annotator.jobs.models import Job, State
from annotator.jobs.presence import has_worker
from annotator.learning.models import ModelVersion, Suggestion
from ml.mentions import as_fragments


def current_version(project: Project) -> ModelVersion | None:
    return project.model_versions.filter(is_current=True).defer("snapshot").first()


def waiting_documents(version: ModelVersion) -> QuerySet[Document]:
    return not_accepted(version.project).exclude(preannotation__model_version=version)


def latest_job(project: Project, kind: str) -> Job | None:
    return project.jobs.filter(kind=kind).order_by("id").last()


def was_stopped(project: Project) -> bool:
    """The last pre-annotation failed or was cancelled, so it won't start again by itself."""
    job = latest_job(project, "preannotate")
    return job is not None and job.state in (State.FAILED, State.CANCELLED)


def state_of_suggestions(document: Document) -> str:
    version = current_version(document.project)
    if version is None:
        return "no_model"
    if not waiting_documents(version).filter(pk=document.pk).exists():
        return "ready"
    if not has_worker(KINDS["preannotate"].queue):
        return "waiting_for_worker"
    return "stopped" if was_stopped(document.project) else "coming"


def open_suggestions(set_ids: Mapping[int, int | None]) -> dict[int, list[ml.Suggestion]]:
    """By document id, those that the given annotation set has not decided."""
    decisions = Decision.objects.filter(annotation_set__in=[x for x in set_ids.values() if x])
    verdicts: dict[tuple[object, ...], str] = {
        (set_id, label, as_fragments(fragments)): verdict
        for set_id, label, fragments, verdict in decisions.values_list(
            "annotation_set", "label", "fragments", "verdict"
        )
    }
    # Read before the labels' names, so that a label that is new in them has one.
    suggestions = Suggestion.objects.filter(preannotation__in=list(set_ids)).order_by("id")
    columns = ("preannotation", "label", "fragments", "confidence", "alternatives")
    rows = list(suggestions.values_list(*columns))
    projects = Document.objects.filter(pk__in=list(set_ids)).values("project")
    names = dict(Label.objects.filter(project__in=projects).values_list("id", "name"))

    found: dict[int, list[ml.Suggestion]] = {document_id: [] for document_id in set_ids}
    seen = set()
    for document_id, label, listed, confidence, readings in rows:
        set_id = set_ids[document_id]
        # A merge of labels may have made two of them the same, or taken an alternative's label.
        key = label, as_fragments(listed)
        if (set_id, *key) in verdicts or (document_id, *key) in seen or label not in names:
            continue
        seen.add((document_id, *key))
        alternatives = tuple(
            tuple(ml.Mention(names[x], as_fragments(pairs)) for x, pairs in reading)
            for reading in readings
            if all(
                x in names and verdicts.get((set_id, x, as_fragments(y))) != Verdict.REJECTED
                for x, y in reading
            )
        )
        mention = ml.Mention(names[label], as_fragments(listed))
        found[document_id].append(ml.Suggestion(mention, confidence, alternatives))
    return found
