"""Several people's work on one text, which loads as readings under their names.

Ann's file and Ben's both hold the text `notes/1`, perhaps many batches apart:

    what comes                       is stored as            and the document is
    Ann's, finished                  her reading             waiting for its second reading
    Ben's, finished                  his reading             accepted, or disputed if they differ
    work without a name, after them  their agreed version    accepted, with that as its reference

The report gets one row for the document, once all of its readings have come.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.annotations.models import READER_CHARACTERS, AnnotationSet, SetKind
from annotator.corpus.models import Outcome, Project, Status
from annotator.errors import UserError
from annotator.formats.records import Annotations, Incoming
from annotator.transfer.loading.inserting import LoadedWork
from annotator.transfer.loading.reading_rows import Changes, write_readings
from annotator.transfer.loading.report import Report
from annotator.wording import count

_AGREED = ""  # in place of a reader's name
_BESIDE = (
    "The document had work already, which is kept. If this differs from it, a reviewer "
    "decides under Disagreements."
)
_REPLACES = "The document was accepted already. This agreed version is now its reference."


class _Reading(NamedTuple):
    digest: str
    status: str
    can_finish: bool  # it is as it was loaded, and has not been handed on


@dataclass
class _Work:
    """What a document has."""

    readings: dict[str, _Reading] = field(default_factory=dict)  # by reader
    has_others: bool = False  # work that was done here, or loaded as nobody's
    is_accepted: bool = False


@dataclass
class _Story:
    """What this load has done to a document."""

    where: str
    had_work: bool
    was_accepted: bool
    is_loaded: bool = False  # something of it is new
    notes: list[str] = field(default_factory=list)
    finished: dict[str, bool] = field(default_factory=dict)  # by reader: is it a true negative?
    is_annotated: bool = False
    is_unfinished: bool = False

    @property
    def is_true_negative(self) -> bool:
        agree = not self.had_work and len(self.finished) > 1 and all(self.finished.values())
        return not self.was_accepted and self.finished.get(_AGREED, agree)


@dataclass(kw_only=True)
class Readings:
    project: Project
    report: Report
    accepted: bool
    preview: bool
    note_labels: Callable[[Iterable[str]], None]

    _work: dict[str, _Work] = field(default_factory=dict)  # by name
    _stories: dict[str, _Story] = field(default_factory=dict)
    _changes: Changes = field(default_factory=Changes)

    def begin(self, batch: Sequence[Incoming]) -> None:
        """Look up the work that a batch's documents have. The caller has locked them."""
        self._changes = Changes()
        # A preview has no database to remember its earlier batches by.
        self._work = self._work if self.preview else {}
        names = {x.name for x in batch if x.reader or x.name in self._stories}
        if names := {name for name in names if name not in self._work}:
            self._work |= _stored_work(self.project, names)

    def takes(self, document: Incoming) -> bool:
        """Whether it is a reading, or the agreed version of those that came before it."""
        if document.reader:
            return True
        if document.name not in self._stories:
            return False
        work = self._work[document.name]
        return _AGREED in work.readings or not work.has_others

    def note_other_work(self, name: str) -> None:
        """The document gets work that is no reading, in this batch."""
        if name in self._work:
            self._work[name].has_others = True

    def place(self, document: Incoming, status: str | None, new: Sequence[str] | None) -> None:
        """`status` is None if it brings no work. `new` is what to say of a text that is new."""
        work, reader = self._work[document.name], document.reader
        if len(reader) > READER_CHARACTERS:
            raise UserError(f"A reader's name has more than {READER_CHARACTERS} characters.")
        story = self._stories.get(document.name) or _Story(
            document.where, work.has_others or bool(work.readings), work.is_accepted
        )
        is_added = False
        if status and document.annotations:
            digest, stored = _digest(document.annotations), work.readings.get(reader)
            if is_added := stored is None:
                self._add(document, document.annotations, status, digest, story)
            elif stored.digest != digest:
                whose = f"other annotations by {reader}" if reader else "another agreed version"
                raise UserError(f"“{document.name}” has {whose} already. Nothing is replaced.")
            elif stored.can_finish and status != Status.OPEN and (reader or not work.has_others):
                self._changes.finished[document.name, reader] = status
                story.notes.append(f"{reader or 'The agreed version'}: now {status}.")
                self._note(document, _Reading(digest, status, False), story)
                if work.has_others:
                    self.report.add(Outcome.FLAGGED, document.where, _BESIDE, document.name)
        self._stories[document.name] = story
        if new is not None:
            story.is_loaded, story.notes = True, [*story.notes, *new]
        story.is_annotated |= document.annotations is not None and document.status is None
        story.is_unfinished |= self.accepted and document.status not in (None, Status.ACCEPTED)
        for remark in document.remarks if is_added or new is not None else ():
            if remark.outcome != Outcome.LOADED:
                self.report.add(*remark, document.name)
            elif remark.message not in story.notes:
                story.notes.append(remark.message)

    def _add(
        self, document: Incoming, read: Annotations, status: str, digest: str, story: _Story
    ) -> None:
        name, reader = document.name, document.reader
        self.note_labels(mention.label for mention in read.mentions)
        self.report.mentions += len(read.mentions)
        self._changes.new.append(
            LoadedWork(name, document.text, read, status, False, reader, digest)
        )
        stated = f", {status}" if document.status or not self.preview else ""
        said = count(len(read.mentions), "mention") + stated.replace("open", "unfinished")
        story.notes.append(f"{reader or 'The agreed version'}: {said}.")
        story.is_loaded = True
        self._note(document, _Reading(digest, status, status == Status.OPEN), story)
        if status != Status.OPEN and (story.had_work if reader else story.was_accepted):
            self.report.add(Outcome.FLAGGED, document.where, _BESIDE if reader else _REPLACES, name)

    def _note(self, document: Incoming, reading: _Reading, story: _Story) -> None:
        self._work[document.name].readings[document.reader] = reading
        if story.was_accepted:
            self._changes.keeping.add(document.name)
        if reading.status != Status.OPEN:
            is_empty = not (document.annotations and document.annotations.mentions)
            story.finished[document.reader] = is_empty and reading.status == Status.ACCEPTED

    def write(self) -> list[LoadedWork]:
        """Store the batch's readings, after its documents. Return the new ones."""
        write_readings(self.project, self._changes)
        return self._changes.new

    def tell(self) -> None:
        """Report each document once, however many have read it."""
        for name, story in self._stories.items():
            if story.is_loaded:
                self.report.add(Outcome.LOADED, story.where, " ".join(story.notes), name)
                self.report.true_negatives += story.is_true_negative
            else:
                message = " ".join(["It is in the project already.", *story.notes])
                self.report.add(Outcome.DUPLICATE, story.where, message, name)
            self.report.annotated += story.is_annotated
            self.report.unfinished += story.is_unfinished


def _stored_work(project: Project, names: set[str]) -> dict[str, _Work]:
    found = {name: _Work() for name in names}
    sets = AnnotationSet.objects.filter(document__project=project, document__name__in=names)
    copied = set(sets.values_list("copied_from", flat=True))
    columns = ("id", "kind", "reader", "file_digest", "status", "revision", "is_reference")
    for name, pk, kind, reader, digest, status, revision, is_reference in sets.values_list(
        "document__name", *columns
    ):
        work = found[name]
        work.is_accepted |= is_reference and status == Status.ACCEPTED
        if kind == SetKind.LOADED and digest:
            can_finish = status == Status.OPEN and revision == 1 and pk not in copied
            work.readings[reader] = _Reading(digest, status, can_finish)
        else:
            work.has_others = True
    return found


def _digest(read: Annotations) -> str:
    """Of what it says, whatever its mentions' ids and order."""
    spans = {x.id: ascii((x.label, x.fragments)) for x in read.mentions}
    details = [
        ascii((x.kind, spans.get(x.mention), x.name, spans.get(x.other), x.value, *x[6:]))
        for x in read.details
    ]
    return hashlib.sha256("\n".join(sorted([*spans.values(), *details])).encode()).hexdigest()[:32]
