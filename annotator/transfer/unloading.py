"""Past loads, and undoing one. What has been changed again since, and parts of the scheme that
other work uses, stay as they are."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.locks import lock_all_work, lock_document
from annotator.annotations.models import (
    AnnotationSet,
    BulkItem,
    BulkOutcome,
    Hold,
    Mention,
    SetKind,
)
from annotator.annotations.reference_set import update_state
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, LoadTrace, Metadatum, Project, ReportRow
from annotator.database.rows import listed
from annotator.errors import ConflictError
from annotator.jobs.models import ACTIVE, Job
from annotator.learning.models import LoadedSuggestions
from annotator.projects.metadata import set_cell
from annotator.projects.naming import names_of, words_for
from annotator.scheme.attributes import attribute_usage
from annotator.scheme.fields import delete_field, field_usage
from annotator.scheme.label_deleting import delete_label
from annotator.scheme.relations import delete_relation, relation_usage
from annotator.transfer.deleting import delete_documents, losses_with
from annotator.transfer.loading.trace import PARTS

_AT_ONCE = 1000  # documents


def loads_of(project: Project) -> QuerySet[Job]:
    """The newest first, without previews."""
    jobs = project.jobs.filter(kind="load")
    first = ReportRow.objects.filter(job=OuterRef("pk")).exclude(document="").order_by("id")
    return (
        jobs.exclude(pk__in=jobs.filter(parameters__preview=True))
        .select_related("created_by")
        .annotate(
            can_undo=Exists(LoadTrace.objects.filter(job=OuterRef("pk"))),
            first_file=Subquery(first.values("source")[:1]),
        )
        .order_by("-id")
    )


def is_undone(job: Job) -> bool:
    return bool(job.parameters.get("is_undone"))


class Unloading:
    def __init__(self, project: Project, job: Job) -> None:
        if job.state in ACTIVE:
            raise ConflictError("That load is still under way. Cancel it, or let it end.")
        if is_undone(job):
            raise ConflictError("That load has been undone already.")
        if not job.traces.exists():
            raise ConflictError(
                "That load changed nothing, or is older than undoing. Its documents can be "
                "ticked and deleted in the list."
            )
        self._project, self._job = project, job
        own = job.traces.filter(document=None).order_by("-id")
        self._steps: list[Mapping[str, Any]] = list(own.values_list("changes", flat=True))
        self._new = project.documents.filter(pk__in=listed(self._ids("documents"), "bigint"))
        self._earlier = job.traces.filter(document__project=project).exclude(document__in=self._new)

    def _ids(self, kind: str) -> list[int]:
        return [pk for step in self._steps for pk in step.get(kind, ())]

    def _parts(self, kind: str) -> Iterator[Any]:
        yield from PARTS[kind].objects.filter(project=self._project, pk__in=self._ids(kind))

    def losses(self) -> dict[str, Any]:
        """What `undo` would take away."""
        changes = list(self._earlier.values_list("document", "changes"))
        sets = [int(pk) for _, x in changes for pk, y in x.get("work", {}).items() if not y[0]]
        added = _untouched().filter(pk__in=listed(sets, "bigint"))
        leaving = AnnotationSet.objects.filter(Q(document__in=self._new) | Q(pk__in=added))
        staying = Mention.objects.filter(label__in=self._ids("labels"))
        staying = staying.exclude(annotation_set__in=leaving)
        later = LoadTrace.objects.filter(document__in=self._new, job__gt=self._job.pk)
        used = set(staying.values_list("label", flat=True).distinct())
        suggested = self._suggested_labels({pk for pk, x in changes if "suggestions" in x})
        labels = {
            x.name: x.pk in used or not suggested.isdisjoint(names_of(x))
            for x in self._parts("labels")
        }
        return losses_with(self._new, besides=added) | {
            "later_loads": sorted(later.values_list("job", flat=True).distinct()),
            "restored": len({pk for pk, _ in changes}),
            "labels": [name for name, stays in labels.items() if not stays],
            "labels_kept": [name for name, stays in labels.items() if stays],
        }

    def _suggested_labels(self, without: set[int]) -> set[str]:
        rows = LoadedSuggestions.objects.filter(document__project=self._project)
        rows = rows.exclude(document__in=self._new) if self._ids("labels") else rows.none()
        found = rows.values_list("pk", "mentions").iterator()
        return {label for pk, mentions in found if pk not in without for label, *_ in mentions}

    def undo(self, user: User | None) -> bool:
        """Take back a part of it, and return whether that was the last."""
        if ids := list(self._new.values_list("id", flat=True)[:_AT_ONCE]):
            delete_documents(project=self._project, ids=ids, user=user)
        if len(ids) == _AT_ONCE:
            return False
        for trace in (traces := list(self._earlier.order_by("-id")[:_AT_ONCE])):
            with transaction.atomic():
                self._project.lock()
                assert trace.document_id
                _restore(lock_document(self._project, trace.document_id), trace)
                trace.delete()
        if len(traces) == _AT_ONCE and self._job.traces.exists():
            return False
        self._finish(user)
        return True

    @transaction.atomic
    def _finish(self, user: User | None) -> None:
        project = self._project
        lock_all_work(project)
        for relation in self._parts("relations"):
            if not relation_usage(relation).annotations:
                delete_relation(type_=relation, user=user)
        for field in self._parts("fields"):
            if not field_usage(field).annotations:
                delete_field(type_=field, user=user)
        for attribute in self._parts("attributes"):
            if not attribute_usage(attribute).annotations:
                attribute.delete()  # and not as in Settings, so that the usual ones come back
        for label in project.labels.filter(name__in=self.losses()["labels"]):
            delete_label(label=label, user=user)
        for step in self._steps:
            _restore_scheme(project, step)
        self._job.traces.all().delete()
        self._job.refresh_from_db()
        self._job.parameters |= {"is_undone": True}
        self._job.save(update_fields=["parameters"])
        record(Action.DELETED, user, project, f"Undid load {self._job.pk}")


def _untouched() -> QuerySet[AnnotationSet]:
    """A loaded set becomes a person's own once they edit it. A bulk change is their work too."""
    changed = BulkItem.objects.filter(
        document=OuterRef("document"), set_id=OuterRef("pk"), outcome=BulkOutcome.CHANGED
    )
    return AnnotationSet.objects.filter(~Exists(changed), kind=SetKind.LOADED)


