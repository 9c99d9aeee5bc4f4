"""Old Excel workbooks (.xls) and OpenDocument's (.ods), read by calamine."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS, open_zip
from annotator.formats.delimited import read_delimited
from annotator.formats.isolation import isolated
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.records import FormatError, ReadItem, Remark
from annotator.formats.sheets import Sheet, read_sheets
from annotator.formats.sources import Entry
from annotator.formats.tables import Row
from annotator.formats.workbooks import read_workbook, shown_value

_NO_WORKBOOK = "It is a web page or XML, whatever its name says. Open it, and save it as .xlsx."
_FORMATS = (
    "Some cells have a symbol font, or raised or struck-through text, and are read as plain "
    "letters: μg may read mg. Save it as .xlsx, where Suture reads those."
)
# calamine gives no formats, so these are looked for in the styles, and in Excel's FONT records.
_ODS_FORMATS = re.compile(
    rb'font-name="(?:Symbol|Wingdings)|text-position="(?!0)|line-through-style="(?!none)'
)
_XLS_FORMATS = re.compile(
    rb"\x31\0.\0..(?:[\x08-\x0f]\0..[\x90\xbc][\1\2]|....[\x90\xbc][\1\2]"
    rb"(?:[\1\2]\0|.{7}[\0\1](?:S\0?y\0?m\0?b|W\0?i\0?n\0?g\0?d)))",
    re.DOTALL,
)
_CELL_BYTES = 16  # what holding one takes, beside its characters


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    """Programs call any table .xls that Excel can open, so the content decides."""
    content = entry.read(limits.PARSED_WHOLE_BYTES)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        has_formats = bool(_XLS_FORMATS.search(content))
    elif content.startswith(b"PK"):
        archive = open_zip(io.BytesIO(content), entry.where, limits.PARSED_WHOLE_BYTES)
        if "xl/workbook.xml" in archive.namelist():
            yield from read_workbook(entry, options.choice_for)
            return
        try:
            has_formats = bool(_ODS_FORMATS.search(archive.read("content.xml")))
        except (KeyError, *ZIP_ERRORS) as error:
            raise FormatError(entry.where, "It is damaged, or not a workbook.") from error
    elif content[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0\t\n\r ").startswith((b"<", b"MIME-")):
        raise FormatError(entry.where, _NO_WORKBOOK)
    else:
        yield from read_delimited(entry, options.choice_for(entry.where))
        return
    found = isolated(_sheets, content, entry.where)
    sheets = [Sheet(title, is_visible, partial(_rows, rows)) for title, is_visible, rows in found]
    yield from read_sheets(entry, sheets, options.choice_for)
    if has_formats:
        yield Remark("flagged", entry.where, _FORMATS)


def _rows(rows: list[Row], _: str) -> Iterator[Row]:
    return iter(rows)


def _sheets(content: bytes, where: str) -> list[tuple[str, bool, list[Row]]]:
    import python_calamine as calamine

    sheets, size = [], 0
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for at, about in enumerate(book.sheets_metadata):
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_index(at)
            if sheet.width > limits.COLUMNS:
                raise FormatError(where, f"It is over the limit of {limits.COLUMNS:,} columns.")
            rows: list[Row] = []
            values: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            for number, row in enumerate(values, start=1):
                cells = [
                    x.value if isinstance(x, calamine.CellError) else shown_value(x) for x in row
                ]
                if any(cells):
                    rows.append((number, cells))
                    size += sum(map(len, cells)) + _CELL_BYTES * (len(cells) + 10)
                if size > limits.PARSED_WHOLE_BYTES:
                    limit = limits.megabytes(limits.PARSED_WHOLE_BYTES)
                    raise FormatError(
                        where, f"Its cells are over the limit of {limit}. Save it as CSV."
                    )
            sheets.append((about.name, about.visible == calamine.SheetVisibleEnum.Visible, rows))
    except calamine.PasswordError as error:
        raise FormatError(where, "It has a password. Save a copy without one.") from error
    except calamine.CalamineError as error:
        raise FormatError(where, "It is damaged, too large, or not a workbook.") from error
    return sheets


KIND = Kind(_read, (".xls", ".ods"))
