"""A table with one document a row, whichever file it came from."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from annotator.formats import limits
from annotator.formats.columns import (
    ColumnChoice,
    Columns,
    choose_columns,
    heads_mentions,
    is_known_column,
)
from annotator.formats.names import safe_name
from annotator.formats.numbered_rows import Record, joined_notes
from annotator.formats.plain_text import check_document, check_storable
from annotator.formats.records import FormatError, Incoming, ReadItem, Remark
from annotator.formats.rich_text import without_markup
from annotator.formats.table_rows import (
    NULLS,
    Mended,
    begins_in_prose,
    has_digit,
    is_clients_line,
    is_key,
    is_sentence,
    mended,
)
from annotator.formats.table_rows import Row as Row

_EXCELS_CELL = 32_767  # UTF-16 units
_CUT = f"It has a cell of exactly {_EXCELS_CELL:,} characters, where Excel cuts a longer text."
_SAMPLE = 50  # rows among which the header is looked for
_LONGEST_HEADING = 64  # characters


class Head(NamedTuple):
    """How a table begins."""

    sample: list[Row]  # its first filled rows
    start: int  # how many of those come before the documents
    header: list[str]  # empty if it has none
    headings: list[str]


def head_of(rows: Iterator[Row], choice: ColumnChoice) -> Head:
    sample = list(islice((x for x in _filled(rows) if not is_clients_line(x[1])), _SAMPLE))
    start, header = _find_header([cells for _, cells in sample], choice)
    widest = max((_width(cells) for _, cells in sample[start:]), default=0)
    return Head(sample, start, header, _headings(header, widest))


def read_table(
    rows: Callable[[], Iterator[Row]], *, where: str, stem: str, unit: str, choice: ColumnChoice
) -> Iterator[ReadItem]:
    """`rows` is called several times. `unit` is "line" in a text file, and "row" in a sheet."""
    head = head_of(rows(), choice)
    if heads_mentions(head.header):
        raise FormatError(
            where, "It is a table of mentions. Save it as CSV, with its header at the top."
        )
    clients_lines: set[int] = set()
    columns: Columns | None = None

    def records() -> Iterator[Record]:
        return _records(rows(), head, columns, clients_lines, may_be_cut=unit == "line")

    columns = choose_columns((record.cells for record in records()), choice, where)
    if columns is None:
        yield Remark("skipped", where, "It has no rows.")
        return
    if notes := joined_notes(records, head.headings, columns.text, where):
        # A note's id repeats among the rows, so only among the notes can it prove to be a name.
        blank = dict.fromkeys(head.headings, "")
        again = choice._replace(text=columns.text, tell=lambda *_: None)
        columns = choose_columns((blank | x.cells for x in notes()), again, where) or columns
    if titles := head.sample[: head.start - 1 if head.header else head.start]:
        yield Remark("skipped", f"{where}, {unit} {titles[0][0]}", "A title above the table.")
    for ordinal, record in enumerate((notes or records)(), start=1):
        place = f"{where}, {unit} {record.number}"
        yield from _items(record, columns, table=where, where=place, numbered=f"{stem}/{ordinal}")
    for number in sorted(clients_lines):
        yield Remark("skipped", f"{where}, {unit} {number}", "A database client's own line.")


def _records(
    rows: Iterator[Row],
    head: Head,
    columns: Columns | None,
    clients_lines: set[int],
    *,
    may_be_cut: bool,
) -> Iterator[Record]:
    """The rows below the header. The numbers of a client's own are added to `clients_lines`."""
    above = head.sample[head.start - 1][0] if head.start else 0
    rows = dropwhile(lambda row: row[0] <= above, rows)
    width = len(head.header) if may_be_cut else 0
    below = head.sample[head.start :]
    are_whole = 2 * sum(len(cells) >= width for _, cells in below) >= len(below)
    are_keyed = width > 1 and 2 * sum(is_key(cells) for _, cells in below) >= len(below)
    # "null" is no text and no name, but as metadata it may be a genotype.
    nulls = {x: NULLS if columns and x not in columns else NULLS | {"null"} for x in head.headings}
    for number, cells in _filled(mended(rows, head.header) if width > 1 else rows):
        if [cell.strip() for cell in cells] == head.header:  # it repeats where files were joined
            continue
        if is_clients_line(cells):
            clients_lines.add(number)
            continue
        remarks, fault = [], ""
        if _width(cells) > len(head.headings):
            fault = f"It has {_width(cells)} cells, and the header {len(head.headings)}."
            fault += " Is a text's separator not in quotes?"
        elif isinstance(cells, Mended):
            message = (
                f"A line break without quotes cuts it. It is read up to line {cells.last_line}."
            )
            remarks.append(("flagged", message))
        elif width and are_whole and len(cells) < len(head.headings):
            message = "It has fewer cells than the header. Has a line break without quotes cut it?"
            remarks.append(("flagged", message))
        elif are_keyed and begins_in_prose(cells):
            message = "Its first cell is unlike the other rows'. Is it the rest of the row above?"
            remarks.append(("flagged", message))
        if any(map(_is_cut_by_excel, cells)):
            remarks.append(("flagged", _CUT))
        found = zip(head.headings, cells, strict=False)
        filled = {h: "" if x.strip() in nulls[h] else x for h, x in found}
        yield Record(number, filled, remarks, fault)


