"""Variants of a coordination: a conjunct gives way to one that has stood in a list with it.

    pain in hips and knees  +  stiff knees, elbows  ->  pain in hips and elbows

A sentence that training reads many times is then not learnt by heart.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ml.parser.augmentation.reshaping import swapped, words_at
from ml.parser.instances import Instance
from ml.tokens import Token, has_gap
from ml.transitions.moves import Span

_CHANCE = 0.5  # for each conjunct


class Swapper:
    def __init__(self, sentences: Sequence[Instance]) -> None:
        self._siblings: dict[tuple[str, ...], list[tuple[Token, ...]]] = defaultdict(list)
        for instance in sentences:
            for pair in sorted(set(_rivals(instance))):
                for one, other in permutations(pair):
                    tokens = instance.tokens[other[0] : other[-1] + 1]
                    self._siblings[words_at(instance, one)].append(tokens)

    def vary(self, instance: Instance, rng: random.Random) -> Instance:
        limit = len(instance.tokens)
        # From the right, so that the positions of those still to come stay as they are.
        for span in sorted({span for pair in _rivals(instance) for span in pair}, reverse=True):
            siblings = self._siblings.get(words_at(instance, span))
            if siblings and span[-1] < limit and rng.random() < _CHANCE:
                instance, limit = swapped(instance, span, rng.choice(siblings)), span[0]
        return instance


def _rivals(instance: Instance) -> Iterator[tuple[Span, Span]]:
    """The runs of tokens in which two mentions differ, where they are otherwise the same."""
    for one, other in combinations(sorted(instance.mentions), 2):
        shared = set(one.tokens) & set(other.tokens)
        first, second = (tuple(at for at in m.tokens if at not in shared) for m in (one, other))
        if not (shared and first and second and one.label == other.label):
            continue
        same_place = one.tokens.index(first[0]) == other.tokens.index(second[0])
        if same_place and all(_is_a_unit(instance, span) for span in (first, second)):
            yield first, second


def _is_a_unit(instance: Instance, span: Span) -> bool:
    """It has no gap, and every mention has all of it or none."""
    cuts = (0 < len(set(span) & set(m.tokens)) < len(span) for m in instance.mentions)
    return not has_gap(span) and not any(cuts)
