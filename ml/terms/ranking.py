"""The concepts of a terminology that suit a phrase, by its words and by its meaning."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ml.terms.lexicon import Lexicon, Term
from ml.terms.meaning import MeaningIndex
from ml.terms.phrases import Words
from ml.terms.stems import stems_of
from ml.terms.words import words_of

_NEAREST = 40  # terms
# Weights in a term's score: of the likeness in meaning, of the shares of the phrase's words and of
# the term's that the other has, of their having the same words, and of a loose term.
_MEANING, _OF_PHRASE, _OF_TERM, _SAME, _LOOSE = 11.0, 3.0, 3.5, 3.5, -0.7
# And of its being a rewording of the phrase, having its stems in their order, and its very words.
_REWORDED, _IN_ORDER, _VERBATIM = 3.0, 0.7, 0.7
_GOOD_FIT = 0.9
_LONGEST_COORDINATION = 12  # words
_NONE_SUITS = 13.5  # the score of that answer


class Ranked(NamedTuple):
    term: Term
    confidence: float  # that its concept is the right one
    fit: float  # from 0 to 1: how nearly the term says what the phrase does, whatever its rivals
    is_wording: bool  # it has a word for each of the phrase's, and no other


@lru_cache(maxsize=50_000)
def _bag(text: str) -> frozenset[str]:
    return frozenset(stems_of(text))


@dataclass(eq=False)
class Ranker:
    lexicon: Lexicon
    look_up: Callable[[Iterable[int]], Mapping[int, Term]]
    meaning: MeaningIndex | None = None

    def rank(self, phrases: Sequence[str], also: Sequence[Set[int]] = ()) -> list[list[Ranked]]:
        """The best first, each concept by its best term. `also` has further terms to weigh."""
        bags = [_bag(phrase) for phrase in phrases]
        worded = self.lexicon.terms_for(bags)
        ids = [own | more for own, more in zip_longest(worded, also, fillvalue=set[int]())]
        likeness: Sequence[Mapping[int, float | None]] = [dict.fromkeys(x) for x in ids]
        if self.meaning and phrases:
            likeness = self.meaning.nearest(phrases, _NEAREST, ids)
        terms = self.look_up({id_ for some in likeness for id_ in some})
        return [
            _by_concept([self._scored(phrase, bag, terms[x], some[x], x in own) for x in some])
            for phrase, bag, some, own in zip(phrases, bags, likeness, worded, strict=True)
        ]

    def rank_drawn(
        self, phrases: Sequence[str], also: Sequence[Set[int]] = ()
    ) -> list[list[Ranked]]:
        """As `rank`, but "hand and foot anomalies" first gets the concepts of its two readings."""
        rankings = self.rank(phrases, also)
        for at, whole in enumerate(rankings):
            if not whole or not whole[0].is_wording:
                parts = self.rank(self._readings(phrases[at]))
                good = [x[0] for x in parts if x and x[0].is_wording and x[0].fit >= _GOOD_FIT]
                ranked = [*(x._replace(confidence=x.confidence / 3) for x in good), *whole]
                rankings[at] = list({x.term.code: x for x in [*ranked, *reversed(ranked)]}.values())
        return rankings

    def _readings(self, phrase: str) -> list[str]:
        """Those that reach from its first word to its last come first."""
        words = Words(phrase)
        if not 2 < len(words.words) <= _LONGEST_COORDINATION:
            return []
        last = len(words.words) - 1
        edges = (x for x in words.stretches(lambda _: True) if x[0] == 0 or x[-1] == last)
        found = [
            (other, edge)
            for edge in edges
            for other in words.coordinated_with(edge)
            if (other[0], other[-1]) == (0, last) and not words.has_conjunction((*other, *edge))
        ]
        found.sort(key=lambda pair: -len(pair[0]))
        return list(dict.fromkeys(words.quote(pair[at]) for at in (0, 1) for pair in found))

    def _scored(
        self, phrase: str, bag: Set[str], term: Term, likeness: float | None, is_wording: bool
    ) -> Ranked:
        """With its odds for a confidence."""
        its = _bag(term.text)
        of_phrase, of_term = self.lexicon.coverage(bag, its), self.lexicon.coverage(its, bag)
        if likeness is None:
            likeness = 0.3 + 0.33 * (of_phrase + of_term)
        score = _MEANING * likeness + _OF_PHRASE * of_phrase + _OF_TERM * of_term
        if is_wording:
            score += _SAME if bag == its else _REWORDED * of_phrase * of_term
        fit = min(score / (_MEANING + _OF_PHRASE + _OF_TERM), 1)
        score += _LOOSE * term.is_loose
        if bag == its:
            score += _IN_ORDER * (stems_of(phrase) == stems_of(term.text))
            score += _VERBATIM * (words_of(phrase) == words_of(term.text))
        return Ranked(term, math.exp(score - _NONE_SUITS), fit, is_wording)


def _by_concept(scored: list[Ranked]) -> list[Ranked]:
    best: dict[str, Ranked] = {}
    for one in sorted(scored, key=lambda x: (-x.confidence, x.term.id)):
        best.setdefault(one.term.code, one)
    total = 1 + sum(x.confidence for x in best.values())
    return [x._replace(confidence=x.confidence / total) for x in best.values()]
