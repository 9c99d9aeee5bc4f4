"""Words that a phrase has in two parts.

A mention of "hypo" and "kalemia" in "hypo- and hyperkalemia" is quoted as "hypo kalemia", which
no terminology has. Its code is looked up as "hypokalemia".
"""

import re
from collections.abc import Callable

from ml.terms.lexicon import Lexicon
from ml.terms.stems import stems_of


def joined_by_terms(phrase: str, lexicon: Lexicon) -> str:
    """Join the neighbours that make a word of the terminology."""

    def is_one_word(first: str, second: str) -> bool:
        return any(stem in lexicon.uses for stem in stems_of(first + second))

    return _joined(phrase, is_one_word)


def joined_by_text(phrase: str, text: str) -> str:
    """Join a word to the one before it, if the text has it only as the end of a longer word."""

    def is_one_word(_: str, second: str) -> bool:
        return second in text and not re.search(rf"\b{second}", text)

    return _joined(phrase, is_one_word)


def _joined(phrase: str, is_one_word: Callable[[str, str], bool]) -> str:
    words: list[str] = []
    for word in phrase.split(" "):
        if words and words[-1].isalpha() and word.isalpha() and is_one_word(words[-1], word):
            words[-1] += word
        else:
            words.append(word)
    return " ".join(words)
