"""Label Studio's CSV and TSV: JSON-MIN's records as rows, whose lists stand as JSON in cells."""

import re
from collections.abc import Iterator
from functools import partial

from annotator.formats.delimited import delimited_rows
from annotator.formats.json_files import parsed_cell, read_json, survey_of
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.negatives import Ruling, rule
from annotator.formats.plain_text import encoding_of
from annotator.formats.records import FormatError, Incoming, ReadItem
from annotator.formats.sources import Entry
from annotator.formats.threads import Record

_HEADINGS = {"annotation_id", "annotator"}
_TITLES = 5  # lines among which the header is looked for


def _opens_like(opening: str) -> bool:
    return not opening.lstrip().startswith(("{", "[")) and any(
        {cell.strip('" ') for cell in re.split("[,;\t|]", line)} >= _HEADINGS
        for line in opening.splitlines()[:_TITLES]
    )


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    records, encoding, ruling = partial(_records, entry), encoding_of(entry), Ruling()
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


def _records(entry: Entry) -> Iterator[Record | FormatError]:
    header: list[str] = []
    for number, cells, *_ in delimited_rows(entry)():
        where = f"{entry.where}, line {number}"
        if {cell.strip() for cell in cells} >= _HEADINGS:
            header = [cell.strip() or f"column {at}" for at, cell in enumerate(cells, start=1)]
        elif not any(map(str.strip, cells)):
            continue
        elif not header:
            yield FormatError(where, "It stands above the header, so it is no annotation.")
        elif len(cells) < len(header) or any(cells[len(header) :]):
            cause = f"It has {len(cells)} cells, and the header {len(header)}."
            yield FormatError(where, f"{cause} Export the project again.")
        else:
            filled = {x: parsed_cell(y) for x, y in zip(header, cells, strict=False) if y}
            yield where, {"annotation_id": ""} | filled


KIND = Kind(_read, opens_like=_opens_like)
