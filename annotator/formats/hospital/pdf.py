"""The text layer of a PDF, as PDFium reads it."""

import ctypes
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from annotator.formats import limits
from annotator.formats.fonts import PRIVATE_CODES, UNREADABLE, is_symbol_font
from annotator.formats.isolation import isolated
from annotator.formats.kinds import Kind, ReadOptions, extracted, name_of
from annotator.formats.plain_text import check_document
from annotator.formats.records import FormatError, ReadItem
from annotator.formats.rich_text import Shown
from annotator.formats.sources import Entry
from annotator.formats.word.transcript import PLAIN, Format, Loss, Transcript

_SCAN = "It has no text layer, so it is probably a scan. Recognise its text (OCR) first."
_GARBLED = "Its fonts don't say which letters they draw. Recognise its text (OCR) first."
_HYPHENS = (0x02, 0xAD, 0xFFFE)  # PDFium's marks for one at the end of a line
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SCRIPT_SIZE = 0.85  # of the letters before it, below which a digit may be raised or lowered
_SCRIPT_SHIFT = 0.08, 0.7  # by how much, in that size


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

    for form, run in groupby(_characters(page.get_textpage()), key=lambda found: found[1]):
        transcript.write("".join(character for character, _ in run), form)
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


def _characters(text_page: Any) -> Iterator[tuple[str, Format]]:
    """Each with its font if that draws symbols, and with its position if it is off the line."""
    from pypdfium2 import raw

    handle, buffer = text_page.raw, ctypes.create_string_buffer(128)
    on_line = None  # the last character that was neither raised nor lowered
    for at in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, at)
        if code in _HYPHENS and raw.FPDFText_IsHyphen(handle, at) == 1:
            yield "-\n", PLAIN
        elif code in (0x09, 0x0A, 0x20):
            yield chr(code), PLAIN
        elif code != 0x0D:
            buffer.value = b""
            raw.FPDFText_GetFontInfo(handle, at, buffer, len(buffer), None)
            font = buffer.value.decode("latin-1").rpartition("+")[2].partition(",")[0]
            # PDFium knows Symbol, but gives the other symbol fonts' codes as letters.
            is_coded = code < 0x100 and "symbol" not in font.lower() and is_symbol_font(font)
            if is_coded or code in PRIVATE_CODES:
                yield chr(code), Format(font)
            elif not 0x20 < code < 0x110000 or raw.FPDFText_HasUnicodeMapError(handle, at) == 1:
                yield chr(PRIVATE_CODES[0]), Format(font)  # which is marked and reported
            elif chr(code) in "0123456789+-−–" and (position := _position(handle, at, on_line)):
                yield chr(code), Format(position=position)
            else:
                on_line = at
                yield chr(code), PLAIN


def _position(handle: Any, at: int, before: int | None) -> str:
    """Whether a character is raised or lowered against the one `before`: 10⁹ is not 109."""
    if before is None:
        return ""
    (y, size), (line, full) = _place(handle, at), _place(handle, before)
    least, most = _SCRIPT_SHIFT
    if size > _SCRIPT_SIZE * full or not least * full < abs(y - line) < most * full:
        return ""
    return "superscript" if y > line else "subscript"


def _place(handle: Any, at: int) -> tuple[float, float]:
    """The height of a character's baseline on the page, and its size."""
    from pypdfium2 import raw

    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(handle, at, x, y)
    raw.FPDFText_GetMatrix(handle, at, matrix)
    return y.value, raw.FPDFText_GetFontSize(handle, at) * abs(matrix.d)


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
