"""Finding any of very many marked phrases in a text, as whole words and in any case."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from annotator.formats.redaction.dates import MONTHS

# In a script that puts no blank between words, each character is one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}--\u02bc]"  # U+02BC is an apostrophe
_WORD = regex.compile(rf"{_UNSPACED}|{_LETTER}+|\p{{N}}+", regex.V1)
_TELLING = regex.compile(rf"{_LETTER}{{2,}}|[0-9]{{6,}}", regex.V1)
_ACCENT = regex.compile("[\u0300-\u036f]")
_TITLES = ("mr", "mrs", "ms", "miss", "dr", "prof", "st")
_SMALL = (
    "the",
    "of",
    "and",
    "in",
    "on",
    "at",
    "de",
    "la",
    "van",
    "von",
    "am",
    "pm",
    "nd",
    "rd",
    "th",
)
_COMMON = {*_TITLES, *_SMALL, "sept", *(x.lower()[:n] for x in MONTHS for n in (3, 9))}


def parts_of(phrase: str) -> list[str]:
    """Its words that may identify by themselves: Okafor, of Ada Okafor."""
    return [x for x in _TELLING.findall(phrase) if x.lower() not in _COMMON and x != phrase]


def _folded(words: Iterable[str]) -> tuple[str, ...]:
    """Jose Muller is José Müller."""
    return tuple(x.lower() if x.isascii() else _without_accents(x) for x in words)


def _without_accents(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold())


class WordFinder:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {y: x for x in reversed([*phrases]) if (y := _folded(_WORD.findall(x)))}
        self._lengths: dict[str, set[int]] = {}  # by first word
        for words in self._phrases:
            self._lengths.setdefault(words[0], set()).add(len(words))

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Each place with its phrase, as first given. At one word, the longest counts."""
        words = _folded(_WORD.findall(text)) if self._phrases else ()
        if self._lengths.keys().isdisjoint(words):
            return
        spans, free = [x.span() for x in _WORD.finditer(text)], 0
        for at, word in enumerate(words):
            for length in sorted(self._lengths.get(word, ()), reverse=True):
                own = words[at : at + length]
                if at >= free and len(own) == length and own in self._phrases:
                    free = at + length
                    yield spans[at][0], spans[free - 1][1], self._phrases[own]
