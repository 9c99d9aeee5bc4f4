"""The spelling that brat accepts for a name that a person has typed.

Drug + dose     Drug_dose
Pain ?          Pain, or Pain_2 if the project has a Pain already
Schmerzstärke   Schmerzstarke
症状            u75c7u72b6
"""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from annotator.formats.limits import LABEL_CHARACTERS

_ACCEPTED = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_NAME = re.compile(rf"(?!\s)[^\x00-\x1f\ud800-\udfff]{{1,{LABEL_CHARACTERS}}}(?<!\s)")


def is_name(name: object) -> bool:
    """Whether a file may give a part of the scheme this name."""
    return isinstance(name, str) and bool(_NAME.fullmatch(name))


def is_accepted(name: str) -> bool:
    return bool(_ACCEPTED.fullmatch(name))


def conf_word(word: str) -> str:
    """An .ann may have come with a word that would break a .conf file. There it is defused."""
    return re.sub(r"^[!#\[]|^-(?=-*$)|[\s<|,]", "_", word)


def role_spelling(name: str, spelling: str, *, is_repeated: bool) -> str:
    """brat takes a role's last digits for a count, and refuses a repeated role that has any."""
    word = spelling or name
    return f"{word}_" if word[-1:].isdigit() and (spelling or is_repeated) else spelling


def spelling_for(name: str, taken: Container[str]) -> str:
    """Return "" if the name itself will do. `taken` has the names and spellings of its kind."""
    if is_accepted(name):
        return ""
    letters = (x for x in unicodedata.normalize("NFKD", name) if not unicodedata.combining(x))
    coded = "".join(f"u{ord(x):04x}" if x.isalnum() and not x.isascii() else x for x in letters)
    base = re.sub(r"[^A-Za-z0-9_-]+", "_", coded).strip("_-")[: LABEL_CHARACTERS - 6] or "type"
    numbered = (base if number == 1 else f"{base}_{number}" for number in count(1))
    return next(x for x in numbered if x not in taken)
