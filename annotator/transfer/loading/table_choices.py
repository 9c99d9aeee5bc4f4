"""What becomes of each table of a load and of its columns, as guessed or as chosen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from annotator.accounts.models import User
from annotator.corpus.models import Outcome, Project
from annotator.formats.columns import ColumnChoice
from annotator.formats.identifiers import is_identifier
from annotator.formats.records import Incoming, ReadItem
from annotator.projects.naming import namesake
from annotator.scheme.fields import add_field, change_field
from annotator.transfer.loading.report import Report

_MOST_TABLES = 20  # in a load whose preview offers each one's columns


class TableChoices:
    def __init__(self, project: Project, given: Mapping[str, Any]) -> None:
        self._project = project
        self._chosen = {choice["table"]: choice for choice in given.get("columns", ())}
        self.default = ColumnChoice(
            given.get("text_column"), given.get("name_column"), tell=self._note_columns
        )
        self.by_table = {
            table: ColumnChoice(
                x.get("text"), x.get("name"), x.get("is_left_out", False), self._note_columns
            )
            for table, x in self._chosen.items()
        }
        self._columns: dict[str, list[str]] = {}
        self._roles: dict[str, tuple[str, str]] = {}  # the columns of texts and of names
        self._rows: Counter[str] = Counter()

    def _note_columns(self, table: str, columns: list[str]) -> None:
        self._columns[table] = columns

    def _with_role(self, table: str, role: str) -> list[str]:
        """Those of its other columns that were chosen as "as_fields" or to be "without"."""
        chosen = self._chosen.get(table, {}).get(role, ())
        return [x for x in chosen if x not in self._roles.get(table, ())]

    def metadata_columns(self, table: str) -> Sequence[str]:
        others = (*self._roles.get(table, ()), *self._with_role(table, "without"))
        return [x for x in self._columns.get(table, ()) if x not in others]

    def apply(self, item: ReadItem) -> None:
        if isinstance(item, Incoming) and item.table:
            self._rows[item.table] += 1
            name = item.name_column or self._roles.get(item.table, ("", ""))[1]
            self._roles[item.table] = item.text_column, name
            for column in self._with_role(item.table, "without"):
                item.metadata.pop(column, None)

    def store_fields(self, user: User | None) -> None:
        """Each chosen column fills a field, which is added if there is none of its name."""
        for column in (x for table in self._rows for x in self._with_role(table, "as_fields")):
            fields = list(self._project.field_types.all())
            if any(x.column == column for x in fields):
                continue
            if (own := namesake(fields, column)) and not own.column:
                change_field(type_=own, user=user, column=column)
            else:
                name = f"{column[:90]} (loaded)" if own else column[:100]
                add_field(project=self._project, user=user, name=name, column=column)

    def tell(self, report: Report) -> None:
        for table in self._rows:
            if listed := ", ".join(f'"{x}"' for x in self._with_role(table, "without")):
                report.add(Outcome.SKIPPED, table, f"These columns are left out: {listed}.")
        if len(self._columns) > _MOST_TABLES:
            return
        filling = set(self._project.field_types.values_list("column", flat=True))
        for table, columns in self._columns.items():
            text, name = self._roles.get(table, ("", ""))
            fields = {*filling, *self._with_role(table, "as_fields")}
            report.add_table(
                table=table,
                documents=self._rows[table],
                text=text,
                name=name,
                name_identifies=bool(name) and is_identifier(name),
                columns=[x for x in columns if x != text],
                as_fields=[x for x in self.metadata_columns(table) if x in fields],
            )