def _pass_on(trace: LoadTrace, key: str) -> None:
    """A later load has changed this cell again. Undoing that one then goes back past both."""
    before, after = trace.changes["cells"][key]
    for later in LoadTrace.objects.filter(document=trace.document_id, pk__gt=trace.pk):
        if (own := later.changes.get("cells", {}).get(key)) and own[0] == after:
            own[0] = before
            later.save(update_fields=["changes"])


def _restore(document: Document, trace: LoadTrace) -> None:
    changes = trace.changes
    for key, (before, after) in changes.get("cells", {}).items():
        cell = Metadatum.objects.filter(document=document, key=key)
        if cell.values_list("value", flat=True).first() == after:
            set_cell(document.pk, key, before)
        else:
            _pass_on(trace, key)
    for before, after in changes.get("suggestions", {}).values():
        row = LoadedSuggestions.objects.filter(pk=document.pk)
        if list(row.values_list("mentions", "details").first() or ()) != after:
            continue
        if before is None:
            row.delete()
        else:
            row.update(mentions=before[0], details=before[1], changed_at=timezone.now())
    for pk, (before, after) in changes.get("work", {}).items():
        work = _untouched().filter(pk=pk, document=document)
        if before is None:
            work.delete()
        elif after:
            same = work.filter(revision=after[1])
            same.update(status=before[0], revision=F("revision") + 1, changed_at=timezone.now())
    if "doubled" in changes and not document.leases.filter(hold=Hold.ASSIGNED).exists():
        document.is_doubled = changes["doubled"][""][0]
        document.save(update_fields=["is_doubled"])
    if "work" in changes:
        if not document.annotation_sets.exists():
            Document.objects.filter(pk=document.pk).update(ann="", ann_as_loaded="")
        update_state(document)


def _restore_scheme(project: Project, step: Mapping[str, Any]) -> None:
    for pk, (before, after) in step.get("former_names", {}).items():
        taken = words_for(project.labels.exclude(pk=pk))
        for label in project.labels.filter(pk=pk):
            kept = [x for x in label.former_names if x in before or x not in after]
            label.former_names = [*dict.fromkeys(kept + [x for x in before if x not in taken])]
            label.save(update_fields=["former_names"])
    for pk, (before, after) in step.get("columns", {}).items():
        project.field_types.filter(pk=pk, column=after).update(column=before)
    project.refresh_from_db()
    if (files := step.get("conf_files")) and project.conf_files == files[1]:
        project.conf_files = files[0]
    before, after = step.get("chosen_columns", ((), ()))
    project.chosen_columns = [x for x in project.chosen_columns if x in before or x not in after]
    project.save(update_fields=["conf_files", "chosen_columns"])
