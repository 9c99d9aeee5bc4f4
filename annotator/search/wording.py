"""What a person looks for: a phrase, a list of terms, or a regular expression."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import Protocol

import regex

from annotator.errors import UserError
from ml.mentions import Fragment

KINDS = ("words", "list", "pattern")
MOST_TERMS, LONGEST_TERM, LONGEST_PATTERN = 2000, 200, 1000
PATTERN_SECONDS = 2.0  # for one text
_MOST_REPEATS = 100_000  # the compiler writes each of them out
# Scripts that put no blank between words have no edges of words to keep to.
_IN_A_WORD = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"


class Wording(Protocol):
    @property
    def pieces(self) -> list[str]:
        """A text that matches has one of these, in some case. There are none if that is unknown."""

    def places(self, text: str) -> Iterator[Fragment]:
        """In order, and none overlaps another."""


def wording_of(kind: str, typed: str) -> Wording:
    if kind == "pattern":
        return _Pattern(typed)
    if kind == "words":
        return _Terms([typed])
    return _Terms(regex.split(r"[\r\n\t]+", typed))  # a spreadsheet's column, or its row


def pattern_for(phrase: str) -> regex.Pattern[str]:
    """It matches whole words, whatever their case and their blanks."""
    words = unicodedata.normalize("NFC", phrase).split()

    def spellings(character: str) -> str:
        if character in "'’":
            return "['’]"
        forms = dict.fromkeys([character, unicodedata.normalize("NFD", character)])
        return f"(?:{'|'.join(map(regex.escape, forms))})"

    def is_edge(character: str) -> bool:
        return bool(regex.match(_IN_A_WORD, character, regex.V1))

    body = r"\s+".join("".join(map(spellings, word)) for word in words)
    # "can" is no word of "can't".
    before = rf"(?<!{_IN_A_WORD})" if is_edge(words[0][0]) else ""
    after = rf"(?!{_IN_A_WORD}|['’]t\b)" if is_edge(words[-1][-1]) else ""
    return regex.compile(before + body + after, regex.V1 | regex.IGNORECASE)


def plainest_piece(phrase: str) -> str:
    """Its longest run of letters and digits that a text can spell in no other way but by case."""
    plain = (
        x if x.isalnum() and unicodedata.normalize("NFKD", x).casefold() == x else " "
        for x in unicodedata.normalize("NFC", phrase).lower()
    )
    return max(regex.split(" |ff?[il]|ff|ss+", "".join(plain)), key=len)  # ligatures, and ß


class _Term:
    def __init__(self, phrase: str) -> None:
        self._phrase, self.piece = phrase, plainest_piece(phrase)

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        return pattern_for(self._phrase)


class _Terms:
    def __init__(self, listed: list[str]) -> None:
        phrases = dict.fromkeys(filter(None, map(str.strip, listed)))
        if not 0 < len(phrases) <= MOST_TERMS:
            raise UserError(f"A list has 1 to {MOST_TERMS:,} terms, not {len(phrases):,}.")
        if long := next((x for x in phrases if len(x) > LONGEST_TERM), ""):
            raise UserError(
                f"“{long[:40]}…” is over the {LONGEST_TERM} characters of a term. "
                "In a list, put each term on a line of its own."
            )
        self._terms = list(map(_Term, phrases))
        self.pieces = list(dict.fromkeys(x.piece for x in self._terms))

    def places(self, text: str) -> Iterator[Fragment]:
        """Of terms that overlap, the one that begins first counts, and of those the longest."""
        folded, end = text.casefold(), 0
        found = (
            y.span() for x in self._terms if x.piece in folded for y in x.pattern.finditer(text)
        )
        for place in sorted(found, key=lambda x: (x[0], -x[1])):
            if place[0] >= end:
                yield place
                end = place[1]


class _Pattern:
    pieces: list[str] = []

    def __init__(self, typed: str) -> None:
        repeats = prod(max(int(x), 1) for x in regex.findall(r"\{[\s0]*([0-9]{1,9})", typed))
        if len(typed) > LONGEST_PATTERN or repeats > _MOST_REPEATS:
            raise UserError("This regular expression is too long, or repeats too much.")
        try:
            self._pattern = regex.compile(typed, regex.IGNORECASE | regex.MULTILINE)
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise UserError(f"This is no regular expression: {error}.") from error

    def places(self, text: str) -> Iterator[Fragment]:
        """Without the blanks at their ends."""
        try:
            found = list(self._pattern.finditer(text, timeout=PATTERN_SECONDS, concurrent=True))
        except (TimeoutError, MemoryError) as error:
            raise UserError(
                f"This regular expression takes over {PATTERN_SECONDS:g} seconds for one text. "
                "Avoid a repeat within a repeat, as in (a+)+."
            ) from error
        for match in sorted(found, key=lambda x: x.span()):
            if words := match[0].strip():
                start = match.start() + match[0].index(words)
                yield start, start + len(words)
