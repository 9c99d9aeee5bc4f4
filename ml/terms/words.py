"""Terms and texts as words that compare whatever their case and accents."""

import re
import unicodedata

_ASCII_WORD = re.compile(r"[a-z0-9]+")
# Han has no blanks, so each of its characters is a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_SPELLED_OUT = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


def words_of(text: str) -> list[str]:
    """An apostrophe does not end one: Crohn's is crohns."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower().replace("'", ""))
    apart = unicodedata.normalize("NFKD", text.casefold().translate(_SPELLED_OUT))
    bare = "".join(
        x for x in apart if x not in "'’" and not unicodedata.category(x).startswith("M")
    )
    return _WORD.findall(bare)
