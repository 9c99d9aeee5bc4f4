"""A table with one document a row, whichever file it came from."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice

from annotator.formats import limits
from annotator.formats.columns import (
    ColumnChoice,
    Columns,
    choose_columns,
    heads_mentions,
    is_known_column,
)
from annotator.formats.names import safe_name
from annotator.formats.plain_text import check_document, check_storable
from annotator.formats.records import FormatError, Incoming, ReadItem, Remark

Row = tuple[int, Sequence[str]]  # its line or row number, and its cells
_SAMPLE = 50  # rows among which the header is looked for
_LONGEST_HEADING = 64  # characters


def read_table(
    rows: Callable[[], Iterator[Row]], *, where: str, stem: str, unit: str, choice: ColumnChoice
) -> Iterator[ReadItem]:
    """`rows` is called twice: to choose the columns, and to read the documents."""
    sample = list(islice(_filled(rows()), _SAMPLE))
    start, header = _find_header([cells for _, cells in sample], choice)
    if heads_mentions(header):
        raise FormatError(
            where, "It is a table of mentions. Save it as CSV, with its header at the top."
        )

    def records() -> Iterator[tuple[int, Sequence[str]]]:
        for number, cells in islice(_filled(rows()), start, None):
            if [
                cell.strip() for cell in cells
            ] != header:  # a header repeats where files were joined
                yield number, cells

    headings = _headings(header, max((_width(cells) for _, cells in sample[start:]), default=0))
    by_heading = (dict(zip(headings, cells, strict=False)) for _, cells in records())
    columns = choose_columns(by_heading, choice, where)
    if columns is None:
        yield Remark("skipped", where, "It has no rows.")
        return
    if titles := sample[: start - 1 if header else start]:
        yield Remark("skipped", f"{where}, {unit} {titles[0][0]}", "A title above the table.")
    for ordinal, (number, cells) in enumerate(records(), start=1):
        place = f"{where}, {unit} {number}"
        if _width(cells) > len(headings):
            cause = f"It has {_width(cells)} cells, and the header {len(headings)}."
            yield FormatError(place, f"{cause} Is a text's separator not in quotes?")
            continue
        # No offsets count them yet, so a cell's line ends need not depend on who saved the file.
        record = {h: re.sub(r"\r\n?", "\n", cell) for h, cell in zip(headings, cells, strict=False)}
        yield document_of(record, columns, table=where, where=place, numbered=f"{stem}/{ordinal}")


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
        if any(map(_is_sentence, filled[at])) and at != wide[0] and usual > 1:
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
        if not any(map(_is_sentence, filled[first])) and any(map(_is_sentence, below)):
            return first + 1, [cell.strip() for cell in sample[first]]
        if usual > 1 and not any(map(_has_digit, filled[first])) and any(map(_has_digit, below)):
            return first + 1, [cell.strip() for cell in sample[first]]
    return (wide[0] if wide else 0), []


def _is_heading(cell: str) -> bool:
    return len(cell) <= _LONGEST_HEADING and any(map(str.isalpha, cell))


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 or (" " in cell and cell[-1] in ".!")


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _headings(header: Sequence[str], widest: int) -> list[str]:
    """A distinct name for every column. Without a header, as many as the widest row has."""
    headings: list[str] = []
    for at in range(_width(header) or widest):
        heading = " ".join(header[at].split()) if header else ""
        headings.append(
            heading if heading and heading not in headings else f"{heading} column {at + 1}".strip()
        )
    return headings
