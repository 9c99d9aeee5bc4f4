"""Variants of a sentence: a plain mention gives way to another of its label, or to a term.

    I had bad headaches  +  the term "night sweats"  ->  I had bad night sweats

A terminology's terms so teach their words in places where the labels are known to be right.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ml.parser.augmentation.reshaping import groups, swapped
from ml.parser.instances import Instance
from ml.splitting import split
from ml.tokens import Token, has_gap

_CHANCE = 0.3  # for each mention
_FEW = 1000  # mentions. More have variety enough, so the chance falls.
_OF_TERMS = 0.6  # their share of the replacements
_FEW_TERMS = 50  # fewer have a smaller share


class Replacer:
    def __init__(self, sentences: Sequence[Instance], terms: Mapping[str, Collection[str]]) -> None:
        self._own: dict[str, list[tuple[Token, ...]]] = defaultdict(list)
        for tokens, mentions in sentences:
            for label, span in sorted(mentions):
                if not has_gap(span):
                    self._own[label].append(tokens[span[0] : span[-1] + 1])
        self._terms = {
            label: [tokens for term in sorted(some) if (tokens := _tokens_of(term))]
            for label, some in terms.items()
        }
        mentions_in_all = sum(map(len, self._own.values()))
        self._chance = _CHANCE * (_FEW / max(mentions_in_all, _FEW)) ** 0.5

    def vary(self, instance: Instance, rng: random.Random) -> Instance:
        # From the right, so that the positions of those still to come stay as they are.
        for (label, span), *others in reversed(list(groups(instance))):
            if not others and not has_gap(span) and rng.random() < self._chance:
                terms = self._terms.get(label, [])
                is_term = rng.random() < _OF_TERMS * min(len(terms) / _FEW_TERMS, 1)
                if pool := terms if is_term else self._own[label]:
                    instance = swapped(instance, span, rng.choice(pool))
        return instance


def _tokens_of(term: str) -> tuple[Token, ...]:
    sentences = split(term)
    return tuple(sentences[0].tokens) if len(sentences) == 1 else ()
