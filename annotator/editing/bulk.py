"""Changing many documents at once. Each document gets an edit of its own.

A feature says what it wants of a document as `Wish`es, each about one mention. What became of each
is kept as an item of the change, which is both its report and all that an undo needs.
"""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.access import may_review
from annotator.annotations.content import Content, content_of, setting
from annotator.annotations.leases import note_work
from annotator.annotations.locks import lock_document
from annotator.annotations.models import (
    AnnotationSet,
    BulkChange,
    BulkItem,
    BulkKind,
    BulkOutcome,
    SetKind,
)
from annotator.annotations.reference_set import update_state
from annotator.annotations.selectors import sets_of
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, Status
from annotator.editing.bulk_targets import Target, made_editable, target_among
from annotator.editing.operations import Operation
from annotator.editing.services import caused_by, write
from annotator.errors import UserError
from annotator.formats.records import Detail, FileMention
from ml.mentions import Fragments

AT_ONCE = 100  # documents that a request recodes or undoes


class Wish(NamedTuple):
    fragments: Fragments
    mention: str = ""  # with no id, it is a new one with the change's label
    details: Sequence[Detail] = ()  # those of a new one get its id
    obstacle: str = ""  # why it is only reported as skipped
    relabels: bool = False  # with the change's label
    removes: bool = False
    reopens: bool = False  # its document, if that is accepted


class Progress(NamedTuple):
    changed: int  # mentions
    kept: int  # that were left alone


# Given a document, and what its reference says, it names the mentions to add or change.
Plan = Callable[[Document, Content], Sequence[Wish]]


def open_change(
    id_: uuid.UUID, *, project: Project, user: User, kind: BulkKind, **listed_as: Any
) -> BulkChange:
    """Return the change with this id, which is made on first use."""
    own = {"project": project, "user": user, "kind": kind}
    change, _ = BulkChange.objects.get_or_create(pk=id_, defaults=own | listed_as)
    if any(getattr(change, name) != value for name, value in own.items()) or (
        change.label != listed_as.get("label")
    ):
        raise UserError(f"Another {kind} has this id.")
    return change


@transaction.atomic
def change_document(
    change: BulkChange, document_id: int, plan: Plan, asked: Sequence[Wish]
) -> Progress:
    """Carry out a plan. If the document has to be left alone, what was `asked` is reported."""
    document, sets, target = locked(change, document_id, change.user)
    if not target.work:
        known = [x.fragments for x in change.items.filter(document=document)]
        unreported = (x for x in asked if list(map(list, x.fragments)) not in known or x.mention)
        return _skip(change, document, [x._replace(obstacle=target.obstacle) for x in unreported])
    content = content_of(target.work)
    wishes = plan(document, content)
    skipped = _skip(change, document, [x for x in wishes if x.obstacle])
    if not (wishes := [x for x in wishes if not x.obstacle]):
        return skipped
    work, said = made_editable(target, sets, change.user), {x.key: x for x in content.details}
    on_a_negative = BulkItem.objects.filter(document=document, was_negative=True, is_added=True)
    was_negative = work.status == Status.ACCEPTED and {x.id for x in content.mentions} <= set(
        on_a_negative.values_list("mention", flat=True)
    )
    operations: list[Operation] = []
    made, mentions = [], {x.id: x for x in content.mentions}
    label_ids = cache(change.project.label_ids)
    for number, wish in enumerate(wishes, start=work.next_number):
        id_, details = wish.mention or f"T{number}", wish.details
        if not wish.mention or wish.relabels:
            assert change.label
            new = mentions.get(id_) or FileMention(id_, "", wish.fragments)
            new = new._replace(label=change.label.name)
            operations.append({"kind": "change" if wish.mention else "add", **new._asdict()})
            details = details if wish.mention else [x._replace(mention=id_) for x in details]
        operations += map(setting, details)
        operations += [{"kind": "remove", "id": id_}] if wish.removes else []
        old = mentions[id_] if wish.relabels or wish.removes else None
        made.append(
            BulkItem(
                change=change,
                document=document,
                outcome=BulkOutcome.CHANGED,
                fragments=wish.fragments,
                set_id=work.pk,
                mention=id_,
                is_added=not wish.mention,
                is_removed=wish.removes,
                former=old and [label_ids()[old.label], old.flag],
                was_negative=was_negative,
                before=[said.get(x.key) or x._replace(value=None) for x in details],
                after=details,
            )
        )
    was_accepted = work.status == Status.ACCEPTED
    if was_accepted and any(x.reopens for x in wishes):
        operations.append({"kind": "set_status", "status": Status.OPEN.value})
    write_in_bulk(change.user, work, sets, operations, "Changed in bulk")
    if was_accepted and work.status == Status.OPEN:
        made[0].reason = "Its document is reopened."
        made[0].reopened = [work.guideline_version, digest_of(content_of(work))]
    return Progress(len(BulkItem.objects.bulk_create(made)), skipped.kept)


def digest_of(content: Content) -> str:
    said = sorted(map(repr, (*content.mentions, *content.attached_details)))
    return hashlib.sha256("".join(said).encode()).hexdigest()[:16]


def _skip(change: BulkChange, document: Document, wishes: Sequence[Wish]) -> Progress:
    own = {"change": change, "document": document, "outcome": BulkOutcome.SKIPPED}
    items = [
        BulkItem(fragments=x.fragments, mention=x.mention, reason=x.obstacle, **own) for x in wishes
    ]
    return Progress(0, len(BulkItem.objects.bulk_create(items)))


def locked(
    change: BulkChange, document_id: int, user: User
) -> tuple[Document, list[AnnotationSet], Target]:
    document = lock_document(change.project, document_id)
    if change.label_id:  # which may have been merged meanwhile
        change.refresh_from_db(fields=["label"])
    sets, reviews = sets_of(document), may_review(user, change.project)
    return document, sets, target_among(sets, document, user, may_review=reviews)


def write_in_bulk(
    user: User,
    work: AnnotationSet,
    sets: list[AnnotationSet],
    operations: Sequence[Operation],
    cause: str,
) -> None:
    status = work.status
    changed_accepted = write(work, user, uuid.uuid4(), [caused_by(cause), *operations])
    if work.kind == SetKind.OWN and work.status != status:
        note_work(document=work.document, user=user, status=work.status)
    update_state(work.document, sets if work in sets else [*sets, work])
    said = f"{cause}; Changed accepted work" if changed_accepted else cause
    record(Action.CHANGED, user, work.document, said)
