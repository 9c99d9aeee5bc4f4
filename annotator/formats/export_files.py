"""Documents as the files of an export, a piece at a time."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from annotator.formats import json_lines, limits
from annotator.formats.brat.conf_usage import Usage
from annotator.formats.brat.conf_writer import conf_files
from annotator.formats.brat.lines import as_text
from annotator.formats.document_fields import fields_record
from annotator.formats.mention_rows import CONFIDENCES, FIELD, HEADER, rows_of
from annotator.formats.records import Outgoing
from annotator.formats.renaming import from_brat
from annotator.formats.scheme import Scheme
from annotator.formats.scheme_file import SCHEME_FILE, scheme_as_json, scheme_text
from annotator.formats.spelled_ann import AnnWriter

FORMATS = ("brat", "jsonl", "csv")


class File(NamedTuple):
    path: str
    content: Iterable[bytes]


class _Record:
    """The record file, which comes last. It waits in memory, since the disk may be full."""

    def __init__(self) -> None:
        self._packed = io.BytesIO()
        self._lines = gzip.GzipFile(fileobj=self._packed, mode="wb", compresslevel=1)

    def add(self, record: Mapping[str, Any]) -> None:
        self._lines.write(json_lines.dump(record))

    def file(self) -> File:
        self._lines.close()
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(self._packed.getvalue()))
        return File(json_lines.RECORD_FILE, iter(lambda: unpacked.read(limits.MB), b""))


def brat_files(documents: Iterable[Outgoing], scheme: Scheme) -> Iterator[File]:
    writer, usage, record = AnnWriter(scheme), Usage(), _Record()
    for document in documents:
        lines, event_ids = writer.write(document)
        usage.add(lines)
        record.add(json_lines.side_record_of(document) | fields_record(document, event_ids))
        yield File(f"{document.name}.txt", [document.text.encode()])
        yield File(f"{document.name}.ann", [as_text(lines).encode()])
    for name, text in conf_files(scheme, usage).items():
        yield File(name, [text.encode()])
    yield File(SCHEME_FILE, [scheme_text(scheme).encode()])
    yield record.file()


def table_files(
    documents: Iterable[Outgoing], scheme: Scheme, *, are_suggested: bool = False
) -> Iterator[File]:
    """The table of mentions, and once that has been read, the scheme and the record."""
    record, fields = _Record(), [field.name for field in scheme.fields]

    def rows() -> Iterator[Sequence[str | float]]:
        for document in documents:
            said = fields_record(document, {})
            said.pop("field_links", None)  # the table itself has those, and the codes' releases
            record.add(json_lines.record_of(document) | said)
            yield from rows_of(document, fields)

    header = [*HEADER, *(FIELD + x for x in fields), *(CONFIDENCES if are_suggested else ())]
    yield File("mentions.csv", csv_content(header, rows()))
    yield File(SCHEME_FILE, [scheme_text(scheme).encode()])
    yield record.file()


def json_lines_content(documents: Iterable[Outgoing], scheme: Scheme) -> Iterator[bytes]:
    writer, names = AnnWriter(scheme), from_brat(scheme)
    # The scheme travels in the first document's line, so that every line is a document.
    files = dict(sorted(conf_files(scheme, Usage()).items()))  # PostgreSQL's JSON keeps no order
    extra = {"configuration": files, "scheme": scheme_as_json(scheme)}
    for document in documents:
        yield json_lines.dump(
            json_lines.whole_record_of(document, writer.write(document), names) | extra
        )
        extra = {}


def csv_content(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> Iterator[bytes]:
    """With the mark by which Excel knows UTF-8, and no cell that it would take for a formula."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    # Quoted throughout, since an Excel that separates by semicolons would start a cell at one.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    buffer.write(",".join(map(_heading, header)) + "\r\n")
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        if buffer.tell() > 65536:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _heading(name: str) -> str:
    """One that holds more than words may be a person's, and is quoted as their cells are."""
    return name if re.fullmatch(r"[\w ]*", name) else '"' + _as_text(name).replace('"', '""') + '"'


def _as_text(cell: str) -> str:
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if risky else cell
