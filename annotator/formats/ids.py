"""A file of document names."""

import unicodedata
from pathlib import Path

from annotator.formats.names import split_extension
from annotator.formats.plain_text import BOM, read_text
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.text_encodings import EncodingChoice


def read_ids(path: Path, encodings: EncodingChoice) -> frozenset[str]:
    """One name a line. A name may hold blanks, and may still have its .txt or .ann."""
    names = set()
    text, _ = read_text(Entry(path.name, str(path), str(path), encodings=encodings))
    for line in text.removeprefix(BOM).splitlines():
        name = unicodedata.normalize("NFC", line.strip()).replace("\\", "/")
        stem, extension = split_extension(name)
        names.add(stem if extension in (".txt", ".ann") else name)
    if not any(names):
        raise FormatError(str(path), "It names no document.")
    return frozenset(names - {""})