def _is_cut_by_excel(cell: str) -> bool:
    if not _EXCELS_CELL // 2 < len(cell) <= _EXCELS_CELL:
        return False
    return _EXCELS_CELL in (len(cell), len(cell.encode("utf-16-le", "replace")) // 2)


def _items(
    record: Record, columns: Columns, *, table: str, where: str, numbered: str
) -> Iterator[ReadItem]:
    if record.fault:
        yield FormatError(where, record.fault)
        return
    remarks = [Remark(outcome, where, message) for outcome, message in record.remarks]
    cells = {}
    for heading, cell in record.cells.items():
        # No offsets count them yet, so a cell's line ends need not depend on who saved the file.
        cells[heading] = cell = cell.replace("\r\n", "\n").replace("\r", "\n")
        try:
            cells[heading], said = without_markup(cell, where)
            remarks += said
        except FormatError as error:
            if heading == columns.text:  # any other cell stays as it is
                yield FormatError(where, " ".join([error.cause, *(x.message for x in remarks)]))
                return
    document = document_of(cells, columns, table=table, where=where, numbered=numbered)
    if isinstance(document, Incoming):
        document.remarks += dict.fromkeys(remarks)
        document.caution = caution_of(document.remarks)
    elif isinstance(document, Remark):
        said = [document, *(x for x in remarks if x.outcome == "flagged")]
        document = document._replace(message=" ".join(x.message for x in said))
    yield document


def caution_of(remarks: Sequence[Remark]) -> str:
    """What those who annotate a document should know of how it was read."""
    return " ".join(x.message for x in remarks if x.outcome == "flagged")


def document_of(
    record: Mapping[str, str], columns: Columns, *, table: str, where: str, numbered: str
) -> ReadItem:
    text = record.get(columns.text, "")
    if not text.strip():
        return Remark("skipped", where, f'Its "{columns.text}" is empty.')
    named = record.get(columns.name, "").strip() if columns.name else ""
    metadata = {k: v.strip() for k, v in record.items() if k not in columns and v.strip()}
    try:
        check_document(text, where)
        check_metadata(metadata, where)
        numbered = safe_name(numbered, where)
        name = name_in(named, where) if named else numbered
    except FormatError as error:
        return error
    document = Incoming(where, name, text, metadata=metadata, table=table, numbered=numbered)
    document.text_column = columns.text
    document.name_column = columns.name if named and columns.name else ""
    return document


def name_in(cell: str, where: str) -> str:
    # A file's name, or a whole number that has been through a program that knows only decimals.
    return safe_name(re.sub(r"(?i)(?<=.)\.txt$|^([0-9]+)\.0$", r"\1", cell), where)


def check_metadata(metadata: Mapping[str, str], where: str) -> None:
    check_storable("".join(chain(metadata, metadata.values())), where)
    if any(len(key) > limits.NAME_CHARACTERS for key in metadata):
        cause = f"A column's name is over the limit of {limits.NAME_CHARACTERS} characters."
        raise FormatError(where, cause)


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    return (row for row in rows if _width(row[1]))


def _width(cells: Sequence[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _find_header(sample: Sequence[Sequence[str]], choice: ColumnChoice) -> tuple[int, list[str]]:
    """Where the documents start among the filled rows, and the header, if there is one."""
    filled = [[cell.strip() for cell in cells if cell.strip()] for cells in sample]
    counts = sorted(map(len, filled))
    usual = counts[len(counts) // 2] if counts else 0
    # A title fills fewer cells than the table's rows do.
    wide = [at for at, cells in enumerate(filled) if len(cells) >= min(usual, 2)]
    wanted = {name.casefold() for name in (choice.text, choice.name) if name}
    for at in wide:
        if any(map(is_sentence, filled[at])) and at != wide[0] and usual > 1:
            break
        named = any(is_known_column(cell) or cell.casefold() in wanted for cell in filled[at])
        if (
            named
            and all(map(_is_heading, filled[at]))
            and (len(filled[at]) >= usual or at == wide[0])
        ):
            return at + 1, [cell.strip() for cell in sample[at]]
    first = next((at for at in wide if len(filled[at]) >= usual), 0)
    if filled and all(map(_is_heading, filled[first])):
        below = [cell for cells in filled[first + 1 :] for cell in cells]
        # With no known name, a header differs from the rows by being no running text.
        if not any(map(is_sentence, filled[first])) and any(map(is_sentence, below)):
            return first + 1, [cell.strip() for cell in sample[first]]
        if usual > 1 and not any(map(has_digit, filled[first])) and any(map(has_digit, below)):
            return first + 1, [cell.strip() for cell in sample[first]]
    return (wide[0] if wide else 0), []


def _is_heading(cell: str) -> bool:
    return len(cell) <= _LONGEST_HEADING and any(map(str.isalpha, cell))


def _headings(header: Sequence[str], widest: int) -> list[str]:
    """A distinct name for every column. Without a header, as many as the widest row has."""
    headings: list[str] = []
    for at in range(_width(header) or widest):
        heading = " ".join(header[at].split()) if header else ""
        headings.append(
            heading if heading and heading not in headings else f"{heading} column {at + 1}".strip()
        )
    return headings
