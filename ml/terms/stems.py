"""Words as stems, which are equal whatever their inflection and their side of the Atlantic.

    fistulae, fistula -> fistul        naevi, nevus -> nev        dysplastic, dysplasia -> dysplas

The rules are English, with the Latin and Greek endings of medicine.
"""

import re
import threading
from functools import lru_cache
from itertools import pairwise

from Stemmer import Stemmer

from ml.terms.words import words_of

# These say nothing that the order of the other words doesn't: "pain in the hip" is "hip pain".
FILLERS = frozenset(
    "a an the of in on at my his her their our your its both".split()  # noqa: SIM905
)
FUNCTION_WORDS = FILLERS.union(
    """about after all also although am among and any are as be because been before being between
    but by can could did do does due during each either for from had has have he him however i if
    including into is it may me might more most no nor not or other same she should since so some
    such than that them then there these they this those though through to was we were what when
    where whereas which while who whom whose will with within without would you""".split()  # noqa: SIM905
)
# With a hyphen or without, these are part of the word after them.
PREFIXES = frozenset(
    """anti bi co extra hemi hyper hypo infra inter intra macro micro mid multi neo non para peri
    poly post pre pseudo re retro semi sub supra trans uni""".split()  # noqa: SIM905
)

_PREFIXED = re.compile(rf"\b({'|'.join(PREFIXES)})-(?=[^\W\d_])", re.IGNORECASE)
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
_PLURALS = [
    ("", "s"), ("", "es"), ("y", "ies"), ("a", "ae"), ("a", "ata"), ("us", "i"), ("um", "a"),
    ("is", "es"), ("ix", "ices"), ("x", "ges"),
]  # fmt: skip
# Words that the rules would part from their kin, or join with words of another meaning.
_OWN_STEMS = {
    "feet": "foot", "teeth": "tooth", "calves": "calf", "swollen": "swell",
    "extremity": "extremity", "extremities": "extremity",
    "sleepy": "sleepy", "sleepiness": "sleepy",
}  # fmt: skip
_english = threading.local()  # a stemmer is not to be shared


@lru_cache(maxsize=200_000)
def stem_of(word: str) -> str:
    """The word is in lower case."""
    if len(word) < 4 or not word.isalpha() or word in _OWN_STEMS:
        return _OWN_STEMS.get(word, word)
    word = _BRITISH.sub("", word)
    for ending, new in _CLASSICAL:
        if found := ending.search(word):
            return word[: found.start()] + new
    if not hasattr(_english, "stemmer"):
        _english.stemmer = Stemmer("english", 0)
    stem: str = _english.stemmer.stemWord(word)
    return stem.removesuffix("i") if len(stem) > 4 else stem


def stems_of(phrase: str) -> list[str]:
    """Without fillers."""
    words = words_of(_PREFIXED.sub(r"\1", phrase) if "-" in phrase else phrase)
    return [stem_of(b) for a, b in pairwise(["", *words]) if not is_filler(b, a)]


def is_filler(word: str, before: str) -> bool:
    """After a noun, "a" is a letter: "vitamin A deficiency", but "pain in a joint"."""
    return word in FILLERS and (word != "a" or not before or before in FUNCTION_WORDS)


def differ_in_number(one: str, other: str) -> bool:
    """Or in nothing. A lone word's stem is too little to go by: "falling" is not "fall"."""
    a, b = (_BRITISH.sub("", "".join(words_of(x))) for x in (one, other))
    return a == b or any(
        x.endswith(singular) and y == x[: len(x) - len(singular)] + plural
        for x, y in ((a, b), (b, a))
        for singular, plural in _PLURALS
    )


def shared_start(one: str, other: str) -> int:
    """How many letters two words begin with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
