"""Excel workbooks (.xlsx). Each visible sheet is a table."""

import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.archives import open_zip
from annotator.formats.columns import ColumnChoice
from annotator.formats.fonts import in_font, in_position
from annotator.formats.records import FormatError, ReadItem
from annotator.formats.sheets import Sheet, read_sheets
from annotator.formats.sources import Entry
from annotator.formats.tables import Row

_ESCAPED = re.compile("_x(00[01][0-9A-F])_")  # how Excel writes a control character
_PADDED = re.compile("0{2,}")  # the number format that shows 7 as 007
_FIXED = re.compile(r"0+\.(0+)")  # and 3.1 as 003.10


def visible_sheets(entry: Entry) -> list[tuple[str, Iterator[Row]]]:
    """Each as a message names it, and its rows. A number that Excel has cut is shown as it does."""
    sheets = [sheet for sheet in _sheets(entry) if sheet.sheet_state == "visible"]
    named = [(f"{entry.where}, sheet {sheet.title}", sheet) for sheet in sheets]
    return [(where, _rows(sheet, where, _shown_if_whole)) for where, sheet in named]


def read_workbook(entry: Entry, choice_for: Callable[[str], ColumnChoice]) -> Iterator[ReadItem]:
    sheets = []
    for sheet in _sheets(entry):
        struck: set[int] = set()
        rows = partial(_rows, sheet, struck=struck)
        sheets.append(Sheet(sheet.title, sheet.sheet_state == "visible", rows, struck))
    return read_sheets(entry, sheets, choice_for)


def _sheets(entry: Entry) -> list[Any]:
    import openpyxl

    content = io.BytesIO(entry.read(limits.PARSED_WHOLE_BYTES))
    open_zip(content, entry.where, limits.PARSED_WHOLE_BYTES)
    with _as_workbook(entry.where):
        book = openpyxl.load_workbook(content, read_only=True, data_only=True, rich_text=True)
        return list(book.worksheets)


def _rows(
    sheet: Any, where: str, show: Callable[[Any], str] | None = None, struck: set[int] | None = None
) -> Iterator[Row]:
    """The numbers of the rows with struck-through text are added to `struck`."""
    rows = _stored_rows(sheet)
    for _ in range(_LAST_ROW):
        with _as_workbook(where):
            if (row := next(rows, None)) is None:
                return
            number, cells = row
            shown = [(show or _shown)(cell) for cell in cells]
            if struck is not None and any(x.strike for cell in cells for _, x in _runs(cell)):
                struck.add(number)
        yield number, shown


def _stored_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    """As `iter_rows`, which drops the fonts of text that is stored within its cell."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with sheet._get_source() as source:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        parser = WorkSheetParser(source, sheet._shared_strings, True, *dates, rich_text=True)
        for number, cells in parser.parse():
            yield number, sheet._get_row(cells)


_LAST_ROW = 1_048_576  # Excel's


class _Font(NamedTuple):
    name: str = ""
    position: str = ""
    strike: bool = False


def _runs(cell: Any) -> Iterator[tuple[str, _Font]]:
    """The pieces of a cell's text, each with its own font or the cell's."""
    if not isinstance(cell.value, str | list):
        return
    font = _Font()
    with suppress(IndexError):  # some programs name a style that they don't write
        font = _Font(cell.font.name or "", cell.font.vertAlign or "", bool(cell.font.strike))
    for run in [cell.value] if isinstance(cell.value, str) else cell.value:
        if isinstance(run, str):
            yield run, font
        else:
            own = run.font
            yield run.text, _Font(own.rFont or font.name, own.vertAlign or "", bool(own.strike))


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str | list):
        runs = ((_ESCAPED.sub(lambda x: chr(int(x[1], 16)), text), y) for text, y in _runs(cell))
        return "".join(in_position(in_font(text, font.name), font.position) for text, font in runs)
    if type(value) in (int, float) and value == int(value):
        padded = _PADDED.fullmatch(cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return shown_value(value)


def shown_value(value: object) -> str:
    """A cell's value as a spreadsheet shows it by default."""
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _shown_if_whole(cell: Any) -> str:
    """Excel keeps 15 digits of a number."""
    if type(cell.value) not in (int, float):
        return _shown(cell)
    if abs(cell.value) >= 10**15:
        return f"{cell.value:.5E}"
    if fixed := _FIXED.fullmatch(cell.number_format or ""):
        return f"{cell.value:0{len(fixed[0])}.{len(fixed[1])}f}"
    return _shown(cell)


@contextmanager
def _as_workbook(where: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(
            action="ignore"
        ):  # of styles and extensions, which are not read
            yield
    except Exception as error:  # openpyxl passes on whatever a damaged part causes
        cause = f"It is damaged, or not an Excel workbook ({type(error).__name__})."
        raise FormatError(where, cause) from error
