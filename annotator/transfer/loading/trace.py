"""Noting what a load changes, by comparing the project before and after each of its transactions.

A trace without a document has any of these keys:

    documents, labels, attributes, relations, fields    the ids of the new ones
    former_names    by label, its former names before and after
    columns         by field, its column before and after
    conf_files      before and after
    chosen_columns  before and after

One with a document, which was there before, has any of these, each before and after:

    cells           by key
    work            by loaded set, its status and revision
    doubled         under "", whether it is annotated twice
    suggestions     under "", its loaded mentions and details
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import (
    AttributeType,
    Document,
    FieldType,
    Label,
    LoadTrace,
    Metadatum,
    Project,
    RelationType,
)
from annotator.database.rows import listed
from annotator.jobs.models import Job
from annotator.learning.models import LoadedSuggestions

PARTS: dict[str, Any] = {
    "labels": Label,
    "attributes": AttributeType,
    "relations": RelationType,
    "fields": FieldType,
}
_States = dict[int, dict[str, dict[Any, Any]]]  # by document and by the keys above


@contextmanager
def traced(job: Job, project: Project, names: Collection[str] = ()) -> Iterator[None]:
    """`names` are those of the documents that may be added or changed."""
    documents = project.documents.filter(name__in=listed(names))
    with transaction.atomic(savepoint=False):
        project.lock()
        old = set(documents.values_list("id", flat=True))
        scheme, states = _scheme(project), _states(old)
        yield
        now, after = _scheme(project), _states(old)
        changes: dict[str, Any] = {
            "documents": sorted(set(documents.values_list("id", flat=True)) - old),
            **{kind: sorted(now[kind].keys() - scheme[kind].keys()) for kind in PARTS},
            "former_names": _differences(scheme["labels"], now["labels"], only_old=True),
            "columns": _differences(scheme["fields"], now["fields"], only_old=True),
            **_differences(scheme["project"], now["project"]),
        }
        by_document = {
            pk: {x: _differences(states[pk][x], after[pk][x]) for x in {*states[pk], *after[pk]}}
            for pk in sorted(old)
        }
        LoadTrace.objects.bulk_create(
            LoadTrace(job=job, document_id=pk, changes=kept)
            for pk, own in [(None, changes), *by_document.items()]
            if (kept := {key: x for key, x in own.items() if x})
        )


def _scheme(project: Project) -> dict[str, dict[Any, Any]]:
    watched = {"labels": "former_names", "fields": "column"}
    parts = {
        kind: dict(model.objects.filter(project=project).values_list("id", watched.get(kind, "id")))
        for kind, model in PARTS.items()
    }
    own = Project.objects.filter(pk=project.pk).values("conf_files", "chosen_columns").get()
    return parts | {"project": dict(own)}


def _states(ids: Collection[int]) -> _States:
    states: _States = defaultdict(lambda: defaultdict(dict))
    if not ids:
        return states
    for pk, is_doubled in Document.objects.filter(pk__in=ids).values_list("id", "is_doubled"):
        states[pk]["doubled"][""] = is_doubled
    cells = Metadatum.objects.filter(document__in=ids)
    for pk, key, value in cells.values_list("document", "key", "value"):
        states[pk]["cells"][key] = value
    sets = AnnotationSet.objects.filter(document__in=ids, kind=SetKind.LOADED)
    for pk, set_id, status, revision in sets.values_list("document", "id", "status", "revision"):
        states[pk]["work"][set_id] = [status, revision]
    suggested = LoadedSuggestions.objects.filter(pk__in=ids)
    for pk, mentions, details in suggested.values_list("pk", "mentions", "details"):
        states[pk]["suggestions"][""] = [mentions, details]
    return states


def _differences(
    before: Mapping[Any, Any], after: Mapping[Any, Any], *, only_old: bool = False
) -> dict[Any, list[Any]]:
    keys = before if only_old else {**before, **after}
    return {x: [before.get(x), after.get(x)] for x in keys if before.get(x) != after.get(x)}
