"""Documents as the files of an export, a piece at a time."""

import gzip
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from annotator.formats import json_lines, limits
from annotator.formats.bioc_writer import bioc_content
from annotator.formats.brat.conf_usage import Usage
from annotator.formats.brat.conf_writer import conf_files
from annotator.formats.brat.lines import as_text
from annotator.formats.document_fields import fields_record
from annotator.formats.mention_rows import Layout
from annotator.formats.note_nlp import NoteNlp
from annotator.formats.records import File, Outgoing
from annotator.formats.renaming import from_brat
from annotator.formats.scheme import Scheme
from annotator.formats.scheme_file import SCHEME_FILE, scheme_as_json, scheme_text
from annotator.formats.spelled_ann import AnnWriter
from annotator.formats.spreadsheets import CSV_TYPE, XLSX_TYPE, Row, csv_content, xlsx_content
from annotator.formats.token_tags import Tagger

ZIP_TYPE = "application/zip"


@dataclass
class Corpus:
    """What is exported. Its documents are gone through once."""

    documents: Iterable[Outgoing]
    scheme: Scheme
    metadata_keys: Callable[[], Sequence[str]] = list
    are_suggested: bool = False
    is_transient: bool = False  # none of it may touch a disk
    remarks: list[str] = field(default_factory=list)  # on what the format could not hold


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


def brat_files(corpus: Corpus) -> Iterator[File]:
    writer, usage, record = AnnWriter(corpus.scheme), Usage(), _Record()
    for document in corpus.documents:
        lines, event_ids = writer.write(document)
        usage.add(lines)
        record.add(json_lines.side_record_of(document) | fields_record(document, event_ids))
        yield File(f"{document.name}.txt", [document.text.encode()])
        yield File(f"{document.name}.ann", [as_text(lines).encode()])
    for name, text in conf_files(corpus.scheme, usage).items():
        yield File(name, [text.encode()])
    yield File(SCHEME_FILE, [scheme_text(corpus.scheme).encode()])
    yield record.file()


def _json_lines_files(corpus: Corpus) -> Iterator[File]:
    yield File("documents.jsonl", json_lines_content(corpus.documents, corpus.scheme))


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


def _layout(corpus: Corpus) -> Layout:
    return Layout(corpus.scheme, corpus.metadata_keys(), are_suggested=corpus.are_suggested)


def table_files(corpus: Corpus) -> Iterator[File]:
    """The table of mentions, and once that has been read, the scheme and the record."""
    record, layout = _Record(), _layout(corpus)

    def rows() -> Iterator[Row]:
        for document in corpus.documents:
            said = fields_record(document, {})
            said.pop("field_links", None)  # the table itself has those, and the codes' releases
            record.add(json_lines.record_of(document) | said)
            yield from layout.rows_of(document)

    yield File("mentions.csv", csv_content(layout.header, rows()))
    yield File(SCHEME_FILE, [scheme_text(corpus.scheme).encode()])
    yield record.file()


def _workbook_files(corpus: Corpus) -> Iterator[File]:
    layout = _layout(corpus)
    rows = chain([layout.header], chain.from_iterable(map(layout.rows_of, corpus.documents)))
    yield File("mentions.xlsx", xlsx_content({"Mentions": rows}, in_memory=corpus.is_transient))


def _bioc_files(corpus: Corpus) -> Iterator[File]:
    yield File("bioc.xml", bioc_content(corpus.documents))


def _then(content: Iterable[bytes], corpus: Corpus, remark: Callable[[], str]) -> Iterator[bytes]:
    yield from content
    corpus.remarks += filter(None, [remark()])


def _tag_files(name: str) -> Callable[[Corpus], Iterator[File]]:
    def files(corpus: Corpus) -> Iterator[File]:
        tagger = Tagger(corpus.scheme)
        content = (tagger.conll if name.endswith(".conll") else tagger.json_lines)(corpus.documents)
        yield File(name, _then(content, corpus, lambda: tagger.summary))
        yield File("tags-report.json", [json.dumps(tagger.report, indent=1).encode()])

    return files


def _omop_files(corpus: Corpus) -> Iterator[File]:
    table = NoteNlp(corpus.scheme)
    yield File(
        "NOTE_NLP.csv", _then(table.content(corpus.documents), corpus, lambda: table.summary)
    )


class Format(NamedTuple):
    files: Callable[[Corpus], Iterator[File]]  # use each one's content before asking for the next
    suffix: str  # of its first file, if that can stand alone
    content_type: str  # of its download


FORMATS = {
    "brat": Format(brat_files, "", ZIP_TYPE),
    "jsonl": Format(_json_lines_files, ".jsonl", "application/jsonl"),
    "csv": Format(table_files, ".csv", CSV_TYPE),
    "xlsx": Format(_workbook_files, ".xlsx", XLSX_TYPE),
    "bioc": Format(_bioc_files, ".xml", "application/xml"),
    "tags": Format(_tag_files("tags.jsonl"), ".jsonl", ZIP_TYPE),
    "conll": Format(_tag_files("tags.conll"), ".conll", ZIP_TYPE),
    "omop": Format(_omop_files, ".csv", CSV_TYPE),
}
FORMAT_NAMES = tuple(FORMATS)
