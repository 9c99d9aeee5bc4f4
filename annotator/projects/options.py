"""The key and the meaning that an attribute's value has until a manager chooses others."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

from annotator.corpus.models import AttributeType, Meaning

_MOST_KEYED = 12  # values of one type. A longer list would use up the alphabet.
_ON = ("", "yes", "true")
# These words say so under any type, and the doubtful ones only under one of `_OF_ASSERTION`: a
# test's result may be negative, and a drug's causality possible.
_CLEAR = {
    Meaning.NEGATED: "neg negated negation isnegated absent denied",
    Meaning.UNCERTAIN: "uncertain uncertainty speculation speculated speculative hedged",
    Meaning.HYPOTHETICAL: "hypothetical",
    Meaning.HISTORICAL: "historical historic historyof",
    Meaning.SOMEONE_ELSES: "someoneelse someoneelses associatedwithsomeoneelse familyhistory",
}
_DOUBTFUL = {
    Meaning.NEGATED: "negative",
    Meaning.UNCERTAIN: "possible probable suspected",
    Meaning.HYPOTHETICAL: "conditional",
    Meaning.HISTORICAL: "history past",
    Meaning.SOMEONE_ELSES: "family familymember",
}
_OF_ASSERTION = re.compile("assert|polarity|negat|certain|modality|factual|status|experiencer")


def fill_options(types: Sequence[AttributeType]) -> None:
    """Give each value the key and the meaning that it lacks, without saving. Blank is a choice."""
    unkeyed, free = [], set(ascii_uppercase)
    for type_ in types:
        for value in type_.values:
            option = type_.options.setdefault(value, {})
            if "meaning" not in option:
                option["meaning"] = guessed_meaning(type_.name, value)
            if "key" not in option:
                option["key"] = ""
                if len(type_.values) <= _MOST_KEYED:
                    word = type_.name if value.casefold() in _ON else value
                    unkeyed.append((option, _letters(word) + _letters(type_.name)))
            free.discard(option["key"])
    for is_last_resort in (False, True):  # everyone's initial goes before anyone's other letters
        for option, letters in (x for x in unkeyed if not x[0]["key"]):
            wanted = letters + ascii_uppercase if is_last_resort else letters[:1]
            option["key"] = next((x for x in wanted if x in free), "")
            free.discard(option["key"])


def guessed_meaning(type_name: str, value: str) -> str:
    type_word = _letters(type_name).lower()
    word = type_word if value.casefold() in _ON else _letters(value).lower()
    tables = (_CLEAR, _DOUBTFUL) if _OF_ASSERTION.search(type_word) else (_CLEAR,)
    return next((x.value for table in tables for x in table if word in table[x].split()), "")


def _letters(name: str) -> str:
    return re.sub("[^A-Z]", "", unicodedata.normalize("NFKD", name).upper())
