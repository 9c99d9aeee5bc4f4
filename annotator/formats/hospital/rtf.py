"""Rich text files (.rtf), which are also called .doc or .txt."""

import codecs
from collections.abc import Iterator

from annotator.formats import limits
from annotator.formats.kinds import Kind, ReadOptions, extracted, name_of
from annotator.formats.records import ReadItem
from annotator.formats.rich_text import RTF, Shown, rtf_text
from annotator.formats.sources import Entry


def text_of(content: bytes, where: str) -> Shown:
    """RTF names its own code page, but a database or an editor may have saved it as Unicode."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"{\0"))
    try:
        return rtf_text(content.decode("utf-16" if is_wide else "utf-8"), where)
    except UnicodeError:
        return rtf_text(content, where)


def _read(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    shown = text_of(entry.read(limits.MARKUP_BYTES), entry.where)
    yield extracted(entry.where, name_of(entry), *shown)


KIND = Kind(_read, (".rtf",), RTF.match)
