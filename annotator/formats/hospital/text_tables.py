"""A table that was saved as .txt, as database clients and Excel's "Text" do."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from annotator.formats.delimited import read_delimited
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.names import split_extension
from annotator.formats.records import ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.table_rows import is_clients_line

_HEADING = r'[ "]*+[\w .#/()-]{0,64}+"? *+'
_HEADER = re.compile(
    rf"[\r\n]*+(?:sep=.[\r\n]++)?({_HEADING}([\t|;,]){_HEADING}(?:\2{_HEADING})*+)[\r\n]"
)
_TEXT = re.compile(r"(?i)((note|report|doc|document|full|free|post|message)[_ ]?|\w+_)?text")
_PERHAPS_TEXT = re.compile(r"(?i)notes?|narrative|report|impression|body|content|comments?|message")
_ID = re.compile(r"(?i:(.*[_ ]|note|doc|document|report|row)?id)|.*[a-z]I[Dd]")
_LINE_END = re.compile(r"[\r\n]++")
_TITLES, _TITLES_END = 3, 500  # lines and characters that may stand above the header
_SAMPLE = 20  # rows
_NOTICED = "It is a table, so each row is a document. With an .ann beside it, it would be one text."


def _opens_like(opening: str) -> bool:
    """Whether a database's header comes first, and rows follow. A note may hold a table too."""
    if "text" not in opening[:_TITLES_END].lower():
        is_sentence = opening.endswith((".", ".\r"), 0, opening.find("\n"))
        return not is_sentence and _begins_table(opening, is_titled=False)
    starts = [0, *(x.end() for x in islice(_LINE_END.finditer(opening, 0, _TITLES_END), _TITLES))]
    return any(_begins_table(opening[at:], is_titled=at > 0) for at in starts)


def _begins_table(opening: str, *, is_titled: bool) -> bool:
    if not (header := _HEADER.match(opening)):
        return False
    line, separator = header.groups()
    headings = [cell.strip(' "') for cell in line.split(separator)]
    has_id = any(map(_ID.fullmatch, headings))
    has_text = any(map(_TEXT.fullmatch, headings))
    is_sure = has_id and has_text
    is_prose = f"{separator} " in line and separator in ",;"
    is_likely = any(map(_PERHAPS_TEXT.fullmatch, headings)) if has_id else has_text and not is_prose
    if not is_sure and (is_titled or not is_likely):
        return False
    reader = csv.reader(io.StringIO(opening[header.end() :], newline=""), delimiter=separator)
    rows = list(islice((x for x in reader if x and not is_clients_line(x)), _SAMPLE))
    whole = sum(len(row) >= len(headings) for row in rows)
    # Under such a header as NOTE_ID|NOTE_TEXT, the lines of a note may outnumber the rows.
    if is_sure and not is_titled:
        return bool(rows) and len(rows[0]) > 1
    return 4 * whole > 3 * len(rows)


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    yield from read_delimited(entry, options.choice_for(entry.where))
    if split_extension(entry.path)[1] == ".txt":
        yield Remark("repaired", entry.where, _NOTICED)


KIND = Kind(_read, (".psv",), _opens_like)
