"""What an epoch reads: the examples' passages, and sentences that are made from them."""

import random
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from ml.mentions import Example
from ml.parser.augmentation.conjuncts import Swapper
from ml.parser.augmentation.coordinations import Grafter
from ml.parser.augmentation.families import Composer
from ml.parser.augmentation.mentions import Replacer
from ml.parser.augmentation.reshaping import cropped
from ml.parser.instances import Instance, lessons_of
from ml.presets import Preset

_COMPOSED = 3  # sentences an epoch, for each real one with a gap
_MOST_MADE = 0.35  # tokens of made-up sentences, for each real one
_PLENTY = 40_000  # tokens. Beyond them, an epoch reads half of the passages that have no mention.


class Material:
    def __init__(
        self, examples: Sequence[Example], preset: Preset, terms: Mapping[str, Collection[str]]
    ) -> None:
        self._passages = [x for e in examples for x in lessons_of(e, preset.passage_tokens)]
        self.tokens = tokens_in(self._passages)
        self.labels = len({label for x in self._passages for label, _ in x.mentions})
        self._examples, self.augments, self._terms = examples, preset.augments, terms

    def epoch(self, rng: random.Random) -> list[Instance]:
        # Few sentences have a discontinuous mention, so each comes a second time, alone.
        rare = self._rare
        if not self.augments:
            return self._passages + rare
        grafter, swapper, composer, replacer = self._makers
        grafts = grafter.sample(len(rare), rng) + grafter.sample_crossing(len(rare), rng)
        made = [swapper.vary(instance, rng) for instance in rare + grafts]
        made += composer.sample(_COMPOSED * len(rare), rng)
        of_the_empty = 0.5 if self.tokens > _PLENTY else 1
        read = [x for x in self._passages if x.mentions or rng.random() < of_the_empty]
        made = [cropped(instance, rng) for instance in made]
        share = min(_MOST_MADE * self.tokens / max(tokens_in(made), 1), 1)
        read += rng.sample(made, round(share * len(made)))
        return [replacer.vary(instance, rng) for instance in read]

    @cached_property
    def _sentences(self) -> list[Instance]:
        return [x for example in self._examples for x in lessons_of(example, 0) if x.mentions]

    @cached_property
    def _rare(self) -> list[Instance]:
        return [sentence for sentence in self._sentences if sentence.is_discontinuous]

    @cached_property
    def _makers(self) -> tuple[Grafter, Swapper, Composer, Replacer]:
        some = self._sentences
        return Grafter(some), Swapper(self._rare), Composer(some), Replacer(some, self._terms)


def tokens_in(instances: Sequence[Instance]) -> int:
    return sum(len(instance.tokens) for instance in instances)
