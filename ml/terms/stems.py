"""Words as stems, which are equal whatever their inflection and their side of the Atlantic.

    fistulae, fistula -> fistul        naevi, nevus -> nev        dysplastic, dysplasia -> dysplas

The rules are English, with the Latin and Greek endings of medicine.
"""

import re
import threading
from functools import lru_cache

from Stemmer import Stemmer

from ml.terms.words import words_of

# These say nothing that the order of the other words doesn't: "pain in the hip" is "hip pain".
FILLERS = frozenset(
    "a an the of in on at my his her their our your its both".split()  # noqa: SIM905
)

_BRITISH = re.compile(r"(?<!^d)[ao](?=e[^s])|(?<=\w\wo)u(?=rs?$)")
_CLASSICAL = [
    (re.compile(f"(?<=\\w{{3}})(?:{endings})$"), stem)
    for endings, stem in (
        ("omata|omatous|omas?", "om"),
        ("itides|itis", "iti"),
        ("oses|osis|otic", "ot"),
        ("plasias?|plastic", "plas"),
        ("(?<=[^aeiou])(?:ae|us|um|i|as?)|ias?|ic", ""),
    )
]
_IRREGULAR = {"feet": "foot", "teeth": "tooth", "calves": "calf", "swollen": "swell"}
_english = threading.local()  # a stemmer is not to be shared


@lru_cache(maxsize=200_000)
def stem_of(word: str) -> str:
    """The word is in lower case."""
    if len(word) < 4 or not word.isalpha():
        return word
    word = _IRREGULAR.get(word) or _BRITISH.sub("", word)
    for ending, stem in _CLASSICAL:
        if found := ending.search(word):
            return word[: found.start()] + stem
    if not hasattr(_english, "stemmer"):
        _english.stemmer = Stemmer("english", 0)
    stem: str = _english.stemmer.stemWord(word)
    return stem.removesuffix("i") if len(stem) > 4 else stem


def stems_of(phrase: str) -> list[str]:
    """Without fillers. A last "a" is a letter, as in "hepatitis A"."""
    every = words_of(phrase)
    return [
        stem_of(word)
        for at, word in enumerate(every, start=1)
        if word not in FILLERS or (word == "a" and at == len(every))
    ]


def shared_start(one: str, other: str) -> int:
    """How many letters two words begin with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
