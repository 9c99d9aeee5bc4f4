"""Keeping the columns that may identify a person out of a load, unless they are chosen."""

from collections import defaultdict
from collections.abc import Collection

from annotator.accounts.models import User
from annotator.corpus.models import Metadatum, Outcome, Project
from annotator.formats.columns import plain
from annotator.formats.records import Incoming
from annotator.projects.metadata import is_withheld, set_chosen
from annotator.transfer.loading.report import Report
from annotator.wording import count

_FILES_NAMED = 3


class Screen:
    def __init__(self, project: Project, report: Report, keep: Collection[str]) -> None:
        self._project, self._report = project, report
        self._keep = {plain(column): column for column in keep}
        self._met: set[str] = set()  # of `_keep`
        self._to_choose: set[str] = set()
        self._inherited: dict[str, None] = {}  # chosen since an export's project had
        self._is_new: dict[str, bool] = {}
        self._left_out: dict[str, dict[str, None]] = defaultdict(dict)  # by table
        self._names: dict[tuple[str, str], int] = defaultdict(int)  # by table and column

    def apply(self, document: Incoming) -> None:
        """Take out of its metadata what is not to be stored."""
        for key, value in list(document.metadata.items()):
            if is_kept := bool(self._keep) and plain(key) in self._keep:
                self._met.add(plain(key))
            if not is_withheld(self._project, key, value):
                continue
            if key in document.chosen_columns and not is_kept:
                # An export brings its project's choice, but can't undo this project's own.
                if self._has_none(key):
                    self._to_choose.add(key)
                    self._inherited[key] = None
                continue
            self._report.identifier_columns[key] = None
            if is_kept:
                self._to_choose.add(key)
            else:
                del document.metadata[key]
                self._left_out[document.table or "Suture's records"][key] = None

    def chosen_cells(self, document: Incoming) -> dict[str, str]:
        """Its metadata that an earlier load may have left out, and that is now wanted."""
        return {
            key: value
            for key, value in document.metadata.items()
            if key in self._project.chosen_columns or (self._keep and plain(key) in self._keep)
        }

    def note_name(self, document: Incoming, column: str) -> None:
        """The row is a stored document, which loses the name that this column gave it."""
        self._names[document.table, column] += 1

    def _has_none(self, key: str) -> bool:
        if key not in self._is_new:
            stored = Metadatum.objects.filter(document__project=self._project, key=key)
            self._is_new[key] = not (key in self._project.withheld_columns or stored.exists())
        return self._is_new[key]

    def save_choice(self, user: User | None) -> None:
        """In the transaction that stores the columns."""
        if self._to_choose:
            set_chosen(project=self._project, keys=self._to_choose, chosen=True, user=user)
        self._to_choose.clear()

    def tell(self) -> None:
        """Report what stayed out, in one row for all the tables that lost the same columns."""
        tables = defaultdict(list)
        for table, columns in self._left_out.items():
            tables[tuple(columns)].append(table)
        for headings, some in tables.items():
            more = len(some) - _FILES_NAMED
            files = ", ".join(some[:_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
            listed = ", ".join(f'"{heading}"' for heading in headings)
            self._report.add(
                Outcome.SKIPPED,
                f"{files}, {count(len(headings), 'column')}",
                f"Only the columns that may identify a person are left out: {listed}. "
                "To keep one, choose it (on the command line, with --keep-columns).",
            )
        for (table, column), documents in self._names.items():
            self._report.add(
                Outcome.REPAIRED,
                table,
                f'An earlier load named {count(documents, "document")} by "{column}", which may '
                "identify a person. This load renames those, and keeps all work on them.",
            )
        for column in self._inherited:
            self._report.add(
                Outcome.FLAGGED,
                "Suture's records",
                f'"{column}" may identify a person, and the project that exported it shows it. So '
                "does this one, also from later loads, until a manager withholds it in Settings.",
            )
        for column in (self._keep[key] for key in sorted(self._keep.keys() - self._met)):
            self._report.add(
                Outcome.SKIPPED, "--keep-columns", f'No metadata is headed "{column}".'
            )
