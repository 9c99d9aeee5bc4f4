"""What a set begins with, when somebody first edits it."""

import uuid
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.content import NOTHING, Content, content_of, operations_between
from annotator.annotations.models import AnnotationSet, DetailEdit, Mention, has_gap, phrase_in


def begin(work: AnnotationSet) -> None:
    """A new set is saved, with what the document's file brought. Its history gets its start."""
    if (work.pk and work.edits.exists()) or not (work.pk or work.document.ann):
        work.save()
        return
    content, label_ids = content_of(work), work.document.project.label_ids()
    if not work.pk:
        work.save()
        _fill(work, content, label_ids)
    # A reviewer's copy begins with decisions too.
    fields = ("fragments", "verdict", "in_bulk", "was_suggested")
    decisions = [
        {"kind": "decide", "label": label, **dict(zip(fields, values, strict=True))}
        for label, *values in work.decisions.order_by("id").values_list("label__name", *fields)
    ]
    operations = [
        x | {"label_id": label_ids[x["label"]]} if "label" in x else x
        for x in (*operations_between(NOTHING, content), *decisions)
    ]
    work.edits.create(edit_id=uuid.uuid4(), revision=work.revision, operations=operations)


def copy_for_review(source: AnnotationSet, reviewer: User) -> AnnotationSet:
    """The new reference, so that a person's own work stays as they left it."""
    source.document.annotation_sets.filter(is_reference=True).update(is_reference=False)
    same = (
        "document",
        "status",
        "skip_reason",
        "revision",
        "next_number",
        "is_aided",
        "changed_at",
    )
    reviewed_at = timezone.now()
    if source.document.is_disputed:  # a correction has not looked at the other side
        sets = source.document.annotation_sets.all()
        reviewed_at = min(x.changed_at for x in sets) - timedelta(seconds=1)
    work = AnnotationSet.objects.create(
        annotator=reviewer,
        is_reference=True,
        reviewed_at=reviewed_at,
        copied_from=source.pk,
        **{name: getattr(source, name) for name in same},
    )
    for rows in (source.mentions, source.detail_edits, source.decisions):
        copy_rows(rows.all(), work)
    return work


def copy_rows(rows: "QuerySet[Any]", work: AnnotationSet) -> None:
    copies = list(rows.order_by("id"))
    for row in copies:
        row.pk, row.annotation_set = None, work
    rows.model.objects.bulk_create(copies)


def _fill(work: AnnotationSet, content: Content, label_ids: dict[str, int]) -> None:
    text = work.document.text
    Mention.objects.bulk_create(
        Mention(
            annotation_set=work,
            brat_id=id_,
            label_id=label_ids[label],
            fragments=fragments,
            flag=flag,
            has_gap=has_gap(text, fragments),
            phrase=phrase_in(text, fragments),
        )
        for id_, label, fragments, flag in content.mentions
    )
    codes = (detail for detail in content.details if detail.kind == "code")
    DetailEdit.objects.bulk_create(DetailEdit(annotation_set=work, **x._asdict()) for x in codes)
