"""The small operations that an edit is made of."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.utils import timezone

from annotator.annotations.detail_rows import attached, details_in, store_details
from annotator.annotations.models import (
    AnnotationSet,
    Decision,
    EditLog,
    Mention,
    SetKind,
    has_gap,
    phrase_in,
)
from annotator.annotations.rejections import Rejection, rejections_in
from annotator.corpus.models import Status
from annotator.database.rows import insert_row, select_column, select_rows
from annotator.editing.no_concept import needless
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.records import Detail, DetailKey
from annotator.projects.scheme import TodaysNames
from annotator.projects.type_marks import todays_marks
from ml.mentions import Fragments, as_fragments, lines_within, tidy

Operation = Mapping[str, Any]
_EVENT_ID = re.compile(r"E[A-Za-z]*[0-9][^\s:]*")
_NEW_ID = re.compile(r"T([1-9][0-9]{0,7})")


class Operations:
    """Applies operations to a set. The caller owns the transaction, calls `finish`, and saves."""

    def __init__(self, annotation_set: AnnotationSet) -> None:
        self._set = annotation_set
        self._document = annotation_set.document
        self._removed: set[str] = set()  # their rows go last, after those of their details
        self._details: dict[DetailKey, Detail] | None = None  # read only if they are concerned
        self._rows: dict[int, Detail] = {}  # the details that had rows then
        self._said: set[DetailKey] = set()
        self._rejections: dict[Rejection, None] | None = None

    @cached_property
    def _names(self) -> TodaysNames:
        return TodaysNames(self._document.project)

    def apply(self, operation: Operation) -> Operation:
        """Apply it, and return it for the log with its label's id, since a name may change."""
        if operation["kind"] == "cause":  # it is only for the history
            return operation
        if "label" in operation:
            operation = {**operation, "label_id": self._label_id(operation["label"])}
        {
            "add": self._add,
            "change": self._change,
            "remove": self._remove,
            "decide": self._decide,
            "reject_detail": self._reject_detail,
            "set_detail": self._set_detail,
            "set_status": self._set_status,
        }[operation["kind"]](operation)
        return operation

    def needless_codes(self) -> list[Detail]:
        is_coded = any(kind == "code" for kind, *_ in self._said)
        return needless(self._read_details().values(), self._said) if is_coded else []

    def finish(self) -> None:
        if self._rejections is not None:
            self._set.rejected_details = list(self._rejections)
        if self._details is not None:
            self._check_events(self._details.values())
            store_details(self._set, self._rows, list(self._details.values()), self._ids)
        if self._removed:
            Mention.objects.filter(annotation_set=self._set, brat_id__in=self._removed).delete()

    def _add(self, operation: Operation) -> None:
        id_ = operation["id"]
        if id_ in self._ids:
            raise UserError(f"There is already a mention {id_}.")
        # An id may come back by an undo, also one of the loaded file, and its details do too.
        number = _NEW_ID.fullmatch(id_)
        if not number or int(number[1]) < self._set.next_number:
            self._read_details()
        if number and int(number[1]) >= self._document.first_free_number:
            self._set.next_number = max(self._set.next_number, int(number[1]) + 1)
        elif id_ not in self._loaded:
            raise UserError(f"{id_} is not a free id. The next is T{self._set.next_number}.")
        self._ids.add(id_)
        if id_ in self._removed:
            self._removed.remove(id_)
            self._change(operation)
        else:
            content = self._content(operation)
            insert_row(Mention, annotation_set_id=self._set.pk, brat_id=id_, **content)

    def _change(self, operation: Operation) -> None:
        self._check_present(operation["id"])
        self._set.mentions.filter(brat_id=operation["id"]).update(**self._content(operation))

    def _remove(self, operation: Operation) -> None:
        self._check_present(operation["id"])
        self._read_details()
        self._ids.remove(operation["id"])
        self._removed.add(operation["id"])

    def _decide(self, operation: Operation) -> None:
        label_id = operation["label_id"]
        fragments = tidy(self._document.text, self._within_text(operation))
        if earlier := self._decisions.pop((label_id, fragments), None):
            self._delete(earlier)
        if operation["verdict"]:
            fields = {
                "annotation_set_id": self._set.pk,
                "label_id": label_id,
                "fragments": fragments,
                "verdict": operation["verdict"],
                "in_bulk": operation.get("in_bulk", False),
                "was_suggested": operation.get("was_suggested", True)
                or bool(earlier and earlier.was_suggested),
            }
            insert_row(Decision, decided_at=timezone.now(), **fields)
            self._decisions[label_id, fragments] = Decision(**fields)

    def _delete(self, decision: Decision) -> None:
        """One that this edit has made has no id, and is found by its span."""
        same = self._set.decisions.filter(label=decision.label_id, fragments=decision.fragments)
        (self._set.decisions.filter(pk=decision.pk) if decision.pk else same).delete()

    def _reject_detail(self, operation: Operation) -> None:
        if self._rejections is None:
            self._rejections = dict.fromkeys(rejections_in(self._set, self._names))
        about, text = operation["about"], self._document.text
        ends = {
            name: tidy(text, self._within_text({"fragments": about[name]}))
            for name in ("fragments", "target")
        }
        rejection = Rejection.given({**about, **ends}).today(self._names)
        if operation["is_rejected"]:
            self._rejections[rejection] = None
        else:
            self._rejections.pop(rejection, None)
        if len(self._rejections) > limits.MENTIONS_PER_DOCUMENT:
            most = f"{limits.MENTIONS_PER_DOCUMENT:,}"
            raise UserError(f"A document keeps at most {most} rejected details.")

    def _set_status(self, operation: Operation) -> None:
        self._set.status = operation["status"]
        if self._set.status == Status.ACCEPTED:  # a bulk change's undo gives the earlier version
            current = self._document.project.guideline_version
            self._set.guideline_version = operation.get("guideline_version", current)
            if "guideline_version" not in operation:
                self._set.looked_for = todays_marks(self._document.project)
        is_skipped = self._set.status == Status.SKIPPED
        self._set.skip_reason = operation.get("reason", "") if is_skipped else ""

    def _set_detail(self, operation: Operation) -> None:
        detail, details = Detail(**operation["detail"]), self._read_details()
        if detail.value is not None:
            for id_ in filter(None, (detail.mention, detail.other)):
                self._check_present(id_)
        details[detail.key] = detail
        self._said.add(detail.key)

    def _check_events(self, details: Collection[Detail]) -> None:
        """Each event that the edit names must be there after it, in whatever order it said so."""
        events = [x for x in details if x.kind == "event" and x.value is not None]
        triggers = {x.event: x.mention for x in events if x.mention in self._ids}
        firsts = {x.mention: x.event for x in reversed(events)}
        uses = Counter(x.event for x in events if x.mention in self._ids)
        for x in (x for x in details if x.value is not None and x.key in self._said):
            if x.kind == "event" and (uses[x.event] > 1 or not _EVENT_ID.fullmatch(x.event)):
                raise UserError(f"{x.event} is not a free id for an event, such as E7.")
            is_own = x.kind in ("event", "argument")
            for mention, event, may_be_first in (
                (x.mention, x.event, is_own),
                (x.other, x.other_event, False),
            ):
                if not event or mention not in self._ids:
                    continue
                if triggers.get(event) != mention:
                    raise UserError(f"{event} is not an event of {mention}.")
                if event == firsts[mention] and not may_be_first:
                    raise UserError(f"{event} is not a second or later event of {mention}.")

    def _check_present(self, id_: str) -> None:
        if id_ not in self._ids:
            raise UserError(f"There is no mention {id_}.")

    def _read_details(self) -> dict[DetailKey, Detail]:
        """Call it before the mentions change in a way that attaches or detaches any."""
        if self._details is None:
            details = details_in(self._set)
            self._details, self._rows = {x.key: x for x in details}, attached(details, self._ids)
        return self._details

    def _content(self, operation: Operation) -> dict[str, Any]:
        fragments = self._within_text(operation)
        ordered, text = sorted(fragments), self._document.text
        blank = any(not text[start:end].strip() for start, end in fragments)
        overlap = any(left[1] > right[0] for left, right in pairwise(ordered))
        if (blank or overlap) and fragments not in self._loaded.get(operation["id"], ()):
            raise UserError("A mention's fragments must not overlap, and none may be blank.")
        if (
            sum(len(lines_within(text, *piece)) for piece in fragments)
            > limits.FRAGMENTS_PER_MENTION
        ):
            raise UserError(
                f"A mention has at most {limits.FRAGMENTS_PER_MENTION} fragments or lines."
            )
        if len(operation.get("flag", "")) > limits.NOTE_CHARACTERS:
            raise UserError(f"A flag has at most {limits.NOTE_CHARACTERS:,} characters.")
        return {
            "label_id": operation["label_id"],
            "fragments": fragments,
            "has_gap": has_gap(text, fragments),
            "phrase": phrase_in(text, fragments),
            "flag": operation.get("flag", ""),
        }

    def _within_text(self, operation: Operation) -> Fragments:
        fragments, length = as_fragments(operation["fragments"]), len(self._document.text)
        for start, end in fragments:
            if not 0 <= start <= end <= length:
                raise UserError(
                    f"The fragment {start} {end} is not within the {length} characters."
                )
        return fragments

    def _label_id(self, name: str) -> int:
        if name not in self._labels:
            raise UserError(f"This project has no label “{name}”.")
        return self._labels[name]

    @property
    def mentions(self) -> int:
        return len(self._ids)

    @cached_property
    def _ids(self) -> set[str]:
        return set(select_column(Mention, "brat_id", "annotation_set_id", self._set.pk))

    @cached_property
    def _labels(self) -> dict[str, int]:
        return self._document.project.label_ids()

    @cached_property
    def _decisions(self) -> dict[tuple[int, Fragments], Decision]:
        stored = select_rows(Decision, "annotation_set_id", self._set.pk)
        return {(x.label_id, as_fragments(x.fragments)): x for x in stored}

    @cached_property
    def _loaded(self) -> dict[str, set[Fragments]]:
        """By id, the fragments of the mentions that the document's sets began with."""
        found = defaultdict(set)
        loaded = Mention.objects.filter(
            annotation_set__document=self._document, annotation_set__kind=SetKind.LOADED
        )
        for id_, fragments in loaded.values_list("brat_id", "fragments"):
            found[id_].add(as_fragments(fragments))
        log = EditLog.objects.filter(annotation_set__document=self._document, user=None)
        for operations in log.values_list("operations", flat=True):
            for operation in (x for x in operations if x["kind"] == "add"):
                found[operation["id"]].add(as_fragments(operation["fragments"]))
        return found
