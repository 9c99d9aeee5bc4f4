"""One's own terminology as CSV or .xlsx: a row for each code, or for each of a code's terms."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from annotator.formats.columns import plain
from annotator.formats.delimited import delimited_rows
from annotator.formats.names import split_extension
from annotator.formats.plain_text import read_lines
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.facts import (
    Concept,
    Definition,
    Fact,
    Parent,
    Reading,
    Replacement,
    Standing,
    Synonym,
    checked_code,
)
from annotator.formats.terminologies.table_columns import Layout, check_given, find_layout
from annotator.formats.workbooks import visible_sheets

_WORKBOOKS = (".xlsx", ".xlsm")
_SEPARATORS = re.compile(r"[|;\r\n]")
_ACTIVE = {"", "1", "true", "yes", "y", "active", "current"}
_INACTIVE = {"0", "false", "no", "n", "inactive", "retired", "obsolete"}
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
# As spreadsheets write dates: 2-Mar, Mar-01, 02. Mrz, 3/2/24, 02.03.2024 and 2024-03-02.
_MONTH = "(Jan|Feb|Mar|Mär|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
_DAY, _YEAR = "(0?[1-9]|[12][0-9]|3[01])", "(19|20)[0-9]{2}"
_DATE = re.compile(
    rf"({_DAY}(-|\.? ){_MONTH}([- ]\d\d(\d\d)?)?|{_MONTH}[- ]\d\d|{_DAY}/{_DAY}/(\d\d|{_YEAR})"
    rf"|{_DAY}[.-]{_DAY}[.-]{_YEAR}|{_YEAR}[-/](0?[1-9]|1[0-2])[-/]{_DAY})( [\d:]+)?"
)
_OPENING = 200  # rows, by which the columns are told


def recognise(entries: Sequence[Entry]) -> list[Entry]:
    kinds = (".csv", ".tsv", ".tab", *_WORKBOOKS)
    return [entry for entry in entries if split_extension(entry.path)[1] in kinds]


def read(entries: Sequence[Entry], reading: Reading) -> Iterator[Fact]:
    standings: dict[str, Standing] = {}
    for entry in entries:
        is_workbook = split_extension(entry.path)[1] in _WORKBOOKS
        tables = visible_sheets(entry) if is_workbook else [(entry.where, delimited_rows(entry)())]
        found = []
        for where, rows in tables:
            opening = list(islice(rows, _OPENING))
            layout = find_layout(where, [list(cells) for _, cells in opening], reading.columns)
            found.append((layout, chain(opening[layout.header + 1 :], rows)))
        if not found:
            raise FormatError(entry.where, "It has no visible sheet.")
        # A workbook may have sheets of notes beside those of codes.
        widest = max(found, key=lambda table: len(table[0].headings))
        for layout, body in [table for table in found if table[0].is_headed] or [widest]:
            reading.layouts.append(layout)
            check_given(layout, reading.columns)
            layout.check()
            reading.remarks.append(_described(layout))
            names = [plain(heading) for heading in layout.headings]
            line, cells = 0, names
            for line, read in body:
                reading.on_progress(reading.done)
                cells = [cell.strip() for cell in read]
                if any(cells) and [plain(cell) for cell in cells] != names:
                    yield from _facts(layout, cells, line, standings)
            if not is_workbook and any(cells) and len(cells) < len(names) and _ends_open(entry):
                cause = "The file ends in the middle of this row. Is it cut off?"
                raise FormatError(layout.where, cause, line)
        reading.done += entry.size


def _described(layout: Layout) -> str:
    """Nothing, where the headings are just the roles' names."""
    [code], [term] = layout.chosen["code"], layout.chosen["term"]
    if (plain(code), plain(term)) == ("code", "term"):
        return ""
    doubt = " Those codes look like the rows' numbers." if layout.is_numbered else ""
    return f"Codes are from the column “{code}”, and terms from “{term}”.{doubt}"


def _ends_open(entry: Entry) -> bool:
    [last] = deque(read_lines(entry), maxlen=1)
    return not last.endswith(("\n", "\r"))


def _facts(
    layout: Layout, cells: list[str], line: int, standings: dict[str, Standing]
) -> Iterator[Fact]:
    where = layout.where
    if any(cells[len(layout.headings) :]):
        cause = "It has more cells than the header. Put a term that holds a separator in quotes."
        raise FormatError(where, cause, line)
    row = {
        role: "|".join(cells[x] for x in own if x < len(cells))
        for role, own in layout.columns.items()
    }

    def code_in(cell: str) -> str:
        advice = "Format its column as text. Then enter the codes again."
        if _ROUNDED.fullmatch(cell):
            raise FormatError(where, f"A spreadsheet has rounded the code {cell}. {advice}", line)
        if _DATE.fullmatch(cell):
            cause = f"A spreadsheet has made a code into the date {cell}."
            raise FormatError(where, f"{cause} {advice}", line)
        return checked_code(cell, where, line)

    if not row["code"] or not row["term"]:
        raise FormatError(where, f"It has no {'term' if row['code'] else 'code'}.", line)
    if (standing := row["active"].casefold()) not in _ACTIVE | _INACTIVE:
        raise FormatError(where, f"“{row['active'][:40]}” is neither active nor inactive.", line)
    code = code_in(row["code"])
    own = Standing(standing in _ACTIVE)
    if standings.setdefault(code, own) != own and standing:
        raise FormatError(where, f"{code} is active in one row, and inactive in another.", line)
    yield Concept(code, row["term"], row["tag"], own)
    yield Synonym(code, row["term"])
    yield from (Synonym(code, term) for term in _listed(row["synonyms"]))
    if row["definition"]:
        yield Definition(code, " ".join(row["definition"].split()))
    yield from (Parent(code, code_in(parent)) for parent in _listed(row["parent"]))
    yield from (Replacement(code, code_in(target)) for target in _listed(row["replaced_by"]))


def _listed(cell: str) -> list[str]:
    return [part.strip() for part in _SEPARATORS.split(cell) if part.strip()]
