"""What becomes of each document that was read: loaded whole, a duplicate, or refused."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import NamedTuple

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import Outcome, Project, Split, Status
from annotator.errors import UserError
from annotator.formats.brat.conf_reader import scheme_in
from annotator.formats.identifiers import is_identifier
from annotator.formats.json_files import IF_ALL_READ
from annotator.formats.learnable import type_of
from annotator.formats.records import Configuration, Incoming, ReadItem, Remark
from annotator.formats.text_encodings import encoding_name
from annotator.projects.labels import check_room
from annotator.projects.naming import underscored
from annotator.transfer.conf_files import configure
from annotator.transfer.loading.as_suggestions import Suggested, store_suggestions
from annotator.transfer.loading.identifier_screen import Screen
from annotator.transfer.loading.inserting import (
    LoadedWork,
    accept_loaded_work,
    insert_documents,
    insert_missing_cells,
    insert_work,
    last_set_id,
    note_types_of_load,
)
from annotator.transfer.loading.readings import Readings
from annotator.transfer.loading.report import Report
from annotator.transfer.loading.row_names import RowNames
from annotator.transfer.loading.same_work import has_fields, is_stored_work
from annotator.wording import count
from ml.mentions import TypeKey

HOLDOUT_PERCENT = 15
# A batch is one short transaction, so that people go on editing during a load.
_BATCH_DOCUMENTS = 500
_BATCH_CHARACTERS = 2_000_000


class _Known(NamedTuple):
    """What a name stands for already."""

    text_hash: str
    ann_hash: int
    has_work: bool
    can_accept: bool = False  # it was loaded as open work, and nobody has touched it
    is_finished: bool = False


@dataclass
class _Plan:
    new: list[Incoming] = field(default_factory=list)
    work: list[LoadedWork] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    cells: dict[str, dict[str, str]] = field(default_factory=dict)  # newly chosen, by document
    suggested: dict[str, Suggested] = field(default_factory=dict)


def split_of(text_hash: str) -> Split:
    """By the text, so that equal texts fall on one side."""
    return Split.HOLDOUT if int(text_hash[:8], 16) % 100 < HOLDOUT_PERCENT else Split.TRAIN


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _garbled_hash(document: Incoming) -> str | None:
    """Of its text as an earlier Suture stored it, which took every code page for Windows-1252."""
    if document.encoding.startswith("utf") or document.encoding == "cp1252":
        return None
    return _hash(document.text.encode(document.encoding, "replace").decode("cp1252", "replace"))


@dataclass(kw_only=True)
class Loader:
    project: Project
    report: Report
    accepted: bool = False
    as_suggestions: bool = False
    split: str | None = None
    labels: frozenset[str] | None = None
    keep_columns: Collection[str] = ()  # although they may identify a person
    user: User | None = None
    preview: bool = False  # report, and store nothing
    confirm: Callable[[], None] = lambda: None  # called first in every transaction
    # Stands around every change, with the project locked. It is given the documents, if any.
    around: Callable[[Sequence[Incoming]], AbstractContextManager[object]] = nullcontext

    _known: dict[str, _Known] = field(default_factory=dict)
    _label_names: set[str] = field(default_factory=set)
    _labels_before: int = 0
    _used_types: set[TypeKey] = field(default_factory=set)
    _screen: Screen = field(init=False)
    _readings: Readings = field(init=False)
    _suggesters: dict[str, str] = field(default_factory=dict)  # the first reader, by document

    def load(self, items: Iterable[ReadItem]) -> None:
        label_ids = self.project.label_ids()
        self._label_names, self._labels_before = set(label_ids), len(set(label_ids.values()))
        row_names, earlier_sets = RowNames(self.project), last_set_id()
        self._screen = Screen(self.project, self.report, self.keep_columns)
        self._readings = Readings(
            project=self.project,
            report=self.report,
            accepted=self.accepted,
            preview=self.preview,
            note_labels=self._note_labels,
        )
        batch: list[Incoming] = []
        characters = 0
        for item in items:
            if isinstance(item, Incoming):
                if item.table:
                    self._name_row(item, row_names)
                self._screen.apply(item)
                batch.append(item)
                characters += len(item.text)
                characters += len(item.annotations.ann) if item.annotations else 0
            elif isinstance(item, Configuration):
                self._configure(item)
            elif isinstance(item, Remark):
                self.report.add(*item)
                self.report.doubtful_negatives |= item.message.endswith(IF_ALL_READ)
            else:
                self.report.refuse(item)
            if len(batch) + len(self.report) >= _BATCH_DOCUMENTS or characters > _BATCH_CHARACTERS:
                self._store(batch)
                batch, characters = [], 0
        self._screen.tell()
        self._store(batch, is_last=True)
        if self._used_types:
            note_types_of_load(self.project, earlier_sets, self._used_types)

    def _name_row(self, row: Incoming, names: RowNames) -> None:
        text_hash, garbled = _hash(row.text), _garbled_hash(row)
        if garbled and names.has_text(garbled) and not names.has_text(text_hash):
            text_hash = garbled  # so that it is refused, and does not stand beside that one
        own_name = row.name
        if name := names.of_reading(own_name, text_hash):
            row.name = name
            return
        if (column := names.settle(row, text_hash)) and is_identifier(column):
            self._screen.note_name(row, column)
            if not self.preview:
                row.name = names.rename(row.name, own_name, text_hash)
        if row.reader:
            names.note_reading(own_name, text_hash, row.name)

    def _configure(self, conf: Configuration) -> None:
        declared, only = scheme_in(conf).labels, self.labels
        try:
            self._note_labels(x.name for x in declared if only is None or {*x.words} & only)
            if not self.preview:
                with transaction.atomic():
                    self.project.lock()
                    with self.around(()):
                        configure(self.project, conf, self.labels)
        except UserError as error:
            self.report.add(Outcome.REFUSED, conf.where, str(error))

    def _note_labels(self, names: Iterable[str]) -> None:
        unknown = (name for name in names if name not in self._label_names)
        if new := dict.fromkeys(x for x in unknown if underscored(x) not in self._label_names):
            check_room(self._labels_before + len(self.report.labels) + len(new))
            self._label_names.update(new)
            self.report.labels.update(new)

    @transaction.atomic
    def _store(self, batch: list[Incoming], *, is_last: bool = False) -> None:
        self.confirm()
        self.project.lock()
        # A preview has no database to remember its earlier batches by.
        self._known = self._known if self.preview else {}
        for name, known in self._stored([document.name for document in batch]).items():
            self._known.setdefault(name, known)
        self._readings.begin(batch)
        plan = _Plan()
        for document in batch:
            try:
                (self._place_suggested if self.as_suggestions else self._place)(document, plan)
            except UserError as error:
                self.report.add(Outcome.REFUSED, document.where, str(error), document.name)
        if is_last:
            self._readings.tell()
        with self.around(batch):
            if not self.preview:
                self._write(plan)
                self._screen.save_choice(self.user)
        self.report.flush()

    def _stored(self, names: list[str]) -> dict[str, _Known]:
        documents = self.project.documents.filter(name__in=names)
        # Locked as an edit locks them, and before their work is read.
        rows = list(documents.select_for_update().values_list("name", "text_hash", "ann", "status"))
        work: dict[str, bool] = {}
        sets = AnnotationSet.objects.filter(document__in=documents)
        for name, *facts in sets.values_list("document__name", "kind", "reader", "status"):
            work[name] = work.get(name, True) and facts == [SetKind.LOADED, "", Status.OPEN]
        return {
            name: _Known(
                text_hash, hash(ann), name in work, work.get(name, False), own != Status.OPEN
            )
            for name, text_hash, ann, own in rows
        }

    def _status(self, document: Incoming) -> str | None:
        """Of the work that it brings, if it brings any. A text alone is never a true negative."""
        if document.annotations is None:
            return None
        # What is flagged in a file without mentions may be a mention that could not be read.
        is_sound = document.annotations.mentions or all(
            remark.outcome != Outcome.FLAGGED for remark in document.remarks
        )
        status = document.status or (Status.ACCEPTED if self.accepted and is_sound else Status.OPEN)
        read = document.annotations
        is_empty = not (read.ann or read.mentions or read.details)
        return None if status == Status.OPEN and is_empty else str(status)

    def _place(self, document: Incoming, plan: _Plan) -> None:
        name, status, text_hash = document.name, self._status(document), _hash(document.text)
        ann_hash = hash(document.annotations.ann if document.annotations else "")
        if not (is_reading := self._readings.takes(document)):
            stated = document.status
            self.report.annotated += document.annotations is not None and stated is None
            self.report.unfinished += self.accepted and stated not in (None, Status.ACCEPTED)
        known = self._known.get(name)
        if known and known.text_hash != text_hash:
            advice = self._advice_on_taken_name(document, known)
            raise UserError(f"“{name}” is the name of another text, which is kept. {advice}")
        if known and (cells := self._screen.chosen_cells(document)):
            plan.cells[name] = cells
        if is_reading:
            self._place_reading(document, status, plan)
            return
        if known and (status is None or known.has_work):
            may_differ = status and (known.ann_hash != ann_hash or has_fields(document))
            if may_differ and not is_stored_work(self.project, document):
                raise UserError(f"“{name}” has other annotations already, which are kept.")
            message = "It is in the project already."
            if name in plan.cells:
                message = "It is in the project already, and gets the chosen columns that it lacks."
            if known.can_accept and status == Status.ACCEPTED:
                plan.accepted.append(name)
                message = "It was in the project already, and is now accepted."
            self.report.add(Outcome.DUPLICATE, document.where, message, name)
            return
        notes = self._note_encoding(document)
        notes += [r.message for r in document.remarks if r.outcome == Outcome.LOADED]
        if status and document.annotations:
            mentions = document.annotations.mentions
            self._note_labels(mention.label for mention in mentions)
            self.report.mentions += len(mentions)
            self.report.true_negatives += status == Status.ACCEPTED and not mentions
            plan.work.append(
                LoadedWork(name, document.text, document.annotations, status, bool(known))
            )
            self._readings.note_other_work(name)
            stated = f", {status}" if document.status or not self.preview else ""
            notes.append(f"{count(len(mentions), 'mention')}{stated}.")
        notes += self._opening(document)
        if not known:
            plan.new.append(document)
        self._known[name] = _Known(text_hash, ann_hash, status is not None)
        self.report.add(Outcome.LOADED, document.where, " ".join(notes), name)
        for remark in document.remarks:
            if remark.outcome != Outcome.LOADED:
                self.report.add(*remark, name)

    def _place_reading(self, document: Incoming, status: str | None, plan: _Plan) -> None:
        known = self._known.get(document.name)
        new = None if known else self._note_encoding(document) + self._opening(document)
        self._readings.place(document, status, new)
        if not known:
            plan.new.append(replace(document, annotations=None))  # no one reader's .ann is its own
            known = _Known(_hash(document.text), hash(""), has_work=False)
        self._known[document.name] = (
            known._replace(has_work=True, can_accept=False) if status else known
        )

    def _note_encoding(self, document: Incoming) -> list[str]:
        if document.encoding == "utf-8":
            return []
        if not document.encoding.startswith("utf"):
            self.report.encodings[document.encoding] = None
        return [f"Read as {encoding_name(document.encoding)}."]

    def _opening(self, document: Incoming) -> list[str]:
        """A preview quotes it, so that a wrong column or encoding shows before it is stored."""
        return [f"“{shorten(document.text[:200], 70, placeholder=' …')}”"] if self.preview else []

    def _place_suggested(self, document: Incoming, plan: _Plan) -> None:
        """Its text is placed as any other, and nothing of it becomes work."""
        read, name = document.annotations, document.name
        document.annotations = document.status = None
        reader, document.reader = document.reader, ""
        if (
            reader
            and read
            and read.mentions
            and self._suggesters.setdefault(name, reader) != reader
        ):
            message = f"It has {self._suggesters[name]}’s work as suggestions, and not {reader}’s."
            self.report.add(Outcome.SKIPPED, document.where, message, name)
            return
        if read is None or not read.mentions:
            self._place(document, plan)
            return
        self._note_labels(mention.label for mention in read.mentions)
        known, said = self._known.get(name), f"{count(len(read.mentions), 'suggestion')}."
        if known and known.text_hash == _hash(document.text):
            if known.is_finished:
                message = "It is finished, so it gets no suggestions."
                self.report.add(Outcome.SKIPPED, document.where, message, name)
                return
            self.report.add(
                Outcome.LOADED, document.where, f"It is in the project already. {said}", name
            )
            for remark in (x for x in document.remarks if x.outcome != Outcome.LOADED):
                self.report.add(*remark, name)
        else:
            document.remarks.append(Remark(Outcome.LOADED, document.where, said))
            self._place(document, plan)
        self.report.suggestions += len(read.mentions)
        plan.suggested[name] = Suggested(document.text, read)

    def _advice_on_taken_name(self, document: Incoming, known: _Known) -> str:
        if known.text_hash == _garbled_hash(document):
            return "That is this one, misread as Windows-1252. Delete it, and load the file again."
        if document.table:
            self.report.ask(document.table, "name", [])
            return "Number the rows instead (on the command line, with --name-column '')."
        if document.where.lower().endswith(".docx"):
            return (
                "If it is the same file, an earlier Suture read it without its symbols, "
                "checkboxes or list numbers. To have today's reading, delete that document "
                "or rename this file."
            )
        return "Rename this one, or load the folder above it so that their paths differ."

    def _write(self, plan: _Plan) -> None:
        rows = []
        for document in plan.new:
            text_hash = self._known[document.name].text_hash
            rows.append((document, text_hash, self.split or document.split or split_of(text_hash)))
        insert_documents(self.project, rows, {work.name: work.status for work in plan.work})
        insert_work(self.project, plan.work)
        accept_loaded_work(self.project, plan.accepted)
        works = [*plan.work, *self._readings.write()]
        self._used_types |= {type_of(x) for work in works for x in work.annotations.details}
        insert_missing_cells(self.project, plan.cells)
        store_suggestions(self.project, plan.suggested)
