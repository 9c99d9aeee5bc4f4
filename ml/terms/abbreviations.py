"""The abbreviations that a text defines, as in "atrial septal defect (ASD)" or "ASD (atrial …)"."""

import re
from functools import lru_cache

_SHORT = r"[^\W\d_][\w-]{1,9}"
_AFTER = re.compile(rf"[(\[]({_SHORT})[)\];,]")
_BEFORE = re.compile(rf"(?<![\w-])({_SHORT}) ?\(([^()\n]{{6,80}})\)")
_CLAUSE = re.compile(r"[^.;:,()\[\]\n]*$")
_REACH = 120  # characters


@lru_cache(maxsize=8)
def abbreviations_in(text: str) -> dict[str, str]:
    """The long form, by the short one and by its plural. The first definition counts."""
    found: dict[str, str] = {}
    pairs = [(x[1], text[max(x.start() - _REACH, 0) : x.start()]) for x in _AFTER.finditer(text)]
    for short, words in [*pairs, *((x[1], x[2]) for x in _BEFORE.finditer(text))]:
        bare = short.removesuffix("s")
        if sum(map(str.isupper, bare)) >= 2 and (long := _spelled_out(bare, words.rstrip())):
            found.setdefault(bare, long)
            found.setdefault(f"{bare}s", long)
    return found


def _spelled_out(short: str, before: str) -> str:
    """The fewest last words that hold its letters in order, beginning with the first of them."""
    clause = _CLAUSE.search(before)
    words = list(re.finditer(r"\w+", clause[0])) if clause else []
    for word in reversed(words[-len(short) - 3 :]):
        long = word.string[word.start() :]
        if len(long) > len(short) + 2 and _holds(long.lower(), short.lower()):
            return long
    return ""


def _holds(long: str, short: str) -> bool:
    rest = iter(long)
    return long[0] == short[0] and all(letter in rest for letter in short if letter.isalnum())
