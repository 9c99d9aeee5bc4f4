"""One note over several numbered rows, as Epic's Clarity stores it.

NOTE_ID,LINE,NOTE_TEXT
9001,2,swelling since Monday.
9001,1,"Reports knee pain and "
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.formats import limits
from annotator.formats.columns import plain
from annotator.formats.records import FormatError
from annotator.formats.rich_text import RTF

_LINE = re.compile(r"(note|text|report)?line(no|nr|num|nbr|number)?")
_NOTE_ID = re.compile(r"(hno)?(note|report|doc|document|message|order|orderproc)(csn)?(id|key)")
_VERSION = "contactdatereal"  # Epic keeps each version of a note under the same NOTE_ID
_NUMBER = re.compile(r"\s*([0-9]{1,6})(\.0)?\s*")
_COLUMN_WIDTHS = (254, 255, 1000, 2000, 4000, 8000, 32_000, 32_767)
_CELL_BYTES = 100  # what holding one takes, beside its characters
_NUMBERS_SHOWN = 5


class Record(NamedTuple):
    number: int  # of its first line or row
    cells: dict[str, str]
    remarks: Sequence[tuple[str, str]] = ()  # outcome and message
    fault: str = ""  # why it is refused


Records = Callable[[], Iterator[Record]]


def joined_notes(
    records: Records, headings: Sequence[str], text: str, where: str
) -> Records | None:
    """The records with each note's rows made one. None if the table does not number them."""
    line = next((x for x in headings if _LINE.fullmatch(plain(x)) and x != text), None)
    own = [x for x in headings if _NOTE_ID.fullmatch(plain(x))]
    ids = own or [x for x in headings if plain(x) == "id"]
    if not line or not ids:
        return None
    ids = [*ids, *(x for x in headings if plain(x) == _VERSION)]

    def key(record: Record) -> tuple[str, ...] | None:
        found = tuple(record.cells.get(x, "").strip() for x in ids)
        is_numbered = _NUMBER.fullmatch(record.cells.get(line, ""))
        return found if any(found) and is_numbered and not record.fault else None

    sizes: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    for record in records():
        if note := key(record):
            sizes[hash(note)] += 1
            lengths[len(record.cells.get(text, ""))] += 1
    seams = sizes.total() - len(sizes)
    if not sizes or not (seams or own):
        return None
    # Where every row but a note's last is as long as the longest, they were cut at that length.
    widths = {*_COLUMN_WIDTHS, *([max(lengths)] if lengths[max(lengths)] >= seams > 1 else [])}

    def notes() -> Iterator[Record]:
        waiting: dict[tuple[str, ...], list[Record]] = {}
        held = 0
        for record in records():
            if not (note := key(record)):
                message = f'Its "{ids[0]}" or "{line}" is missing, so it is joined to no other row.'
                yield record._replace(remarks=[*record.remarks, ("flagged", message)])
                continue
            rows = waiting.setdefault(note, [])
            rows.append(record)
            held += _size([record])
            if len(rows) == sizes[hash(note)]:
                held -= _size(waiting.pop(note))
                yield _note(rows, line, text, widths)
            elif held > limits.PARSED_WHOLE_BYTES:
                cause = f'The rows of its notes lie too far apart. Sort it by "{ids[0]}".'
                raise FormatError(where, cause)

    return notes


def _size(rows: Iterable[Record]) -> int:
    return sum(len(cell) + _CELL_BYTES for row in rows for cell in row.cells.values())


def _note(rows: Sequence[Record], line: str, text: str, widths: set[int]) -> Record:
    pieces: dict[int, str] = {}
    cells: dict[str, str] = {}
    differing: dict[str, None] = {}
    numbered = ((int(float(row.cells[line].strip())), row) for row in rows)
    for number, row in sorted(numbered, key=lambda pair: pair[0]):
        piece = row.cells.get(text, "")
        if pieces.setdefault(number, piece) != piece:
            fault = f'Its note has two different texts with {number} in "{line}".'
            return row._replace(fault=f"{fault} Export one version of each note.")
        for column, cell in row.cells.items():
            is_other = column not in (line, text) and cell.strip()
            if is_other and cells.setdefault(column, cell) != cell:
                differing[f'"{column}"'] = None
    remarks = [remark for row in rows for remark in row.remarks]
    if len(rows) > 1:
        remarks.append(("loaded", f'It is joined from {len(rows):,} rows, by "{line}".'))
    if differing:
        remarks.append(("flagged", f"Its rows differ in {', '.join(differing)}. The first stands."))
    if gaps := _gaps(pieces):
        remarks.append(("flagged", f'Part of the note is missing: no row has "{line}" {gaps}.'))
    return Record(rows[0].number, cells | {text: _text(pieces, widths)}, remarks)


def _gaps(numbers: Iterable[int]) -> str:
    gaps = [(a + 1, b - 1) for a, b in pairwise([0, *numbers]) if b > a + 1]
    shown = [str(a) if a == b else f"{a} to {b}" for a, b in gaps[:_NUMBERS_SHOWN]]
    return ", ".join([*shown, "…"] if len(gaps) > _NUMBERS_SHOWN else shown)


def _text(pieces: Mapping[int, str], widths: set[int]) -> str:
    """A row goes on from one that was cut at a blank or at the column's width, or starts a line."""
    parts = [next(iter(pieces.values()))]
    if RTF.match(parts[0]):
        return "".join(pieces.values())
    for (above, before), (number, piece) in pairwise(pieces.items()):
        is_cut = before[-1:].isspace() or piece[:1].isspace() or len(before) in widths
        goes_on = is_cut and before and piece and number == above + 1
        parts.append(piece if goes_on else f"\n{piece}")
    return "".join(parts)
