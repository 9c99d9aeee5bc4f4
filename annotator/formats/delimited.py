"""CSV and TSV files, with whichever separator they use."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from annotator.formats import limits
from annotator.formats.columns import ColumnChoice, is_known_column
from annotator.formats.names import split_extension
from annotator.formats.plain_text import read_lines, with_encoding
from annotator.formats.records import FormatError, ReadItem
from annotator.formats.sources import Entry
from annotator.formats.tables import Row, read_table

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\x1f"  # a separator that text doesn't hold
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?\s*', re.IGNORECASE)
_SAMPLE = 200  # rows

csv.field_size_limit(limits.FILE_BYTES)


def delimited_rows(entry: Entry) -> Callable[[], Iterator[Row]]:
    """Each call of the result reads the file anew."""
    hint = _EXCEL_HINT.fullmatch(next(read_lines(entry), ""))
    separator = hint[1] if hint else _separator(entry)
    quoted = _is_quoted(entry, separator)
    return lambda: islice(_rows(entry, separator, quoted=quoted), 1 if hint else 0, None)


def read_delimited(entry: Entry, choice: ColumnChoice) -> Iterator[ReadItem]:
    stem = split_extension(entry.path)[0]
    rows = delimited_rows(entry)
    return with_encoding(
        entry, read_table(rows, where=entry.where, stem=stem, unit="line", choice=choice)
    )


def _is_quoted(entry: Entry, separator: str) -> bool:
    """Tab-separated files often quote nothing, and then a text may start with a quotation mark."""
    widths: Counter[int] = Counter()
    if separator == "\t":
        widths.update(len(cells) for _, cells in _rows(entry, separator, quoted=False) if cells)
    try:
        rows = sum(bool(cells) for _, cells in _rows(entry, separator, quoted=True, strict=True))
    except FormatError:
        if separator != "\t" or len(set(widths) - {1}) > 1 or _has_quoted_cell(entry):
            raise
        return False
    # Where every line is a whole row, quotation marks that would join two are the texts' own.
    return not (len(widths) == 1 and 1 not in widths and rows < widths.total())


def _is_spaced(entry: Entry, separator: str) -> bool:
    """A blank follows the separator throughout (a, b, c), and so is no part of a cell."""
    opening = [line for line in islice(read_lines(entry), _SAMPLE) if separator in line]
    spaced = sum(line.partition(separator)[2].startswith(" ") for line in opening)
    return separator != " " and 2 * spaced > len(opening)


def _rows(entry: Entry, separator: str, *, quoted: bool, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(
        read_lines(entry),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=_is_spaced(entry, separator),
        strict=strict,
    )
    first_line = 1
    try:
        for cells in reader:
            if len(cells) > limits.COLUMNS and any(cells[limits.COLUMNS :]):
                cause = f"It is over the limit of {limits.COLUMNS:,} columns."
                raise FormatError(entry.where, cause, first_line)
            yield first_line, cells
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(
            entry.where,
            f"A quoted cell that starts here does not end as it should ({error}). Close its "
            "quotation mark, and double those inside it.",
            first_line,
        ) from error


def _has_quoted_cell(entry: Entry) -> bool:
    """Whether some cell is quoted from end to end, as a program that quotes would write it."""
    rows = _rows(entry, "\t", quoted=False)
    return any(c[:1] == c[-1:] == '"' and '""' in c[1:-1] for _, cells in rows for c in cells)


def _separator(entry: Entry) -> str:
    """The one that sets a known column name apart, and gives most rows the same width."""

    def merit(separator: str) -> tuple[bool, float]:
        sample = islice(_rows(entry, separator, quoted=True), _SAMPLE)
        rows = [cells for _, cells in sample if any(cells)]
        if not rows:
            return False, 0
        headers = [row for row in rows[:10] if any(map(is_known_column, row))]
        widths = Counter(map(len, rows))
        width = max(map(len, headers)) if headers else widths.most_common(1)[0][0]
        if width == 1 and separator != _ONE_COLUMN:
            return False, 0
        starts_in_prose = 2 * sum(" " in row[0].strip() for row in rows) >= len(rows)
        if not headers and starts_in_prose and _is_spaced(entry, separator):
            return False, 0  # these are a sentence's own commas
        # One column fits any file, so it wins only over a separator that fits badly.
        return bool(headers), 0.4 if separator == _ONE_COLUMN else widths[width] / len(rows)

    return max(_SEPARATORS + _ONE_COLUMN, key=merit)
