"""Which code a phrase should have, from the decisions on phrases like it.

Two phrases are alike by their character n-grams and, if there is an embedder, by their meaning.
Kernel ridge regression over a phrase's nearest decided ones scores their codes. Nothing is trained,
so each decision counts at once. That no concept suits a phrase makes like phrases less sure.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ml.mentions import NO_CONCEPT, phrase_of
from ml.terms.embedder import Vectors, unit

Embed = Callable[[Sequence[str]], Vectors]

LIKELY = 0.3  # from this confidence on, a code comes with its mention
SUREST = 0.95  # that a code is without a decision on that very phrase
DOUBT = 0.1  # as if each decided phrase had had so many other codes
_NEIGHBOURS = 128
_BUCKETS = 2**16
_MEANING = 0.6  # its share of the likeness
_SHARPNESS, _RIDGE = 1.5, 0.2
_BOLDNESS = 1.35  # the ridge shrinks scores to below the share of right ones
_UNLIKE, _ALIKE = 0.35, 0.75  # likenesses
_TERM_WEIGHT = 0.5  # of a code's own term, beside one decision
_FEW = 20  # phrases, which don't tell what all vectors have in common


def examples_of(
    decisions: Mapping[str, Counter[str]], terms: Mapping[str, str]
) -> dict[str, dict[str, float]]:
    """`decisions` count each phrase's codes, and `terms` give those codes' preferred terms."""
    examples = {phrase: dict[str, float](codes) for phrase, codes in decisions.items() if phrase}
    for code, term in terms.items():
        if term and code != NO_CONCEPT:
            examples.setdefault(phrase_of(term), {}).setdefault(code, _TERM_WEIGHT)
    return examples


class Coder:
    def __init__(self, examples: Mapping[str, Mapping[str, float]], embed: Embed | None) -> None:
        self._codes, self._embed = list(examples.values()), embed if examples else None
        self._recurring = _recurring(self._codes)
        grams = [_grams(phrase) for phrase in examples] or [_grams("")]
        sizes = [len(buckets) for buckets, _ in grams]
        self._starts = np.cumsum([0, *sizes])
        self._buckets, counts = map(np.concatenate, zip(*grams, strict=True))
        holding = np.bincount(self._buckets, minlength=_BUCKETS)
        self._rarity = 1 + np.log((1 + len(examples)) / (1 + holding))
        rows = np.repeat(np.arange(len(grams)), sizes)
        self._weights = counts * self._rarity[self._buckets]
        self._weights /= np.sqrt(np.bincount(rows, self._weights**2, len(grams)))[rows]
        # The same entries by bucket, to find the phrases that share one.
        order = np.argsort(self._buckets, kind="stable")
        self._postings = rows[order], self._weights[order], np.cumsum([0, *holding])
        if self._embed:
            meanings = self._embed(list(examples))
            self._centre = meanings.mean(0) if len(examples) >= _FEW else 0
            self._meanings = unit(meanings - self._centre)

    def scores(self, phrases: Sequence[str]) -> list[dict[str, float]]:
        """For each phrase, about how likely each of its neighbours' codes is."""
        if not self._codes:
            return [{} for _ in phrases]
        if not self._embed:
            return [self._scored(self._spelled_like(phrase)) for phrase in phrases]
        meanings = unit(self._embed(phrases) - self._centre) @ self._meanings.T
        return [
            self._scored((1 - _MEANING) * self._spelled_like(phrase) + _MEANING * meaning)
            for phrase, meaning in zip(phrases, meanings, strict=True)
        ]

    def _spelled_like(self, phrase: str) -> NDArray[np.float64]:
        buckets, counts = _grams(phrase)
        own = counts * self._rarity[buckets]
        rows, weights, starts = self._postings
        entries, of = _ranges(starts[buckets], starts[buckets.astype(int) + 1])
        products = weights[entries] * own[of] / (np.linalg.norm(own) or 1)
        return np.bincount(rows[entries], products, len(self._codes)).astype(float)

    def _scored(self, likeness: NDArray[np.float64]) -> dict[str, float]:
        near = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        entries, rows = _ranges(self._starts[near], self._starts[near + 1])
        used, columns = np.unique(self._buckets[entries], return_inverse=True)
        spellings = np.zeros((len(near), len(used)), np.float32)
        spellings[rows, columns] = self._weights[entries]
        among = spellings @ spellings.T
        if self._embed:
            among = (1 - _MEANING) * among + _MEANING * self._meanings[near] @ self._meanings[
                near
            ].T
        kernel = _kernel(among) + _RIDGE * np.eye(len(near))
        scores: dict[str, float] = defaultdict(float)
        for row, weight in zip(near, np.linalg.solve(kernel, _kernel(likeness[near])), strict=True):
            total = sum(self._codes[row].values())
            for code, uses in self._codes[row].items():
                scores[code] += weight * uses / total
        scores.pop(NO_CONCEPT, None)
        closeness = np.clip((likeness[near[0]] - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1) ** 2
        trust = _BOLDNESS * float(self._recurring + (1 - self._recurring) * closeness)
        return {code: trust * x for code, x in scores.items() if trust * x > 0.01}


def _recurring(examples: Sequence[Mapping[str, float]]) -> float:
    """How likely a new phrase is to want a code that has been used, as Good and Turing reckon it.

    While that is unlikely, only a phrase that is much like a decided one takes after it.
    """
    phrases = Counter(code for codes in examples for code, uses in codes.items() if uses >= 1)
    return (sum(x for x in phrases.values() if x > 1) / (phrases.total() + _FEW)) ** 2


def _kernel(likeness: NDArray[np.floating]) -> NDArray[np.floating]:
    """It is 0 for phrases that have nothing in common, and 1 for equal ones."""
    kernel: NDArray[np.floating] = np.expm1(_SHARPNESS * likeness) / np.expm1(_SHARPNESS)
    return kernel


def _ranges(
    starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """All the numbers from each start to its end, and for each the range that it is of."""
    sizes = ends - starts
    of = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(of)) + (starts - np.cumsum(sizes) + sizes)[of], of


@lru_cache(maxsize=30_000)
def _grams(phrase: str) -> tuple[NDArray[np.uint16], NDArray[np.float64]]:
    """The buckets of its words' n-grams, and their dampened counts."""
    words = (f" {word.strip('.,;:!?()') or word} " for word in phrase.split())
    grams = (x[at : at + n] for x in words for n in (2, 3, 4) for at in range(len(x) - n + 1))
    counts = Counter(zlib.crc32(gram.encode(errors="replace")) % _BUCKETS for gram in grams)
    return np.array(list(counts), np.uint16), 1 + np.log(np.array(list(counts.values()), float))
