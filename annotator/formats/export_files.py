"""Documents as the files of an export, a piece at a time."""

import csv
import gzip
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotator.formats import json_lines, limits
from annotator.formats.brat.ann_writer import lines_for
from annotator.formats.brat.conf_reader import declared_relations
from annotator.formats.brat.conf_writer import Usage, conf_files
from annotator.formats.brat.lines import Line, as_text
from annotator.formats.mention_table import HEADER
from annotator.formats.records import Detail, LabelStyle, Outgoing

FORMATS = ("brat", "jsonl", "csv")


class File(NamedTuple):
    path: str
    content: Iterable[bytes]


@dataclass
class Scheme:
    labels: Sequence[LabelStyle]
    conf_files: Mapping[str, str]  # as they were loaded

    def __post_init__(self) -> None:
        self._event_labels = {label.name for label in self.labels if label.is_event}
        self._roles = declared_relations(self.conf_files)

    def lines_of(self, document: Outgoing) -> list[Line]:
        ann, text, mentions = document.ann, document.text, document.mentions
        return lines_for(ann, text, mentions, self._event_labels, document.details, self._roles)

    def ann_of(self, document: Outgoing) -> str:
        return as_text(self.lines_of(document))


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
    usage, record = Usage(), _Record()
    for document in documents:
        lines = scheme.lines_of(document)
        usage.add(lines)
        record.add(json_lines.side_record_of(document))
        yield File(f"{document.name}.txt", [document.text.encode()])
        yield File(f"{document.name}.ann", [as_text(lines).encode()])
    for name, text in conf_files(scheme.conf_files, scheme.labels, usage).items():
        yield File(name, [text.encode()])
    yield record.file()


def table_files(documents: Iterable[Outgoing]) -> Iterator[File]:
    """The table of mentions, and once that has been read, the record."""
    record = _Record()

    def recorded() -> Iterator[Outgoing]:
        for document in documents:
            record.add(json_lines.record_of(document))  # the table itself has the codes' releases
            yield document

    yield File("mentions.csv", mentions_csv_content(recorded()))
    yield record.file()


def json_lines_content(documents: Iterable[Outgoing], scheme: Scheme) -> Iterator[bytes]:
    # The labels travel in the first document's line, so that every line is a document.
    files = conf_files(scheme.conf_files, scheme.labels, Usage())
    extra = {"configuration": dict(sorted(files.items()))}  # PostgreSQL's JSON keeps no order
    for document in documents:
        yield json_lines.dump(
            json_lines.whole_record_of(document, scheme.lines_of(document)) | extra
        )
        extra = {}


def mentions_csv_content(documents: Iterable[Outgoing]) -> Iterator[bytes]:
    return csv_content(HEADER, (row for document in documents for row in _rows(document)))


def _rows(document: Outgoing) -> Iterator[tuple[str | int, ...]]:
    said = defaultdict(list)
    codes: dict[str, list[Detail]] = defaultdict(list)
    for detail in (detail for detail in document.details if detail.value is not None):
        kind, id_, name, _, value = detail[:5]
        named = f"{name}={value}" if value else name
        said[kind, id_].append(named if kind == "attribute" else value or "")
        codes[id_] += [detail] if kind == "code" else []
    for mention in document.mentions:
        yield (
            document.name,
            document.status,
            mention.id,
            mention.label,
            " ".join(document.text[start:end] for start, end in mention.fragments),
            min(start for start, _ in mention.fragments),
            max(end for _, end in mention.fragments),
            ";".join(f"{start} {end}" for start, end in mention.fragments),
            "; ".join(said["attribute", mention.id]),
            " / ".join(said["note", mention.id]),
            # With its terminology before it, a spreadsheet keeps all of a code's digits.
            " | ".join(code.name for code in codes[mention.id]),
            " | ".join(said["code", mention.id]),
            " | ".join(code.release for code in codes[mention.id]),
        )


def csv_content(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> Iterator[bytes]:
    """With the mark by which Excel knows UTF-8, and no cell that it would take for a formula."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    # Quoted throughout, since an Excel that separates by semicolons would start a cell at one.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(buffer).writerow(header)
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        if buffer.tell() > 65536:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _as_text(cell: str) -> str:
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if risky else cell
