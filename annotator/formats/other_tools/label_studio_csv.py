"""Label Studio's CSV and TSV: JSON-MIN's records as rows, whose lists stand as JSON in cells."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from annotator.formats.columns import plain
from annotator.formats.delimited import delimited_rows
from annotator.formats.json_files import parsed_cell, read_json, survey_of
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.negatives import Ruling, rule
from annotator.formats.plain_text import encoding_of
from annotator.formats.records import FormatError, Incoming, ReadItem
from annotator.formats.sources import Entry
from annotator.formats.spans import objects
from annotator.formats.threads import Record

_HEADINGS = {"annotationid": "annotation_id", "annotator": "annotator"}
_HINT = re.compile("(nnotation|NNOTATION)[_ ]?[iI][dD]")
_TITLES = 5  # lines among which the header is looked for


def _opens_like(opening: str) -> bool:
    if not _HINT.search(opening) or opening.lstrip().startswith(("{", "[")):
        return False
    return any(_is_header(re.split("[,;\t|]", line)) for line in opening.splitlines()[:_TITLES])


def _is_header(cells: Sequence[str]) -> bool:
    return {plain(cell[:20]) for cell in cells} >= _HEADINGS.keys()


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    rows = (x[1] for x in _records(entry, ()) if not isinstance(x, FormatError))
    of_spans = {
        key for row in rows for key, x in row.items() if any("labels" in y for y in objects(x))
    }
    records, encoding, ruling = partial(_records, entry, of_spans), encoding_of(entry), Ruling()
    if not (options.text_only or options.as_suggestions):
        [ruling] = rule([survey_of(entry, records)], all_read=options.all_read)
    for item in read_json(
        entry,
        options.choice_for(entry.where),
        ruling,
        text_only=options.text_only,
        labels=options.labels,
        as_suggestions=options.as_suggestions,
        records=records,
    ):
        if isinstance(item, Incoming):
            item.encoding = encoding
        yield item


def _records(entry: Entry, of_spans: Collection[str]) -> Iterator[Record | FormatError]:
    """`of_spans` are the columns in which some row has spans."""
    header: list[str] = []
    for number, cells, *_ in delimited_rows(entry)():
        where = f"{entry.where}, line {number}"
        if _is_header(cells):
            named = (_HEADINGS.get(plain(cell), cell.strip()) for cell in cells)
            header = [name or f"column {at}" for at, name in enumerate(named, start=1)]
        elif not any(map(str.strip, cells)):
            continue
        elif not header:
            yield FormatError(where, "It stands above the header, so it is no annotation.")
        elif len(cells) < len(header) or any(cells[len(header) :]):
            cause = f"It has {len(cells)} cells, and the header {len(header)}."
            yield FormatError(where, f"{cause} Export the project again.")
        else:
            filled = {x: parsed_cell(y) for x, y in zip(header, cells, strict=False) if y.strip()}
            if broken := [x for x in header if x in of_spans and isinstance(filled.get(x), str)]:
                cause = f'The spans in its "{broken[0]}" are not valid JSON.'
                yield FormatError(where, f"{cause} Has a spreadsheet cut the cell?")
            else:
                yield where, {"annotation_id": ""} | filled


KIND = Kind(_read, opens_like=_opens_like)
