"""A table that was saved as .txt, as database clients and Excel's "Text" do."""

import csv
import io
import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice, pairwise

from annotator.formats.delimited import read_delimited
from annotator.formats.kinds import Kind, ReadOptions, name_of, opening_of
from annotator.formats.names import split_extension
from annotator.formats.plain_text import check_document, read_text
from annotator.formats.records import Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.table_rows import is_clients_line

_HEADING = r'[ "]*+[\w .#/()-]{0,64}+"? *+'
_HEADER = re.compile(
    rf"[\r\n]*+(?:sep=.[\r\n]++)?({_HEADING}([\t|;,]){_HEADING}(?:\2{_HEADING})*+)[\r\n]"
)
_TEXT = re.compile(r"(?i)((note|report|doc|document|full|free|post|message)[_ ]?|\w+_)?text")
_NOTES = re.compile(r"(?i)notes?|narrative|report|impression|body|content|message")
_PERHAPS_TEXT = re.compile(rf"{_NOTES.pattern}|comments?")
_ID = re.compile(r"(?i:(.*[_ ]|note|doc|document|report|row)?id)|.*[a-z]I[Dd]")
_DOCUMENTS_ID = re.compile(r"(?i)(note|doc|document|report|row|post|message)?[_ ]?id")
_LINE_END = re.compile(r"[\r\n]++")
_TITLES, _TITLES_END = 3, 500  # lines and characters that may stand above the header
_SAMPLE = 20  # rows
_NOTICED = "It is a table, so each row is a document. With an .ann beside it, it would be one text."
_MAY_BE = "It may be a table, but is loaded as one text. If each row is a document, rename it .csv."


class _Likeness(IntEnum):
    NOTE = 0
    PERHAPS = 1
    TABLE = 2


def _likeness(opening: str) -> _Likeness:
    """Whether a database's header comes first, and rows follow. A note may hold a table too."""
    if "text" not in opening[:_TITLES_END].lower():
        is_sentence = opening.endswith((".", ".\r"), 0, opening.find("\n"))
        return _Likeness.NOTE if is_sentence else _likeness_from(opening, is_titled=False)
    starts = [0, *(x.end() for x in islice(_LINE_END.finditer(opening, 0, _TITLES_END), _TITLES))]
    return max(_likeness_from(opening[at:], is_titled=at > 0) for at in starts)


def _likeness_from(opening: str, *, is_titled: bool) -> _Likeness:
    if not (header := _HEADER.match(opening)):
        return _Likeness.NOTE
    line, separator = header.groups()
    headings = [cell.strip(' "') for cell in line.split(separator)]
    has_id = any(map(_ID.fullmatch, headings))
    has_text = any(map(_TEXT.fullmatch, headings))
    is_sure = has_id and has_text
    is_prose = f"{separator} " in line and separator in ",;"
    is_likely = any(map(_PERHAPS_TEXT.fullmatch, headings)) if has_id else has_text and not is_prose
    if not is_sure and (is_titled or not is_likely):
        return _Likeness.NOTE
    reader = csv.reader(io.StringIO(opening[header.end() :], newline=""), delimiter=separator)
    lines = list(islice((x for x in reader if not is_clients_line(x)), 5 * _SAMPLE))
    rows = [x for x in lines if x][:_SAMPLE]
    whole = sum(len(row) >= len(headings) for row in rows)
    is_typed = any(" " in x for x in headings if _ID.fullmatch(x))  # as a form's "Patient ID" is
    if 4 * whole <= 3 * len(rows):
        if not (is_sure and not is_titled and rows and len(rows[0]) > 1):
            return _Likeness.NOTE
        # Under such a header as NOTE_ID|NOTE_TEXT, the lines of a note may outnumber the rows.
        if whole < 2 and (is_typed or not all(lines[: len(rows)])):
            return _Likeness.PERHAPS
    is_of_documents = has_text or any(map(_DOCUMENTS_ID.fullmatch, headings))
    is_of_things = is_typed or not any(map(_NOTES.fullmatch, headings))  # such as specimens
    is_form = any(_ID.fullmatch(x) and y[:1].isdigit() for x, y in pairwise(headings))
    is_weak = is_form or (is_of_things and not is_of_documents)
    return _Likeness.PERHAPS if is_weak else _Likeness.TABLE


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    choice, extension = options.choice_for(entry.where), split_extension(entry.path)[1]
    if extension == ".txt" and _likeness(opening_of(entry)) is _Likeness.PERHAPS:
        text, encoding = read_text(entry)
        check_document(text, entry.where)
        remarks = [Remark("flagged", entry.where, _MAY_BE)]
        yield Incoming(entry.where, name_of(entry), text, encoding=encoding, remarks=remarks)
        return
    yield from read_delimited(entry, choice)
    if extension == ".txt":
        yield Remark("repaired", entry.where, _NOTICED)


KIND = Kind(_read, (".psv",), _likeness)
