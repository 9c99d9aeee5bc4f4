"""A project's reference work, or one person's own, as files. It streams, and needs no worker."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from django.db.models import Q, QuerySet

from annotator.accounts.models import User
from annotator.annotations import documents
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.fields import filled_from
from annotator.annotations.selectors import mentions_by_set
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, Status
from annotator.database.snapshot import snapshot
from annotator.errors import ConflictError, UserError
from annotator.formats import export_files, targets
from annotator.formats.export_files import File
from annotator.formats.export_folder import write_folder
from annotator.formats.own_files import check_replaceable_by_export
from annotator.formats.records import Outgoing
from annotator.projects.description import scheme_of
from annotator.projects.metadata import metadata_of
from annotator.transfer.suggested_work import suggested_work

Selection = Literal["accepted", "all", "suggestions"]
SELECTIONS = ("accepted", "all", "suggestions")
_NO_FOLDERS = {".ann", ".csv", ".docx", ".gz", ".json", ".jsonl", ".tar", ".tsv", ".txt", ".xlsx"}


@dataclass(kw_only=True)
class Export:
    project: Project
    format: str = "brat"
    selection: Selection = "accepted"
    person: User | None = None
    on_progress: Callable[[int], None] = lambda _: None
    written: int = 0  # documents, so far

    def __post_init__(self) -> None:
        if self.person and self.selection == "suggestions":
            raise UserError("Suggestions are no person's work. Choose one or the other.")

    def note(self, by: User | None) -> None:
        whose = f", {self.person.username}’s own work" if self.person else ""
        record(Action.EXPORTED, by, self.project, f"{self.selection} as {self.format}{whose}")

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
            scheme, documents = scheme_of(project), self._documents()
            if self.format == "jsonl":
                yield File("documents.jsonl", export_files.json_lines_content(documents, scheme))
            elif self.format == "csv":
                yield from export_files.table_files(
                    documents, scheme, are_suggested=self.selection == "suggestions"
                )
            else:
                yield from export_files.brat_files(documents, scheme)

    def as_one_file(self, *, zipped: bool = False) -> Generator[bytes, None, None]:
        """A zip for brat, and otherwise the format's first file."""
        with closing(self.files()) as files:
            if zipped or self.format == "brat":
                yield from targets.zipped(files)
            else:
                yield from next(files).content

    def write(self, out: Path) -> None:
        suffix = "" if out.is_dir() else out.suffix.lower()
        try:
            if suffix == ".zip" or (suffix == f".{self.format}" and self.format != "brat"):
                check_replaceable_by_export(out)
                with closing(self.as_one_file(zipped=suffix == ".zip")) as content:
                    targets.write_file(out, content)
            elif suffix in _NO_FOLDERS:
                own = "" if self.format == "brat" else f", a .{self.format}"
                raise UserError(
                    f"An export as {self.format} is no {suffix} file. Name a folder{own} or a .zip."
                )
            else:
                with closing(self.files()) as files:
                    write_folder(out, files, self._subject)
        except OSError as error:
            raise UserError(f"The export could not be written to {out}: {error}") from error

    @property
    def _subject(self) -> str:
        """In a folder, an export replaces only an earlier one of the same."""
        what = "suggestions" if self.selection == "suggestions" else "work"
        whose = f"{self.person.username}’s" if self.person else "the"
        return f"{whose} {what} in {self.project.name}, as {self.format}"

    def _documents(self) -> Iterator[Outgoing]:
        fields = list(self.project.field_types.exclude(column=""))
        for ids in documents.in_batches(self.chosen, most=500, characters=2_000_000):
            columns = ("id", "set_id", "name", "text", "ann", "work__status", "split")
            rows = list(self.chosen.filter(id__range=(ids[0], ids[-1])).values_list(*columns))
            metadata = metadata_of(self.project, ids)
            set_ids = {row[0]: row[1] for row in rows}
            are_suggested = self.selection == "suggestions"
            suggested = suggested_work(self.project, set_ids) if are_suggested else {}
            stored = () if are_suggested else set_ids.values()
            mentions, details = mentions_by_set(stored), details_by_set(stored)
            for id_, set_id, name, text, ann, status, split in rows:
                own, said, sure = suggested.get(id_) or (mentions[set_id], details[set_id], None)
                base, status = "" if are_suggested else ann, status or Status.OPEN.value
                cells = metadata[id_]
                filled = filled_from(cells, fields) if fields else {}
                yield Outgoing(name, text, base, own, cells, status, split, said, filled, sure)
            self.written += len(rows)
            self.on_progress(self.written)
