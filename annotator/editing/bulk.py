"""Changing many documents at once, and undoing that. Each document gets an edit of its own.

A feature says what it wants of a document as `Wish`es, each about one mention. What became of each
is kept as an item of the change, which is both its report and all that an undo needs.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, NamedTuple

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.access import may_review, set_of_kind
from annotator.annotations.content import Content, content_of, setting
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
from annotator.projects.scheme import TodaysNames
from ml.mentions import Fragments, as_fragments

AT_ONCE = 100  # documents that a request recodes or undoes
_UNDONE = "Undid a bulk change"
_CHANGED_SINCE = "It has been changed since."


class Wish(NamedTuple):
    fragments: Fragments
    mention: str = ""  # with no id, it is a new one with the change's label
    details: Sequence[Detail] = ()  # those of a new one get its id
    obstacle: str = ""  # why it is only reported as skipped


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
    document, sets, target = _locked(change, document_id, change.user)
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
    made = []
    for number, (fragments, id_, details, _) in enumerate(wishes, start=work.next_number):
        if not id_:
            assert change.label
            new = FileMention(f"T{number}", change.label.name, fragments)
            operations.append({"kind": "add", **new._asdict()})
            details = [x._replace(mention=new.id) for x in details]
        operations += map(setting, details)
        made.append(
            BulkItem(
                change=change,
                document=document,
                outcome=BulkOutcome.CHANGED,
                fragments=fragments,
                set_id=work.pk,
                mention=id_ or f"T{number}",
                is_added=not id_,
                was_negative=was_negative,
                before=[said.get(x.key) or x._replace(value=None) for x in details],
                after=details,
            )
        )
    _write(change.user, work, sets, operations, "Changed in bulk")
    return Progress(len(BulkItem.objects.bulk_create(made)), skipped.kept)


def _skip(change: BulkChange, document: Document, wishes: Sequence[Wish]) -> Progress:
    own = {"change": change, "document": document, "outcome": BulkOutcome.SKIPPED}
    items = [
        BulkItem(fragments=x.fragments, mention=x.mention, reason=x.obstacle, **own) for x in wishes
    ]
    return Progress(0, len(BulkItem.objects.bulk_create(items)))


def undo_some(change: BulkChange, user: User) -> Progress:
    """Undo it in some documents. Once that has reached all, asking again retries the blocked."""
    BulkChange.objects.filter(pk=change.pk).update(was_undone=True)
    due = change.items.filter(outcome=BulkOutcome.CHANGED)
    if not due.exists():
        change.items.filter(outcome=BulkOutcome.BLOCKED).update(outcome=BulkOutcome.CHANGED)
    ids = list(due.order_by("document").values_list("document", flat=True).distinct()[:AT_ONCE])
    outcomes = [item.outcome for pk in ids for item in _undo(change, pk, user)]
    undone = outcomes.count(BulkOutcome.UNDONE)
    return Progress(undone, len(outcomes) - undone)


@transaction.atomic
def _undo(change: BulkChange, document_id: int, user: User) -> list[BulkItem]:
    document, sets, target = _locked(change, document_id, user)
    items = list(change.items.filter(document=document, outcome=BulkOutcome.CHANGED))
    operations: list[Operation] = []
    if not target.work:
        for item in items:
            item.outcome, item.reason = BulkOutcome.BLOCKED, target.obstacle
    else:
        undoer = _Undoer(change, content_of(target.work), _lineage(target.work, sets))
        operations = [operation for item in items for operation in undoer.undo(item)]
        is_accepted = target.work.status == Status.ACCEPTED
        if operations and is_accepted and any(item.was_negative for item in items):
            status = {"kind": "set_status", "status": Status.ACCEPTED.value}
            operations.append(status | {"guideline_version": target.work.guideline_version})
    if operations:
        _write(user, made_editable(target, sets, user), sets, operations, _UNDONE)
    BulkItem.objects.bulk_update(items, ["outcome", "reason"])
    loaded = set_of_kind(sets, SetKind.LOADED)
    if target.work and loaded and loaded != target.work and loaded.status == Status.OPEN:
        # A further reader would start from it.
        undoer = _Undoer(change, content_of(loaded), {loaded.pk})
        if operations := [operation for item in items for operation in undoer.undo(copy(item))]:
            write(loaded, user, uuid.uuid4(), [caused_by(_UNDONE), *operations])
    return items


class _Undoer:
    def __init__(self, change: BulkChange, content: Content, lineage: set[int]) -> None:
        self._label, self._lineage = change.label, lineage
        self._mentions = {mention.id: mention for mention in content.mentions}
        self._values = {detail.key: detail.value for detail in content.details}
        self._names = TodaysNames(change.project)
        self._said: dict[str, list[Detail]] = defaultdict(list)  # of each mention, or to it
        for detail in content.attached_details:
            for id_ in {detail.mention, detail.other}:
                self._said[id_].append(detail)

    def undo(self, item: BulkItem) -> list[Operation]:
        """Set the item's outcome, and return the operations that take it back."""
        mention = self._mentions.get(item.mention)
        item.outcome, item.reason = BulkOutcome.UNDONE, ""
        if item.set_id not in self._lineage:
            item.outcome, item.reason = BulkOutcome.KEPT, "Other work has become the reference."
        elif mention and not self._is_as_made(item, mention):
            item.outcome, item.reason = BulkOutcome.KEPT, _CHANGED_SINCE
        elif mention and item.is_added:
            defaults = (setting(x._replace(value=None)) for x in self._said[mention.id])
            return [*defaults, {"kind": "remove", "id": mention.id}]
        elif mention:
            return [setting(Detail(*fields)) for fields in item.before]
        return []

    def _is_as_made(self, item: BulkItem, mention: FileMention) -> bool:
        if not item.is_added:
            after = (Detail(*fields) for fields in item.after)
            return all(self._values.get(detail.key) == detail.value for detail in after)
        assert self._label
        made = FileMention(item.mention, self._label.name, as_fragments(item.fragments))
        return mention == made and set(self._said[mention.id]) == self._defaults_of(item)

    def _defaults_of(self, item: BulkItem) -> set[Detail]:
        """The attributes that its mention was given, by today's names, unless they are deleted."""
        types = self._names.attributes if item.after else {}
        given = (self._names.detail(Detail(*fields)) for fields in item.after)
        return {x for x in given if x.name in types and x.value in types[x.name].values}


def _lineage(work: AnnotationSet, sets: Sequence[AnnotationSet]) -> set[int]:
    """The ids of the set and of those that it is a copy of. Among them an id is one mention."""
    sources, found = {x.pk: x.copied_from for x in sets}, {work.pk}
    source = work.copied_from
    while source:
        found.add(source)
        source = sources.get(source)
    return found


def _locked(
    change: BulkChange, document_id: int, user: User
) -> tuple[Document, list[AnnotationSet], Target]:
    document = lock_document(change.project, document_id)
    if change.label_id:  # which may have been merged meanwhile
        change.refresh_from_db(fields=["label"])
    sets, reviews = sets_of(document), may_review(user, change.project)
    return document, sets, target_among(sets, document, user, may_review=reviews)


def _write(
    user: User,
    work: AnnotationSet,
    sets: list[AnnotationSet],
    operations: Sequence[Operation],
    cause: str,
) -> None:
    changed_accepted = write(work, user, uuid.uuid4(), [caused_by(cause), *operations])
    update_state(work.document, sets if work in sets else [*sets, work])
    said = f"{cause}; Changed accepted work" if changed_accepted else cause
    record(Action.CHANGED, user, work.document, said)
