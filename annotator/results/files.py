"""A table as a spreadsheet."""

from collections.abc import Iterator, Mapping

from django.utils import timezone

from annotator.errors import UserError
from annotator.formats.spreadsheets import Row, csv_content, xlsx_content
from annotator.results.question import Axis
from annotator.results.rolling_up import rule_of
from annotator.results.table import NONE, Table, Tally
from annotator.terminology.models import Terminology

MEASURES = ("mentions", "documents")
_MOST_COLUMNS, _MOST_CELLS = 8_000, 3_000_000
_LEFT_OUT = {"someone_elses": "someone else’s"}


def as_csv(table: Table, measure: str) -> Iterator[bytes]:
    """The suggestions have columns of their own."""
    header, *rows = _grid(table, table.tallies, MEASURES.index(measure))
    return csv_content(list(map(str, header)), rows)


def as_workbook(table: Table, filters: Mapping[str, object]) -> Iterator[bytes]:
    """The suggestions have sheets of their own."""
    sheets = {}
    for tally in table.tallies:
        for at, measure in enumerate(MEASURES):
            name = f"Suggested {measure}" if tally is table.suggested else measure.capitalize()
            sheets[name] = _grid(table, [tally], at, order=0)
    return xlsx_content(sheets | {"About": list(_about(table, filters))})


def _grid(table: Table, tallies: list[Tally], measure: int, order: int | None = None) -> list[Row]:
    """`order` is the measure that sorts it, if another: a workbook's sheets line up."""
    order = measure if order is None else order
    rows, columns = table.ordered_rows(order), table.ordered_columns(order)
    if len(columns) > _MOST_COLUMNS or len(rows) * len(columns) > _MOST_CELLS:
        raise UserError(
            f"{len(rows):,} rows by {len(columns):,} columns are too many for a spreadsheet. "
            "Choose a higher level, or one label."
        )
    has_codes, axis = any(x.code for _, x in rows), table.question.rows
    titles = [
        f"{x.title} ({x.code})" if x.code not in ("", x.title) else x.title for _, x in columns
    ]
    header: list[str | float] = [title_of(axis), *(["Code"] if has_codes else [])]
    for tally in tallies:
        mark = " (suggested)" if tally is table.suggested else ""
        header += [f"{title}{mark}" for title in (*titles, f"All {MEASURES[measure]}")]
    grid: list[Row] = [header]
    for row, heading in rows:
        # With its terminology before it, a spreadsheet keeps all of a code's digits.
        code = f"{axis.name}:{heading.code}" if heading.code.isdigit() else heading.code
        cells: list[str | float] = [heading.title, *([code] if has_codes else [])]
        for counts in (x.counts for x in tallies):
            cells += [counts.cells.get((row, column), NONE)[measure] for column, _ in columns]
            cells.append(counts.rows.get(row, NONE)[measure])
        grid.append(cells)
    totals: list[str | float] = [f"All {MEASURES[measure]}", *([""] if has_codes else [])]
    for counts in (x.counts for x in tallies):
        totals += [counts.columns.get(column, NONE)[measure] for column, _ in columns]
        totals.append(counts.total[measure])
    return [*grid, totals]


def title_of(axis: Axis) -> str:
    level = f"level {axis.level}" if axis.level.isdecimal() else axis.level
    own = {"words": "Words", "label": "Label", "concept": f"{axis.name} {level}".strip()}
    title = own.get(axis.kind, axis.name)
    return f"{axis.relation or axis.role}: {title}" if axis.is_linked else title


def _about(table: Table, filters: Mapping[str, object]) -> Iterator[Row]:
    question, project = table.question, table.project
    yield "Project", project.name
    yield "Counted at", f"{timezone.now():%Y-%m-%d %H:%M} UTC"
    yield "Label", project.labels.get(pk=question.label).name if question.label else "Any"
    for name, axis in (("Rows", question.rows), ("Columns", question.columns)):
        if axis:
            yield name, title_of(axis) + (f", below {axis.top}" if axis.top and axis.level else "")
            loaded = Terminology.objects.filter(name__iexact=axis.name)
            if axis.kind == "concept" and (terminology := loaded.first()):
                yield f"Release of {terminology.name}", terminology.release
            yield from [("Rule", rule)] if (rule := rule_of(axis)) else []
    yield from ((f"Only documents with {name}", str(x)) for name, x in filters.items() if x)
    yield "Documents", table.documents.count()
    for tally in table.tallies:
        whose = "suggested" if tally is table.suggested else "accepted"
        yield f"Documents counted, {whose}", tally.findings.scope.count()
        yield f"Mentions counted, {whose}", tally.counts.total[0]
        for meaning, mentions in tally.left_out.items():
            yield f"Left out as {_LEFT_OUT.get(meaning, meaning)}, {whose}", mentions
    yield "Totals", "A total counts each mention or document once, so it may be below a sum."
    if table.suggested:
        yield (
            "Suggestions",
            "Nobody has checked these. They are of documents that nobody has begun.",
        )
