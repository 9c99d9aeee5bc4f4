"""A file of document names."""

import unicodedata
from pathlib import Path

from annotator.formats.names import split_extension
from annotator.formats.plain_text import BOM, decode
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry


def read_ids(path: Path) -> frozenset[str]:
    """One name a line. A name may hold blanks, and may still have its .txt or .ann."""
    names = set()
    text, _ = decode(Entry(path.name, str(path), str(path)).read(), str(path))
    for line in text.removeprefix(BOM).splitlines():
        name = unicodedata.normalize("NFC", line.strip()).replace("\\", "/")
        stem, extension = split_extension(name)
        names.add(stem if extension in (".txt", ".ann") else name)
    if not any(names):
        raise FormatError(str(path), "It names no document.")
    return frozenset(names - {""})
