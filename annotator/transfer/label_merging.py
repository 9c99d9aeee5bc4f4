"""Merging one label into another, in everyone's work."""

import uuid
from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.accounts.models import User
from annotator.annotations.content import ids_spoken_of
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.locks import lock_all_work, lock_document
from annotator.annotations.models import (
    AnnotationSet,
    BulkChange,
    BulkItem,
    BulkOutcome,
    Decision,
    EditLog,
    Mention,
    Verdict,
)
from annotator.annotations.reference_set import update_state
from annotator.corpus.models import IS_DISPUTED, Label
from annotator.errors import UserError
from annotator.formats.brat import conf_editing
from annotator.learning.models import Suggestion
from annotator.projects.labels import refresh
from annotator.transfer.conf_files import save_conf_files

_AT_ONCE = 500


@transaction.atomic
def merge_labels(*, label: Label, into: Label, user: User) -> None:
    """Move everyone's mentions, decisions and suggestions, and remove `label`."""
    project = label.project
    lock_all_work(project)
    project.refresh_from_db()
    refresh(label, into)
    if label == into:
        raise UserError("Choose another label to merge it into.")
    using = Mention.objects.filter(label=label).values("annotation_set")
    sets = AnnotationSet.objects.filter(pk__in=using)
    disputed = project.documents.filter(IS_DISPUTED, pk__in=sets.values("document"))
    may_agree = list(disputed.values_list("id", flat=True))
    _log(sets, user, {"kind": "merge_labels", "label": label.name, "into": into.name})
    _drop_double_mentions(label, into)
    _drop_double_decisions(label, into)
    for model in (Mention, Decision, Suggestion, BulkChange):
        model.objects.filter(label=label).update(label=into)
    label.bindings.exclude(terminology__in=into.bindings.values("terminology")).update(label=into)
    into.former_names += [label.name, *label.former_names]
    into.merged_ids += [label.pk, *label.merged_ids]
    into.save()
    files = conf_editing.merged_into(project.conf_files, label.name, into.name)
    label.delete()
    save_conf_files(project, files)
    for pk in may_agree:
        update_state(lock_document(project, pk))


def _log(sets: QuerySet[AnnotationSet], user: User, operation: dict[str, str]) -> None:
    """Give each set a new revision. That is no news to reviewers who had seen the last."""
    sets.filter(reviewed_revision=F("revision")).update(reviewed_revision=F("revision") + 1)
    sets.update(revision=F("revision") + 1)
    edited = sets.filter(Exists(EditLog.objects.filter(annotation_set=OuterRef("pk"))))
    EditLog.objects.bulk_create(
        EditLog(
            annotation_set_id=pk,
            user=user,
            edit_id=uuid.uuid4(),
            revision=revision,
            operations=[operation],
        )
        for pk, revision in edited.values_list("id", "revision")
    )


def _doubles(model: Any, label: Label, into: Label, *fields: str) -> list[tuple[Any, Any]]:
    """Pair the rows of `label` with those of `into` that have the same set and fragments."""
    own = model.objects.filter(label=label)
    others = model.objects.filter(label=into, annotation_set__in=own.values("annotation_set"))
    columns = ("id", "annotation_set", "fragments", *fields)
    twins = {
        (x.annotation_set, str(x.fragments)): x for x in others.values_list(*columns, named=True)
    }
    pairs = (
        (x, twins.get((x.annotation_set, str(x.fragments))))
        for x in own.values_list(*columns, named=True)
    )
    return [(row, twin) for row, twin in pairs if twin]


def _drop_double_mentions(label: Label, into: Label) -> None:
    """Words that have both labels keep one mention, unless something is said about the other."""
    doubles = _doubles(Mention, label, into, "brat_id", "flag", "annotation_set__document")
    by_set, dropped, heirs = defaultdict(list), [], set()
    for row, twin in doubles:
        by_set[row.annotation_set].append((row, twin))
    set_ids = list(by_set)
    for start in range(0, len(set_ids), _AT_ONCE):
        details = details_by_set(some := set_ids[start : start + _AT_ONCE])
        for pk in some:
            spoken_of = ids_spoken_of(details[pk])
            for row, twin in by_set[pk]:
                if not row.flag and row.brat_id not in spoken_of:
                    dropped.append(row.id)
                    heirs.add((twin.annotation_set__document, twin.brat_id))
    _delete(Mention, dropped)
    # A mention that a labelling added now stands for an earlier one too, which no undo may take.
    undoable = (BulkOutcome.CHANGED, BulkOutcome.BLOCKED)
    added = BulkItem.objects.filter(change__label=into, is_added=True, outcome__in=undoable)
    kept = [item for item in added if (item.document_id, item.mention) in heirs]
    for item in kept:
        item.outcome, item.reason = BulkOutcome.KEPT, "Another mention has been merged into it."
    BulkItem.objects.bulk_update(kept, ["outcome", "reason"], batch_size=_AT_ONCE)


def _drop_double_decisions(label: Label, into: Label) -> None:
    """A span keeps one decision, so that an undo or a restore takes all of it back."""
    doubles = _doubles(Decision, label, into, "verdict")
    _delete(
        Decision, [twin.id if twin.verdict == Verdict.REJECTED else x.id for x, twin in doubles]
    )


def _delete(model: type[Mention | Decision], ids: list[int]) -> None:
    for start in range(0, len(ids), _AT_ONCE):
        model.objects.filter(pk__in=ids[start : start + _AT_ONCE]).delete()
