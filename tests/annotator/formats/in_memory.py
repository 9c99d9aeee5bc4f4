"""Reads files given as a dictionary, without touching the disk or the database."""

import io
import zipfile

from annotator.formats.kinds import ReadOptions
from annotator.formats.reader import Reader
from annotator.formats.records import FormatError, Incoming
from annotator.formats.sources import Entry
from annotator.formats.text_encodings import EncodingChoice
from tests.support.files import zipped


def findings(files, encoding=None, **options):
    archive = zipfile.ZipFile(io.BytesIO(zipped(files, zipfile.ZIP_STORED)))
    choice = EncodingChoice(encoding)
    entries = [
        Entry(m.filename, m.filename, (archive, m), True, choice) for m in archive.infolist()
    ]
    return list(Reader(entries, ReadOptions(**options)))


def documents(files, **options):
    found = findings(files, **options)
    assert [str(f) for f in found if isinstance(f, FormatError)] == []
    return [f for f in found if isinstance(f, Incoming)]


def refusal(files, **options):
    [error] = [f for f in findings(files, **options) if isinstance(f, FormatError)]
    return str(error)


def covered(document):
    return [
        (m.label, " ".join(document.text[start:end] for start, end in m.fragments))
        for m in document.annotations.mentions
    ]
