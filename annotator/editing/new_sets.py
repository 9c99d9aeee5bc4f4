"""Saving a new annotation set as a copy of another, and giving a set's history its beginning."""

import uuid
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.content import NOTHING, content_of, operations_between
from annotator.annotations.detail_rows import details_in, store_details
from annotator.annotations.models import AnnotationSet, EditLog, SetKind
from annotator.corpus.models import DocumentState, Status


def save_copy(work: AnnotationSet, source: AnnotationSet | None) -> None:
    """Save a person's new set with the annotations and the history of `source`, if it has one."""
    work.is_reference = False  # until the document's state is updated
    work.changed_at = timezone.now()
    work.save()
    if source:
        _copy_annotations(source, work)
        if not copy_rows(source.edits.all(), work):
            log_beginning(work)


def copy_for_review(
    source: AnnotationSet, sets: Sequence[AnnotationSet], reviewer: User
) -> AnnotationSet:
    """Make the reviewers' set, so that everyone's reading stays as they left it."""
    same = ["document", "status", "skip_reason", "guideline_version", "revision", "next_number"]
    same.append("looked_for")
    work = AnnotationSet.objects.create(
        kind=SetKind.REVIEW,
        annotator=reviewer,
        is_reference=False,  # until the document's state is updated
        copied_from=source.pk,
        is_aided=source.is_aided,
        changed_at=source.changed_at,
        **{name: getattr(source, name) for name in same},
    )
    _copy_annotations(source, work)
    log_beginning(work)
    # Correcting one side of a dispute is not looking at the others.
    if source.document.state != DocumentState.DISPUTED:
        is_settled = source.document.state != DocumentState.AWAITING_SECOND
        mark_reviewed(sets if is_settled else [source])
    return work


def mark_reviewed(sets: Sequence[AnnotationSet]) -> None:
    """Note that the reviewers have taken in the finished readings among these, as they are now."""
    for work in sets:
        if work.kind != SetKind.REVIEW and work.status != Status.OPEN:
            work.reviewed_revision = work.revision
            work.save(update_fields=["reviewed_revision"])


def log_beginning(work: AnnotationSet) -> None:
    """Log what a set holds before its first edit, unless that is done or it began empty."""
    if work.edits.exists():
        return
    label_ids = work.document.project.label_ids()
    fields = ("fragments", "verdict", "in_bulk", "was_suggested")
    decisions = [
        {"kind": "decide", "label": label, **dict(zip(fields, values, strict=True))}
        for label, *values in work.decisions.order_by("id").values_list("label__name", *fields)
    ]
    operations = [
        x | {"label_id": label_ids[x["label"]]} if "label" in x else x
        for x in (*operations_between(NOTHING, content_of(work)), *decisions)
    ]
    if operations or work.revision:
        EditLog.objects.create(
            annotation_set=work, edit_id=uuid.uuid4(), revision=work.revision, operations=operations
        )


def copy_rows(rows: "QuerySet[Any]", work: AnnotationSet) -> list[Any]:
    copies = list(rows.order_by("id"))
    for row in copies:
        row.pk, row.annotation_set = None, work
    made: list[Any] = rows.model.objects.bulk_create(copies)
    return made


def _copy_annotations(source: AnnotationSet, work: AnnotationSet) -> None:
    mentions = copy_rows(source.mentions.all(), work)
    if source.kind != SetKind.LOADED:
        copy_rows(source.decisions.all(), work)
    if source.rejected_details:
        work.rejected_details = source.rejected_details
        work.save(update_fields=["rejected_details"])
    if details := details_in(source):
        store_details(work, {}, details, {mention.brat_id for mention in mentions})
        work.save(update_fields=["detail_count", "detached_details"])
