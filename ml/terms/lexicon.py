"""A terminology's terms by their stems in any order, and what its synonyms teach about words.

If "Renal cyst" and "Kidney cyst" name one concept, and so do other such pairs, then *renal* may
stand for *kidney* anywhere. If "Abnormal rib" and "Abnormal rib morphology" do, *morphology* may be
left out. That works in any language.
"""

import json
import math
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import combinations, groupby, permutations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.terms.everyday import SAME_MEANING
from ml.terms.stems import shared_start, stems_of

_COMPARED = 30  # of one concept's terms
_NEEDLESS = 0.5  # a word that is left out of synonyms so often says nothing
_LEAST_SWAP = 0.5  # of the likeness at which one word is looked up for another
_LEAST_TIMES = 2  # concepts, whose synonyms swap two words
_SWAPS = 6  # the most for one word
_SWAPPED_TWICE = 4  # the most stems of a phrase in which two may be
_EVERYDAY = 0.9  # the likeness of two words that `everyday` lists together
_COGNATES = 0.7  # the likeness of two words that differ only at their ends
_ENDINGS = frozenset(("", "al", "ar", "at", "e", "eal", "ial", "ic", "l", "or", "ular", "um"))
_KEYS = 2**64


class Term(NamedTuple):
    id: int
    code: str
    text: str
    is_loose: bool = False  # it is broader than its concept, or only related to it


@lru_cache(maxsize=200_000)
def _hash(stem: str) -> int:
    return int.from_bytes(blake2b(stem.encode(errors="replace"), digest_size=8).digest())


def _key(stems: Iterable[str]) -> int:
    return sum(map(_hash, set(stems))) % _KEYS


