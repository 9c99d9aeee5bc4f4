"""Offsets that were counted another way than brat counts them.

Each cause says how wide a character was to whoever counted. "😀 leg" counted in UTF-16 units has
the widths 2 1 1 1 1, so the offsets 3 6 mean the code points 2 5.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from annotator.formats.plain_text import BOM
from ml.mentions import Fragments

Judge = Callable[[int, Fragments], bool]  # whether these would be right for the nth mention


class Repair(NamedTuple):
    cause: str
    fragments: list[Fragments]


class _Cause(NamedTuple):
    name: str
    # What stood at a position when the offsets were counted.
    original: Callable[[str, int, str], str] = lambda _text, _at, piece: piece
    width: Callable[[str], int] | None = None
    lead: str = ""


def _without_carriage_return(text: str, at: int, piece: str) -> str:
    return "" if text[at : at + 2] == "\r\n" else piece


def _with_carriage_return(text: str, at: int, piece: str) -> str:
    return "\r\n" if piece == "\n" and text[at - 1 : at] != "\r" else piece


def _composed(text: str, at: int, piece: str) -> str:
    joins = at > 0 and len(unicodedata.normalize("NFC", text[at - 1 : at + 1])) == 1
    return "" if joins else piece


def _causes(text: str) -> list[list[_Cause]]:
    """Groups of causes that this text allows. At most one of a group holds."""
    line_ends, marks, accents, units = [], [], [], []
    if "\r\n" in text:
        line_ends.append(CRLF)
    if text.count("\n") > text.count("\r\n"):
        name = "the text's line ends became LF after it was annotated"
        line_ends.append(_Cause(name, _with_carriage_return))
    if text.startswith(BOM):
        name = "the offsets did not count the byte-order mark"
        marks.append(_Cause(name, lambda _, at, piece: piece if at else ""))
    else:
        marks.append(_Cause("the offsets counted a byte-order mark", lead=BOM))
    if not unicodedata.is_normalized("NFC", text):
        accents.append(
            _Cause("the text's accents were decomposed after it was annotated", _composed)
        )
    if not unicodedata.is_normalized("NFD", text):
        name = "the text's accents were composed after it was annotated"
        accents.append(_Cause(name, lambda _, __, piece: unicodedata.normalize("NFD", piece)))
    if has_astral(text):
        units.append(UTF16)
    if not text.isascii():
        units.append(_Cause("the offsets counted UTF-8 bytes", width=lambda p: len(p.encode())))
    return [line_ends, marks, accents, units]


CRLF = _Cause("the text's line ends became CRLF after it was annotated", _without_carriage_return)
UTF16 = _Cause("the offsets counted UTF-16 units", width=lambda p: len(p.encode("utf-16-le")) // 2)


def has_astral(text: str) -> bool:
    return not text.isascii() and max(text) > "\uffff"


def find_repair(text: str, mentions: Sequence[Fragments], is_right: Judge) -> Repair | None:
    """The simplest explanation that makes every mention right, if there is exactly one.

    Two causes may act together, as when Notepad adds both CRLF and a byte-order mark.
    """
    choices = product(*([None, *group] for group in _causes(text)))
    explanations = [[cause for cause in choice if cause] for choice in choices]
    for size in (1, 2):
        repairs = [
            Repair(" and ".join(cause.name for cause in causes), moved)
            for causes in explanations
            if len(causes) == size and (moved := recount(text, mentions, causes, is_right))
        ]
        if repairs:
            agree = all(repair.fragments == repairs[0].fragments for repair in repairs)
            return repairs[0] if agree else None
    return None


def recount(
    text: str, mentions: Sequence[Fragments], causes: Sequence[_Cause], is_right: Judge
) -> list[Fragments] | None:
    """The mentions in code points, or None if one of them would not be right."""
    width = next((cause.width for cause in causes if cause.width), len)
    lead = width("".join(cause.lead for cause in causes))
    counted = list(accumulate(map(width, _originals(text, causes)), initial=lead))
    moved = []
    for index, fragments in enumerate(mentions):
        placed = []
        for start, end in fragments:
            # What had no width is left out, but for an accent, which belongs to the letter before.
            first, last = bisect_right(counted, start) - 1, bisect_left(counted, end)
            if first < 0 or last > len(text) or (counted[first], counted[last]) != (start, end):
                return None
            while last < len(text) and counted[last + 1] == end and text[last] not in "\r" + BOM:
                last += 1
            placed.append((min(first, last), last))
        if not is_right(index, tuple(placed)):
            return None
        moved.append(tuple(placed))
    return moved


def _originals(text: str, causes: Sequence[_Cause]) -> Iterator[str]:
    for at, piece in enumerate(text):
        original = piece
        for cause in causes:
            original = cause.original(text, at, original)
        yield original
