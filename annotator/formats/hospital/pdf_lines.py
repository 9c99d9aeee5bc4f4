"""The lines of a PDF's page.

PDFium gives the characters in the order of their drawing. It ends a line after a raised digit,
and leaves a checkbox from another font at the end of its line, so both are put right here.
"""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from annotator.formats.fonts import PRIVATE_CODES, is_symbol_font
from annotator.formats.word.transcript import PLAIN, Format, Transcript

_HYPHENS = (0x02, 0xAD, 0xFFFE)  # PDFium's marks for one at the end of a line
_SYMBOL = re.compile(r"(?i)(open|standard)?symbol")
# As shares of the letters' size:
_SCRIPT_SIZE = 0.85  # the most for a raised or lowered digit
_LEAST_SHIFT, _MOST_SHIFT = 0.08, 0.7  # how far it is off the line
_GAP = 0.2  # the least between two words


class _Glyph(NamedTuple):
    character: str
    form: Format
    left: float
    right: float
    baseline: float
    size: float  # 0 unless it stands upright


def write_lines(text_page: Any, transcript: Transcript) -> None:
    for line in _lines(_glyphs(text_page)):
        for form, run in groupby(_with_scripts(_in_order(line)), key=lambda glyph: glyph.form):
            transcript.write("".join(glyph.character for glyph in run), form)
        transcript.add("\n")


def _glyphs(text_page: Any) -> Iterator[_Glyph]:
    from pypdfium2 import raw

    page, name = text_page.raw, ctypes.create_string_buffer(128)
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    for at in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(page, at)
        if code in (0x09, 0x0A, 0x0D, 0x20):
            yield _Glyph("\n" if code in (0x0A, 0x0D) else " ", PLAIN, 0, 0, 0, 0)
            continue
        name.value = b""
        raw.FPDFText_GetFontInfo(page, at, name, len(name), None)
        raw.FPDFText_GetCharOrigin(page, at, x, y)
        raw.FPDFText_GetLooseCharBox(page, at, box)
        raw.FPDFText_GetMatrix(page, at, matrix)
        is_upright = matrix.a > 0 and abs(matrix.b) < matrix.a / 100
        size = abs(raw.FPDFText_GetFontSize(page, at) * matrix.d) if is_upright else 0
        place = box.left, box.right, y.value, size
        if code in _HYPHENS and raw.FPDFText_IsHyphen(page, at) == 1:
            yield from (_Glyph("-", PLAIN, *place), _Glyph("\n", PLAIN, 0, 0, 0, 0))
        else:
            font = name.value.decode("latin-1").rpartition("+")[2].partition(",")[0]
            is_known = raw.FPDFText_HasUnicodeMapError(page, at) != 1
            yield _Glyph(*_character(code, font, is_known=is_known), *place)


def _character(code: int, font: str, *, is_known: bool) -> tuple[str, Format]:
    """With its font, if that draws something else for it: Symbol draws an "m" as "μ"."""
    if _SYMBOL.match(font):
        if 0x20 < code < 0x7F and chr(code).isalpha():
            return chr(code), Format("Symbol")
    elif 0x20 < code < 0x100 and is_symbol_font(font):
        return chr(code), Format(font)
    if code in PRIVATE_CODES:
        return chr(code), Format(font)
    if is_known and 0x20 < code < 0x110000:
        return chr(code), PLAIN
    return chr(PRIVATE_CODES[0]), Format(font)  # which the transcript marks and reports


def _lines(glyphs: Iterator[_Glyph]) -> Iterator[list[_Glyph]]:
    line: list[_Glyph] = []
    largest = None  # of the line, whose baseline it is on
    is_ended = False
    for glyph in glyphs:
        if glyph.character == "\n":
            is_ended = True
            continue
        if is_ended and glyph.character != " ":
            is_ended = False
            if largest and not _is_level(glyph, largest):
                yield line
                line, largest = [], None
        if not is_ended:
            line.append(glyph)
            largest = glyph if not largest or glyph.size > largest.size else largest
    if line:
        yield line


def _is_level(glyph: _Glyph, other: _Glyph) -> bool:
    most = _MOST_SHIFT * max(glyph.size, other.size) if glyph.size and other.size else 0
    return abs(glyph.baseline - other.baseline) < most


def _in_order(line: list[_Glyph]) -> list[_Glyph]:
    """The line's runs of adjoining characters from left to right, with blanks at the gaps."""
    runs: list[list[_Glyph]] = []
    last = None
    for glyph in line:
        if glyph.character == " ":
            if runs:
                runs[-1].append(glyph)
            continue
        if not glyph.size or unicodedata.bidirectional(glyph.character) in ("R", "AL"):
            return line
        gap = _GAP * glyph.size
        is_next = last and last.left - gap <= glyph.left <= last.right + gap
        if not is_next or runs[-1][-1] is not last:
            runs.append([])
        runs[-1].append(last := glyph)
    ordered: list[_Glyph] = []
    for run in sorted(runs, key=lambda run: run[0].left):
        last = ordered[-1] if ordered else None
        if last and last.size and abs(run[0].left - last.right) > _GAP * last.size:
            ordered.append(_Glyph(" ", PLAIN, 0, 0, 0, 0))
        ordered += run
    return ordered


def _with_scripts(line: list[_Glyph]) -> Iterator[_Glyph]:
    """Raised and lowered digits stay so: 10⁹ must not read as 109."""
    before = None  # the last character that is on the line
    for glyph in line:
        if before and glyph.character in "0123456789+-−–":
            shift = glyph.baseline - before.baseline
            is_off = _LEAST_SHIFT * before.size < abs(shift) < _MOST_SHIFT * before.size
            if is_off and glyph.size <= _SCRIPT_SIZE * before.size:
                yield glyph._replace(
                    form=Format(position="superscript" if shift > 0 else "subscript")
                )
                continue
        before = glyph if glyph.size else before
        yield glyph
