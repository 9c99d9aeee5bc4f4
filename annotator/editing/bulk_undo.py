"""Undoing a bulk change. It takes back what that did, and leaves what has been changed since."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.access import set_of_kind
from annotator.annotations.content import Content, content_of, setting
from annotator.annotations.models import AnnotationSet, BulkChange, BulkItem, BulkOutcome, SetKind
from annotator.corpus.models import Origin, Status
from annotator.editing.bulk import AT_ONCE, Progress, digest_of, locked, write_in_bulk
from annotator.editing.bulk_targets import made_editable
from annotator.editing.operations import Operation
from annotator.editing.relabelling import misfits
from annotator.editing.scheme_rules import SchemeRules
from annotator.editing.services import caused_by, write
from annotator.formats.records import Detail, FileMention
from ml.mentions import as_fragments, components

_UNDONE = "Undid a bulk change"
_CHANGED_SINCE = "It has been changed since."
_REMOVED_SINCE = "It has been removed since. If it comes back, undo this again."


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
    document, sets, target = locked(change, document_id, user)
    items = list(change.items.filter(document=document, outcome=BulkOutcome.CHANGED).order_by("id"))
    operations: list[Operation] = []
    if not target.work:
        for item in items:
            item.outcome, item.reason = BulkOutcome.BLOCKED, target.obstacle
    else:
        content, lineage = content_of(target.work), _lineage(target.work, sets)
        if operations := _Undoer(change, document.text, content, lineage).undo(items):
            operations += _acceptance(target.work, content, items)
    if operations:
        write_in_bulk(user, made_editable(target, sets, user), sets, operations, _UNDONE)
    BulkItem.objects.bulk_update(items, ["outcome", "reason"])
    loaded = set_of_kind(sets, SetKind.LOADED)
    if target.work and loaded and loaded != target.work and loaded.status == Status.OPEN:
        # A further reader would start from it.
        undoer = _Undoer(change, document.text, content_of(loaded), {loaded.pk})
        if operations := undoer.undo(list(map(copy, items))):
            write(loaded, user, uuid.uuid4(), [caused_by(_UNDONE), *operations])
    return items


def _acceptance(work: AnnotationSet, content: Content, items: list[BulkItem]) -> list[Operation]:
    """For a true negative, and for work that the change reopened and nobody has touched since."""
    versions = [work.guideline_version for x in items if x.was_negative]
    if work.status != Status.ACCEPTED:
        is_undone = work.status == Status.OPEN and {x.outcome for x in items} == {
            BulkOutcome.UNDONE
        }
        reopened = (x.reopened for x in items if x.reopened and is_undone)
        versions = [version for version, digest in reopened if digest == digest_of(content)]
    status = {"kind": "set_status", "status": Status.ACCEPTED.value}
    return [status | {"guideline_version": x} for x in versions[:1]]


class _Undoer:
    def __init__(self, change: BulkChange, text: str, content: Content, lineage: set[int]) -> None:
        self._change, self._label, self._text, self._lineage = change, change.label, text, lineage
        self._mentions = {mention.id: mention for mention in content.mentions}
        self._labels = {mention.id: mention.label for mention in content.mentions}
        self._values = {detail.key: detail.value for detail in content.details}
        self._rules = SchemeRules(change.project)
        self._said: dict[str, list[Detail]] = defaultdict(list)  # of each mention, or to it
        for detail in content.attached_details:
            for id_ in {detail.mention, detail.other}:
                self._said[id_].append(detail)

    def undo(self, items: Sequence[BulkItem]) -> list[Operation]:
        """Set the items' outcomes, and return the operations that take them back."""
        operations: list[Operation] = []
        for item in items:
            item.reason = self._obstacle(item)
            stays = BulkOutcome.BLOCKED if item.reason == _REMOVED_SINCE else BulkOutcome.KEPT
            item.outcome = stays if item.reason else BulkOutcome.UNDONE
            operations += [] if item.reason else self._taking_back(item)
        return operations

    def _obstacle(self, item: BulkItem) -> str:
        mention = self._mentions.get(item.mention)
        if item.set_id not in self._lineage:
            return "Other work has become the reference."
        if item.former and item.former[0] not in self._label_names:
            return "The label that it had has been deleted."
        if item.is_removed:
            is_back = not mention and self._has_twin(self._former(item))
            return "It has been drawn again since." if is_back else ""
        if not mention and not item.is_added:
            return _REMOVED_SINCE
        return _CHANGED_SINCE if mention and not self._is_as_made(item, mention) else ""

    def _taking_back(self, item: BulkItem) -> list[Operation]:
        if item.mention not in self._mentions:
            return [{"kind": "add", **self._former(item)._asdict()}] if item.is_removed else []
        if item.is_added:
            defaults = (setting(x._replace(value=None)) for x in self._said[item.mention])
            return [*defaults, {"kind": "remove", "id": item.mention}]
        operations: list[Operation] = list(map(setting, self._today(item.before)))
        if item.former and not item.is_removed:
            self._labels[item.mention] = (former := self._former(item)).label
            mention = self._mentions[item.mention]._replace(label=former.label)
            operations.append({"kind": "change", **mention._asdict()})
        return operations

    def _is_as_made(self, item: BulkItem, mention: FileMention) -> bool:
        after, fragments = self._today(item.after), as_fragments(item.fragments)
        if item.is_added:
            assert self._label
            made = FileMention(item.mention, self._label.name, fragments)
            return mention == made and set(self._said[mention.id]) == set(after)
        if not all(self._values.get(detail.key) == detail.value for detail in after):
            return False
        if not item.former:
            return True
        assert self._label
        former, own = self._former(item), [x for x in self._said[mention.id] if x not in after]
        return (
            mention[1:3] == (self._label.name, fragments)
            and not self._has_twin(former)
            and not misfits(self._rules, own, self._labels, mention.id, former.label)
        )

    def _former(self, item: BulkItem) -> FileMention:
        label, flag = self._label_names[item.former[0]], item.former[1]
        return FileMention(item.mention, label, as_fragments(item.fragments), flag)

    def _has_twin(self, one: FileMention) -> bool:
        words = components(self._text, one.fragments)
        alike = (x for x in self._mentions.values() if x.label == one.label and x.id != one.id)
        return any(components(self._text, x.fragments) == words for x in alike)

    def _today(self, stored: Sequence[Sequence[Any]]) -> list[Detail]:
        """By today's names, and without the attributes that have been deleted."""
        names = self._rules.names
        # The first release stored fewer fields.
        given = (names.detail(Detail(*fields)) for fields in stored)
        return [
            x
            for x in given
            if x.kind != "attribute"
            or (x.name in names.attributes and (x.value is None or self._is_allowed(x)))
        ]

    def _is_allowed(self, attribute: Detail) -> bool:
        type_ = self._rules.names.attributes[attribute.name]
        return attribute.value in type_.values or type_.origin == Origin.USED

    @cached_property
    def _label_names(self) -> dict[int, str]:
        labels = self._change.project.labels.all()
        return {pk: x.name for x in labels for pk in (x.pk, *x.merged_ids)}


def _lineage(work: AnnotationSet, sets: Sequence[AnnotationSet]) -> set[int]:
    """The ids of the set and of those that it is a copy of. Among them an id is one mention."""
    sources, found = {x.pk: x.copied_from for x in sets}, {work.pk}
    source = work.copied_from
    while source:
        found.add(source)
        source = sources.get(source)
    return found
