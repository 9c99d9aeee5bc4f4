"""Applying an edit: once, whole, and only to the revision that it was made on."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.blinding import is_blind
from annotator.annotations.double_annotation import double_if_due
from annotator.annotations.leases import note_work
from annotator.annotations.models import AnnotationSet, EditLog
from annotator.annotations.reference_set import update_reference
from annotator.annotations.selectors import name_of, resolve_annotation_set
from annotator.audit import log
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, Status
from annotator.database.inserts import insert_row
from annotator.editing.new_sets import begin, copy_for_review
from annotator.editing.operations import Operation, Operations
from annotator.editing.size_limits import check_size
from annotator.errors import ConflictError, UserError

_OF_CONTENT = ("add", "change", "remove", "set_detail")
_INSTANT = timedelta(microseconds=1)


def locked(project: Project, document_id: int) -> Document:
    """Until the transaction ends, nobody else changes any work on it."""
    for document in project.documents.select_for_update().filter(pk=document_id):
        return document
    raise Http404("The project has no such document.")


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
    in_bulk: bool = False,
    wanted: str = "",
) -> int:
    """The revision that the edit led to, also when it is sent again.

    An edit `in_bulk` is one of many across the project, and takes the document from nobody.
    """
    document = locked(project, document_id)
    sets = list(document.annotation_sets.all())
    work = resolve_annotation_set(sets, document, user, wanted)
    name = name_of(work, user)
    if (wanted, revision) != (name, work.revision):  # as after it has been applied
        sent = EditLog.objects.filter(annotation_set__in=sets, edit_id=edit_id)
        for earlier in sent.values_list("revision", flat=True):
            return earlier
    if wanted not in ("", name):
        raise UserError("The colleague’s work that it was made on has been reopened or replaced.")
    if revision != work.revision:
        raise ConflictError("This document has been changed elsewhere, perhaps in another tab.")
    is_new, before = work.annotator_id != user.pk, work.status
    now = timezone.now()
    is_news = is_new or not now - log.SITTING <= work.changed_at <= now
    if is_new:
        double_if_due(document, sets)
        if work.pk and not work.reviewed_at and (work.annotator_id or document.is_doubled):
            work = copy_for_review(work, user)
        begin(work)
    if before == Status.OPEN and not work.is_aided:
        has_seen = any(x["kind"] == "decide" and x.get("was_suggested", True) for x in operations)
        work.is_aided = has_seen or not is_blind(work)
    # What is prepared in bulk stays for whoever comes to the document.
    if not (in_bulk and work.is_reference and not work.annotator_id):
        work.annotator = user
    work.seconds += seconds
    changed_accepted = write(work, user, edit_id, operations, sets)
    if work.annotator_id and (work.status != before or (is_new and not in_bulk)):
        note_work(document=document, user=user, status=work.status)
    if {before, work.status} != {Status.OPEN}:
        update_reference(document)
    said = ["Changed accepted work"] if changed_accepted else []
    said += [work.status.replace("open", "reopened")] if work.status != before else []
    if is_news or said:
        log.record(Action.CHANGED, user, document, "; ".join(said))
    return work.revision


def write(
    work: AnnotationSet,
    user: User,
    edit_id: UUID,
    operations: Sequence[Operation],
    others: Sequence[AnnotationSet],
) -> bool:
    """Save the set's next revision, and say whether that changed it while it was accepted.

    The caller holds the document's lock, and gives the sets that this one is compared with.
    """
    applier, applied = Operations(work), []
    changed_accepted = is_unconfirmed = False
    for operation in operations:
        if operation["kind"] in _OF_CONTENT and work.status == Status.ACCEPTED:
            changed_accepted = is_unconfirmed = True
        elif operation["kind"] == "set_status":
            is_unconfirmed = False
        applied.append(applier.apply(operation))
    # Only a person's acceptance of the empty document makes a true negative.
    if is_unconfirmed and not applier.mentions and any(x["kind"] == "remove" for x in operations):
        applied.append(applier.apply({"kind": "set_status", "status": Status.OPEN.value}))
    if changed_accepted:
        applied.insert(0, {"kind": "change_accepted"})
    if any(map(_may_enlarge, operations)):
        check_size(work, applier.mentions)
    # These times say which work a review has seen, so they never go back, as a clock may.
    known = (at + _INSTANT for x in others for at in (x.changed_at, x.reviewed_at) if at)
    work.changed_at = max([timezone.now(), *known])
    work.revision += 1
    work.save()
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


def _may_enlarge(operation: Operation) -> bool:
    if operation["kind"] == "set_detail":
        return operation["detail"]["value"] is not None
    return operation["kind"] in ("add", "change")
