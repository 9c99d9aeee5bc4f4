"""Terms as they are stored and looked up, and slips of the finger in a query."""

import unicodedata
from collections.abc import Iterator


def one_line(term: str) -> str:
    """As it can stand in an .ann, and in any database."""
    if not term.isprintable():
        term = "".join(" " if unicodedata.category(x) in ("Cc", "Cs") else x for x in term)
    return " ".join(term.split())


def one_slip_from(word: str, alphabet: str) -> Iterator[str]:
    """With a letter dropped, added or changed, or two exchanged."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in alphabet:
            yield before + letter + after
            yield before + letter + after[1:]
