"""Metadata that a table now has otherwise than when its documents were loaded."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Max

from annotator.corpus.models import Document, Metadatum, Outcome, Project
from annotator.formats.identifiers import is_identifier
from annotator.formats.records import Incoming
from annotator.projects.metadata import is_withheld, set_cell
from annotator.transfer.loading.report import Report
from annotator.transfer.loading.table_choices import TableChoices
from annotator.wording import count


class CorrectedCells:
    def __init__(self, project: Project, report: Report, tables: TableChoices) -> None:
        self._project, self._report, self._tables = project, report, tables
        self._last_before = Document.objects.aggregate(last=Max("id"))["last"] or 0
        self._met: set[int] = set()  # of two rows for one document, the first counts
        self._documents: Counter[str] = Counter()  # by table
        self._keys: dict[str, dict[str, str]] = defaultdict(dict)  # each with an example

    def compare(self, batch: Sequence[Incoming], *, update: bool) -> None:
        """Call it once the batch is placed and before its report is flushed."""
        sound = self._report.not_refused()
        rows = {x.name: x for x in reversed(batch) if x.table and x.name in sound}
        documents = self._project.documents.filter(name__in=rows, pk__lte=self._last_before)
        names = {pk: x for pk, x in documents.values_list("id", "name") if pk not in self._met}
        self._met.update(names)
        stored: dict[int, dict[str, str]] = defaultdict(dict)
        cells = Metadatum.objects.filter(document__in=names)
        for pk, key, value in cells.values_list("document", "key", "value"):
            stored[pk][key] = value
        for pk, name in names.items():
            if not (changed := self._changed(rows[name], stored[pk])):
                continue
            self._documents[rows[name].table] += 1
            for key, value in changed.items():
                old, new = (f"“{x[:40]}”" if x else "nothing" for x in (stored[pk].get(key), value))
                self._keys[rows[name].table].setdefault(key, f" (in {name}, {old} becomes {new})")
                if update:
                    set_cell(pk, key, value or None)

    def _changed(self, row: Incoming, stored: dict[str, str]) -> dict[str, str]:
        """An emptied cell is blank. A column that the table lacks, or that is withheld, stays."""
        columns = (x for x in self._tables.metadata_columns(row.table) if x in stored)
        emptied = {x: "" for x in columns if not is_withheld(self._project, x, stored[x])}
        return {
            key: value
            for key, value in (emptied | row.metadata).items()
            if value != stored.get(key) and (key in stored or not is_identifier(key))
        }

    def tell(self, *, update: bool, preview: bool) -> None:
        """Only a preview quotes cells, since a load's report outlasts its documents."""
        self._report.other_metadata = self._documents.total()
        for table, documents in self._documents.items():
            listed = ", ".join(f'"{key}"{x * preview}' for key, x in self._keys[table].items())
            what = f"The metadata of {count(documents, 'document')}"
            if update:
                verb = "will be" if preview else "is"
                self._report.add(Outcome.REPAIRED, table, f"{what} {verb} updated: {listed}.")
            else:
                self._report.add(
                    Outcome.SKIPPED,
                    table,
                    f"{what} differs from what is stored, which is kept: {listed}. To update it, "
                    "say so (on the command line, with --update-metadata).",
                )
