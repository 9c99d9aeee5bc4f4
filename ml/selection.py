"""Which document to annotate next.

A model's doubt about a text is the sum of p(1 - p) over the mentions and details that it weighed.
`uncertain` takes the text with the most. Those tend to be long and odd, so `varied` weighs a text
word by word instead: by the model's doubt and expectation there, by how common the word is in the
project, and by how seldom it has been annotated. It divides the sum by the work of reading.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, KeysView, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from ml.mentions import Detail, Mention, Opinion, components

SHORTLIST = 200  # the candidates that are compared at each turn
SAMPLE = 1000  # texts that tell how common a word is
ANNOTATED = 500  # the newest texts, which tell how often it has been annotated
BEGINNING = 4000  # characters, by which a text is judged
_WORD = re.compile(r"\w+")
_OVERHEAD = 15  # opening and finishing a document costs as much as reading this many words
_FIRST_OVERHEAD = 100  # the first model has only ten documents, so none should be tiny
_ANY_WORD = 0.3  # a model has to learn what is no mention, too
_COMMON = 0.7  # the power of a word's number of texts
_WORDS_KEPT = 100
_LONGEST_PHRASE = 60  # characters
_APART = 5  # near-duplicates have so many other documents between them
_ALIKE = 0.6  # share of pairs of neighbouring words


class Strategy(StrEnum):
    VARIED = "varied"
    UNCERTAIN = "uncertain"
    RANDOM = "random"
    LOAD_ORDER = "load_order"


DEFAULT_STRATEGY = Strategy.VARIED


class Doubt(NamedTuple):
    total: float
    interest: dict[str, float]  # from 0 to 1, in the words that have the most
    phrase: str  # that is doubted the most, or nothing


def words_in(text: str) -> int:
    """The unit of work."""
    return len(text.split())


def doubt_of(text: str, opinion: Opinion, details: Mapping[Detail, float] | None = None) -> Doubt:
    """`details` have their chances. Doubt about one counts for its mention."""
    chances = dict(opinion.chances)
    doubts = {mention: p * (1 - p) for mention, p in chances.items()}
    for detail, p in (details or {}).items():
        mention = Mention(detail.mention.label, components(text, detail.mention.fragments))
        doubts[mention] = doubts.get(mention, 0) + max(p * (1 - p), 0)
        chances.setdefault(mention, 1.0)
    expected: dict[str, float] = defaultdict(float)
    doubted: dict[str, float] = defaultdict(float)
    for mention, chance in chances.items():
        for word in _words(mention.quote(text)) if mention.fragments[0][0] < BEGINNING else ():
            expected[word] += chance
            doubted[word] += doubts[mention]
    # A fair chance of being in a mention is as interesting as a certainty, and so for doubt.
    interest = {x: (min(3 * expected[x], 1) + min(6 * doubted[x], 1)) / 2 for x in expected}
    most = nlargest(_WORDS_KEPT, interest, key=interest.__getitem__)
    fragments = max(doubts, key=doubts.__getitem__).fragments if any(doubts.values()) else ()
    phrase = " ".join(" … ".join(text[start:end] for start, end in fragments).split())
    return Doubt(
        sum(doubts.values()),
        {word: round(interest[word], 2) for word in most},
        phrase if len(phrase) <= _LONGEST_PHRASE else f"{phrase[: _LONGEST_PHRASE - 1]}…",
    )


def texts_by_word(texts: Iterable[str]) -> Counter[str]:
    return Counter(chain.from_iterable(_vocabulary(text[:BEGINNING]) for text in texts))


class _Weights(dict[str, float]):
    def __init__(self, in_sample: Counter[str], annotated: Counter[str]) -> None:
        self._in_sample, self._annotated = in_sample, annotated

    def __missing__(self, word: str) -> float:
        self[word] = self._in_sample.get(word, 1) ** _COMMON / (1 + self._annotated.get(word, 0))
        return self[word]


class Variety:
    def __init__(self, in_sample: Counter[str], annotated: Counter[str]) -> None:
        """Both are `texts_by_word`."""
        self._weights = _Weights(in_sample, annotated)

    def worth(self, text: str, interest: Mapping[str, float] | None) -> float:
        """For each word of work. `interest` is None until a model has read the text."""
        text, weights = text[:BEGINNING], self._weights
        words = _vocabulary(text)
        gain = _ANY_WORD * sum(map(weights.__getitem__, words))
        gain += sum(x * weights[word] for word, x in (interest or {}).items() if word in words)
        return gain / (words_in(text) + (_FIRST_OVERHEAD if interest is None else _OVERHEAD))


def first_unlike(texts: Iterable[str], served: Sequence[str]) -> int | None:
    """The index of the first that is no near-duplicate of the last few of `served`."""
    lately = [_pairs(text) for text in served[-_APART:]]
    for index, text in enumerate(texts):
        pairs = _pairs(text)
        if not any(len(pairs & other) >= _ALIKE * len(pairs | other) for other in lately):
            return index
    return None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=2 * (ANNOTATED + SHORTLIST))
def _vocabulary(text: str) -> KeysView[str]:
    return dict.fromkeys(map(sys.intern, _words(text))).keys()


def _pairs(text: str) -> set[tuple[str, str]]:
    words = _words(re.sub(r"\d+", "0", text[:BEGINNING]))  # a form with other dates and doses
    return set(zip(["", *words], [*words, ""], strict=True))
