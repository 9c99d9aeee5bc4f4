"""Applying an edit: once, whole, and only to the revision that it was made on."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.access import is_own, name_of, resolve_annotation_set
from annotator.annotations.authors import author_of
from annotator.annotations.blinding import is_blind
from annotator.annotations.content import setting
from annotator.annotations.double_annotation import double_if_due
from annotator.annotations.leases import note_work
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, EditLog, SetKind
from annotator.annotations.reference_set import update_state
from annotator.annotations.selectors import sets_of
from annotator.audit import log
from annotator.audit.models import Action
from annotator.corpus.models import Project, Status
from annotator.database.rows import insert_row, update_row
from annotator.editing.new_sets import copy_for_review, log_beginning, mark_reviewed, save_copy
from annotator.editing.operations import Operation, Operations
from annotator.editing.size_limits import check_size
from annotator.editing.validation import validated_operations
from annotator.errors import ConflictError, UserError

_OF_CONTENT = ("add", "change", "remove", "set_detail")


@transaction.atomic
def apply_edit(
    *,
    project: Project,
    document_id: int,
    user: User,
    edit_id: UUID,
    revision: int,
    operations: Sequence[Operation],
    seconds: float = 0,
    wanted: str = "",
) -> int:
    """Return the revision that the edit led to, also when it is sent again."""
    document = lock_document(project, document_id)
    sets = sets_of(document)
    shown = resolve_annotation_set(sets, document, user, wanted)
    if (wanted, revision) != (name_of(shown, user), shown.revision):  # as after it was applied
        sent = EditLog.objects.filter(annotation_set__in=sets, edit_id=edit_id)
        for earlier in sent.values_list("revision", flat=True):
            return earlier
    if wanted not in ("", name_of(shown, user)):
        raise UserError("The colleague’s work that it was made on has been reopened or replaced.")
    if revision != shown.revision:
        raise ConflictError("This document has been changed elsewhere, perhaps in another tab.")
    operations = validated_operations(operations, shown)
    is_first, before, now = shown.annotator_id != user.pk, shown.status, timezone.now()
    is_news = is_first or not now - log.SITTING <= shown.changed_at <= now
    if before == Status.OPEN and not shown.is_aided:
        has_seen = any(x["kind"] == "decide" and x.get("was_suggested", True) for x in operations)
        shown.is_aided = has_seen or not is_blind(shown)
    work = _made_editable(shown, sets, user) if is_first else shown
    work.seconds += seconds
    changed_accepted = write(work, user, edit_id, operations)
    if work.kind == SetKind.REVIEW and work.status == Status.SKIPPED != before:
        mark_reviewed(sets)  # which settles whatever the readers differ on
    if work.kind == SetKind.OWN and (is_first or work.status != before):
        note_work(document=document, user=user, status=work.status)
    if is_first or {before, work.status} != {Status.OPEN}:
        update_state(document, sets if work in sets else [*sets, work])
    said = ["Changed accepted work"] if changed_accepted else []
    said += [work.status.replace("open", "reopened")] if work.status != before else []
    if is_news or said:
        log.record(Action.CHANGED, user, document, "; ".join(said))
    return work.revision


def _made_editable(shown: AnnotationSet, sets: list[AnnotationSet], user: User) -> AnnotationSet:
    """Return the set that takes a person's first edit of what they are shown."""
    if shown.kind != SetKind.REVIEW and not is_own(shown, user):
        if shown.status == Status.OPEN:
            raise UserError(
                f"{author_of(shown)} has not finished this. Hand it on to have it edited."
            )
        return copy_for_review(shown, sets, user)
    shown.annotator = user
    if not shown.pk:
        double_if_due(shown.document)
        save_copy(shown, next((x for x in sets if x.pk == shown.copied_from), None))
    elif shown.kind == SetKind.LOADED:
        log_beginning(shown)
        shown.kind = SetKind.OWN
    return shown


def write(work: AnnotationSet, user: User, edit_id: UUID, operations: Sequence[Operation]) -> bool:
    """Save the set's next revision, and say whether that changed it while it was accepted.

    The caller holds the document's lock, and updates its state afterwards.
    """
    applier, applied = Operations(work), []
    changed_accepted = is_unconfirmed = False
    for operation in operations:
        if operation["kind"] in _OF_CONTENT and work.status == Status.ACCEPTED:
            changed_accepted = is_unconfirmed = True
        elif operation["kind"] == "set_status":
            is_unconfirmed = False
        applied.append(applier.apply(operation))
    applied += [applier.apply(setting(x._replace(value=None))) for x in applier.needless_codes()]
    # Only a person's acceptance of the empty document makes a true negative.
    if is_unconfirmed and not applier.mentions and any(x["kind"] == "remove" for x in operations):
        applied.append(applier.apply({"kind": "set_status", "status": Status.OPEN.value}))
    if changed_accepted:
        applied.insert(0, {"kind": "change_accepted"})
    applier.finish()
    if any(map(_may_enlarge, operations)):
        names = sum(len(x["detail"]["name"]) for x in operations if "detail" in x)
        check_size(work, applier.mentions, names)
    work.changed_at, work.revision = timezone.now(), work.revision + 1
    update_row(work)
    insert_row(
        EditLog,
        annotation_set_id=work.pk,
        user_id=user.pk,
        edit_id=edit_id,
        revision=work.revision,
        operations=applied,
        created_at=work.changed_at,
    )
    return changed_accepted


def caused_by(text: str) -> Operation:
    """An operation that changes nothing, and tells the history why its edit was made."""
    return {"kind": "cause", "text": text}


def _may_enlarge(operation: Operation) -> bool:
    if operation["kind"] == "set_detail":
        return operation["detail"]["value"] is not None
    return operation["kind"] in ("add", "change")
