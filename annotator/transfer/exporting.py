"""A project's reference work, or one person's own, as files. It streams, and needs no worker."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from annotator.accounts.models import User
from annotator.annotations import documents
from annotator.annotations.authors import LoadedReader
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.fields import filled_from
from annotator.annotations.selectors import mentions_by_set
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, Status
from annotator.database.snapshot import snapshot
from annotator.errors import ConflictError, UserError
from annotator.formats.export_files import FORMATS, Corpus
from annotator.formats.export_writing import write_export
from annotator.formats.records import File, Outgoing
from annotator.formats.redaction.replacing import Redaction
from annotator.learning.suggestions.whole_work import suggested_work
from annotator.projects.description import scheme_of
from annotator.projects.metadata import metadata_of, shown_keys
from annotator.transfer.redacting import LeftoversError, Redactor

Selection = Literal["accepted", "all", "suggestions"]
SELECTIONS = ("accepted", "all", "suggestions")
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 500, 2_000_000


@dataclass(kw_only=True)
class Export:
    project: Project
    format: str = "brat"
    selection: Selection = "accepted"
    person: User | LoadedReader | None = None
    redaction: Redaction | None = None
    anyway: bool = False  # although marked words stand unmarked, or suggestions are outdated
    on_progress: Callable[[int], None] = lambda _: None
    written: int = 0  # documents, so far
    remarks: list[str] = field(default_factory=list)  # on what the format could not hold

    def __post_init__(self) -> None:
        if self.person and self.selection == "suggestions":
            raise UserError("Suggestions are no person's work. Choose one or the other.")
        if self.redaction and (self.person or self.selection != "accepted"):
            raise UserError("A redacted export has only the reference of accepted documents.")

    def note(self, by: User | None) -> None:
        whose = f", {self.person}’s own work" if self.person else ""
        how = f"{self.format}, redacted" if self.redaction else self.format
        record(Action.EXPORTED, by, self.project, f"{self.selection} as {how}{whose}")

    @property
    def chosen(self) -> QuerySet[Document]:
        if self.person:
            statuses = [Status.ACCEPTED] if self.selection == "accepted" else Status.values
            own = documents.with_work(self.project, self.person)
            return own.filter(Q(work__status__in=statuses))
        return {
            "accepted": documents.accepted,
            "all": documents.with_work,
            "suggestions": documents.not_accepted,
        }[self.selection](self.project)

    def files(self) -> Generator[File, None, None]:
        """Use each file's content before asking for the next file."""
        with snapshot():
            project = Project.objects.filter(pk=self.project.pk).first()
            if project is None or project.is_being_deleted:
                raise ConflictError(
                    f"{self.project.name} is being deleted, and some documents are gone already. "
                    "If the deletion was cut off, delete it again."
                )
            self.project = project
            yield from FORMATS[self.format].files(self._corpus())

    def _corpus(self) -> Corpus:
        if self.redaction is None:
            found, scheme = self.documents(), scheme_of(self.project)
        else:
            redactor = self.redactor()
            if not self.anyway and (leftovers := redactor.leftovers()):
                raise LeftoversError(leftovers)
            found, scheme = redactor.documents(), redactor.scheme()
        has_metadata = not self.redaction or self.redaction.keep_metadata
        return Corpus(
            self._counted(found),
            scheme,
            lambda: shown_keys(self.project) if has_metadata else [],
            are_suggested=self.selection == "suggestions",
            remarks=self.remarks,
        )

    def redactor(self) -> Redactor:
        assert self.redaction
        return Redactor(self.project, self.redaction, self.documents)

    def write(self, out: Path) -> None:
        what = "suggestions" if self.selection == "suggestions" else "work"
        whose = f"{self.person}’s" if self.person else "the"
        subject = f"{whose} {what} in {self.project.name}"
        if self.redaction:  # the folder keeps this, and the project's name may identify
            subject = f"the redacted work in project {self.project.pk}"
        write_export(out, self.format, self.files, f"{subject}, as {self.format}")

    def _counted(self, found: Iterator[Outgoing]) -> Iterator[Outgoing]:
        for document in found:
            yield document
            self.written += 1
            if self.written % 100 == 0:
                self.on_progress(self.written)

    def documents(self, order: Sequence[int] | None = None) -> Iterator[Outgoing]:
        """In the order of loading, or in that of these ids."""
        fields = list(self.project.field_types.exclude(column=""))
        are_suggested = self.selection == "suggestions"
        for ids in self._batches(order):
            columns = ("id", "set_id", "name", "text", "ann", "work__status", "split")
            among = Q(id__range=(ids[0], ids[-1])) if order is None else Q(id__in=ids)
            rows = {row[0]: row[1:] for row in self.chosen.filter(among).values_list(*columns)}
            metadata = metadata_of(self.project, ids)
            set_ids = {pk: row[0] for pk, row in rows.items()}
            suggested = suggested_work(self.project, set_ids) if are_suggested else {}
            stored = () if are_suggested else set_ids.values()
            mentions, details = mentions_by_set(stored), details_by_set(stored)
            for id_ in ids:
                set_id, name, text, ann, status, split = rows[id_]
                own, said, sure = suggested.get(id_) or (mentions[set_id], details[set_id], None)
                base, status = "" if are_suggested else ann, status or Status.OPEN.value
                cells = metadata[id_]
                filled = filled_from(cells, fields) if fields else {}
                yield Outgoing(name, text, base, own, cells, status, split, said, filled, sure)

    def _batches(self, order: Sequence[int] | None) -> Iterator[list[int]]:
        if order is None:
            return documents.in_batches(
                self.chosen, most=_BATCH_DOCUMENTS, characters=_BATCH_CHARACTERS
            )
        sizes = dict(self.chosen.values_list("id", Length("text")))
        return documents.batched(
            ((pk, sizes[pk]) for pk in order), _BATCH_DOCUMENTS, _BATCH_CHARACTERS
        )
