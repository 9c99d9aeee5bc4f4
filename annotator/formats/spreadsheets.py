"""Writing tables for a spreadsheet, in which people's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from annotator.errors import UserError
from annotator.formats.limits import MB

Row = Sequence[str | float]
CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
WORKBOOK_MARK = "Exported by Suture"
_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's limits
_CUT = " … [cut]"


def xlsx_content(
    sheets: Mapping[str, Iterable[Row]], *, in_memory: bool = False
) -> Iterator[bytes]:
    """Each sheet begins with its header. One that is too long goes on in further sheets."""
    if in_memory:
        _write_book(Workbook(packed := BytesIO(), {"in_memory": True}), sheets)
        yield packed.getvalue()
        return
    with TemporaryDirectory() as folder:  # which only this user can read
        file = Path(folder, "book.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            _write_book(Workbook(file, options), sheets)
        except (OSError, FileCreateError) as error:
            raise UserError(f"A workbook needs room for temporary files ({error}).") from error
        with file.open("rb") as content:
            yield from iter(partial(content.read, MB), b"")


def _write_book(book: Workbook, sheets: Mapping[str, Iterable[Row]]) -> None:
    with book:
        book.set_properties({"comments": WORKBOOK_MARK})
        for name, rows in sheets.items():
            _write_sheets(book, name, iter(rows))


def _write_sheets(book: Workbook, name: str, rows: Iterator[Row]) -> None:
    header, bold = next(rows), book.add_format({"bold": True})
    if len(header) > _COLUMNS:
        raise UserError(f"A sheet holds {_COLUMNS:,} columns, not {len(header):,}. Choose CSV.")
    for number in count(1):
        sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 36)
        sheet.set_column(1, len(header), 16)
        for at, row in enumerate(chain([header], islice(rows, _ROWS - 1))):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(at, column, cell)
                elif cell:
                    sheet.write_string(at, column, _fitted(cell), None if at else bold)
        if (following := next(rows, None)) is None:
            return
        rows = chain([following], rows)


def _fitted(cell: str) -> str:
    """Excel counts UTF-16 units."""
    if len(units := cell.encode("utf-16-le")) <= 2 * _CHARACTERS:
        return cell
    return units[: 2 * (_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def csv_content(header: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    """With the mark by which Excel knows UTF-8, and no cell that it would take for a formula."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    # Quoted throughout, since an Excel that separates by semicolons would start a cell at one.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    buffer.write(",".join(map(_heading, header)) + "\r\n")
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        if buffer.tell() > 65536:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _heading(name: str) -> str:
    """One that holds more than words may be a person's, and is quoted as their cells are."""
    return name if re.fullmatch(r"[\w ]*", name) else '"' + _as_text(name).replace('"', '""') + '"'


def _as_text(cell: str) -> str:
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if risky else cell
