"""The text layer of a PDF, as PDFium reads it."""

import ctypes
import re
from collections.abc import Iterator
from typing import Any

from annotator.formats import limits
from annotator.formats.fonts import UNREADABLE
from annotator.formats.hospital.pdf_lines import write_lines
from annotator.formats.isolation import isolated
from annotator.formats.kinds import Kind, ReadOptions, extracted, name_of
from annotator.formats.plain_text import check_document
from annotator.formats.records import FormatError, ReadItem
from annotator.formats.rich_text import Shown
from annotator.formats.sources import Entry
from annotator.formats.word.transcript import Loss, Transcript

_SCAN = "It has no text layer, so it is probably a scan. Recognise its text (OCR) first."
_GARBLED = "Its fonts don't say which letters they draw. Recognise its text (OCR) first."
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def text_of(content: bytes, where: str) -> Shown:
    return isolated(_text_of, content, where)


def _text_of(content: bytes, where: str) -> Shown:
    import pypdfium2

    transcript, pages = Transcript(where), []
    try:
        with pypdfium2.PdfDocument(content) as document:
            for number, page in enumerate(document, start=1):
                pages.append(_page_text(page, f"page {number}", transcript))
                page.close()
            for at in range(document.count_attachments()):
                transcript.lose(Loss.ATTACHMENT, document.get_attachment(at).get_name())
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if "password" in str(error):
            raise FormatError(where, "It has a password. Save a copy without one.") from error
        raise FormatError(where, "It is damaged, or not a PDF.") from error
    text = "\n".join(f"{page}\n" for page in pages if page)
    if not text:
        raise FormatError(where, _SCAN)
    if 2 * text.count(UNREADABLE) > len("".join(text.split())):
        raise FormatError(where, _GARBLED)
    check_document(text, where)
    return Shown(text, transcript.remarks())


def _page_text(page: Any, name: str, transcript: Transcript) -> str:
    from pypdfium2 import raw

    write_lines(page.get_textpage(), transcript)
    # Characters beyond U+FFFF come as two halves.
    text = transcript.take(0).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = "\n".join(x.rstrip() for x in text.translate(_LIGATURES).split("\n")).strip("\n")
    pictures = [x.get_bounds() for x in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    if not text:
        transcript.lose(Loss.TEXTLESS, name)
    elif 2 * area > page.get_width() * page.get_height():
        transcript.lose(Loss.SCANNED, name)
    elif pictures:
        transcript.lose(Loss.PICTURE, name)
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_WIDGET:
            if (value := _string(annotation, b"V") or _string(annotation, b"AS")) not in (
                "",
                "Off",
            ):
                transcript.lose(Loss.FORM, f"{_string(annotation, b'T')}: {value}".lstrip(": "))
            elif not raw.FPDFAnnot_HasKey(annotation, b"T") and not value:
                transcript.lose(Loss.FORM, name)  # its value is kept with a field above it
        elif subtype not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            transcript.lose(Loss.COMMENT, _string(annotation, b"Contents") or name)
        raw.FPDFPage_CloseAnnot(annotation)
    return text


def _string(annotation: Any, key: bytes) -> str:
    from pypdfium2 import raw

    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _read(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    shown = text_of(entry.read(limits.PARSED_WHOLE_BYTES), entry.where)
    yield extracted(entry.where, name_of(entry), *shown)


KIND = Kind(_read, (".pdf",), re.compile(r"%PDF-\d").match)