@dataclass
class Lexicon:
    concepts: int
    uses: dict[str, int]  # by stem, the concepts that have it
    swaps: dict[str, dict[str, float]]  # by stem, how like it others are
    omitted: dict[str, float]  # by stem, the share of its concepts that also do without it
    keys: NDArray[np.uint64]  # ascending, of terms' stems
    ids: NDArray[np.uint32]  # of those terms

    @classmethod
    def of(cls, terms: Callable[[], Iterable[Term]]) -> "Lexicon":
        """The terms are read twice, and a concept's come together."""
        uses, varied, omitted = Counter[str](), Counter[str](), Counter[str]()
        swapped, concepts = Counter[tuple[str, str]](), 0
        for _, group in groupby(terms(), key=lambda term: term.code):
            loose = {frozenset(stems_of(x.text)): x.is_loose for x in sorted(group, key=_firmness)}
            concepts += 1
            uses.update(frozenset[str]().union(*loose))
            if len(bags := [bag for bag in loose if not loose[bag]][:_COMPARED]) > 1:
                varied.update(frozenset[str]().union(*bags))
                apart = [(a - b, b - a) for a, b in permutations(bags, 2) if len(a - b) == 1]
                omitted.update({stem for (stem,), other in apart if not other})
                swapped.update({(stem, min(other)) for (stem,), other in apart if len(other) == 1})
        swaps: dict[str, dict[str, float]] = defaultdict(dict)
        for (stem, other), times in swapped.items():
            if times >= _LEAST_TIMES:
                share = times / (min(varied[stem], varied[other]) + 2)
                swaps[stem][other] = round(min(1.5 * math.sqrt(share), 0.95), 2)
        for stem, other in SAME_MEANING:
            if other in uses and other != stem:
                swaps[stem][other] = max(swaps[stem].get(other, 0), _EVERYDAY)
        shares = {stem: round(times / (varied[stem] + 8), 2) for stem, times in omitted.items()}
        keys, ids = array("Q"), array("I")
        for term in terms():
            stems = set(stems_of(term.text))
            needed = {x for x in stems if shares.get(x, 0) < _NEEDLESS}
            for key in {_key(stems), *([_key(needed)] if len(needed) > 1 else [])}:
                keys.append(key)
                ids.append(term.id)
        order = np.argsort(keys, kind="stable")
        columns = np.array(keys, np.uint64)[order], np.array(ids, np.uint32)[order]
        return cls(concepts, dict(uses), dict(swaps), shares, *columns)

    def save(self, file: Path) -> None:
        words = json.dumps([self.concepts, self.uses, self.swaps, self.omitted]).encode()
        with file.open("wb") as opened:
            np.savez(opened, words=np.frombuffer(words, np.uint8), keys=self.keys, ids=self.ids)

    @classmethod
    def load(cls, file: Path) -> "Lexicon":
        with np.load(file) as saved:
            concepts, uses, swaps, omitted = json.loads(saved["words"].tobytes())
            return cls(concepts, uses, swaps, omitted, saved["keys"], saved["ids"])

    def terms_for(self, phrases: Sequence[Set[str]]) -> list[set[int]]:
        """For each set of stems, the ids of the terms that have those, or others in their place."""
        wanted = [(at, key) for at, stems in enumerate(phrases) for key in self._wordings(stems)]
        keys = np.array([key for _, key in wanted], np.uint64)
        starts, ends = self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")
        found: list[set[int]] = [set() for _ in phrases]
        for at in np.flatnonzero(ends > starts):
            found[wanted[at][0]].update(self.ids[starts[at] : ends[at]].tolist())
        return found

    def coverage(self, stems: Set[str], by: Set[str]) -> float:
        """The share of the stems that others have or stand for. Rare ones count for most."""
        weights = {stem: self._weight(stem) for stem in stems}
        spare = by - stems
        covered = sum(
            weight * (1 if stem in by else max((self._likeness(stem, x) for x in spare), default=0))
            for stem, weight in weights.items()
        )
        return covered / (sum(weights.values()) or 1)

    def knows(self, stem: str) -> bool:
        return stem in self.uses or bool(self._stand_ins(stem))

    def _wordings(self, stems: Set[str]) -> Iterator[int]:
        """Their keys."""
        yield (key := _key(stems))
        unknown = {x for x in stems if x not in self.uses}
        steps = {
            stem: [_hash(x) - _hash(stem) for x in self._stand_ins(stem) if x not in stems]
            for stem in stems
        }
        for amount in (1, 2) if len(stems) <= _SWAPPED_TWICE else (1,):
            for old in filter(unknown.issubset, combinations(steps, amount)):
                yield from ((key + sum(x)) % _KEYS for x in product(*map(steps.__getitem__, old)))

    def _stand_ins(self, stem: str) -> list[str]:
        if (known := self._known_stand_ins.get(stem)) is not None:
            return known
        swaps = self.swaps.get(stem, {})
        likest = [x for x in sorted(swaps, key=lambda x: -swaps[x]) if swaps[x] >= _LEAST_SWAP]
        at = bisect_left(self._stems, stem)
        near = [x for x in self._stems[max(at - 4, 0) : at + 5] if _are_cognates(stem, x)]
        if len(self._known_stand_ins) > 100_000:
            self._known_stand_ins.clear()
        found = self._known_stand_ins[stem] = [*{*likest[:_SWAPS], *near} - {stem}]
        return found

    def _likeness(self, stem: str, other: str) -> float:
        either = (self.swaps.get(a, {}).get(b, 0) for a, b in ((stem, other), (other, stem)))
        return max(*either, _COGNATES * _are_cognates(stem, other))

    def _weight(self, stem: str) -> float:
        rarity = math.log((self.concepts + 100) / (self.uses.get(stem, 0) + 5))
        return rarity * (1 - self.omitted.get(stem, 0))

    @cached_property
    def _stems(self) -> list[str]:
        return sorted(self.uses)

    @cached_property
    def _known_stand_ins(self) -> dict[str, list[str]]:
        return {}


def _firmness(term: Term) -> bool:
    return not term.is_loose


def _are_cognates(one: str, other: str) -> bool:
    """As "palm" and "palmar", or "mandibl" and "mandibular"."""
    if one[:4] != other[:4]:
        return False
    shared = shared_start(one, other)
    return all(word[shared:] in _ENDINGS for word in (one, other))
