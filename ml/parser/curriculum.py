"""Which instances training reads, how often, and in which batches."""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ml.batching import batches
from ml.mentions import Example
from ml.parser.augmentation.conjuncts import Swapper
from ml.parser.augmentation.coordinations import Grafter
from ml.parser.augmentation.families import Composer
from ml.parser.augmentation.reshaping import cropped
from ml.parser.instances import Instance, lessons_of
from ml.presets import Preset
from ml.tokens import Token

_FEWEST_STEPS = 200
_MOST_EPOCHS = 60
_COMPOSED = 3  # sentences an epoch, for each real one with a gap
_PLENTY = 40_000  # tokens. Beyond them, an epoch reads half of the passages that have no mention.
_UPDATE_EPOCHS = 5
_UPDATE_RATE = 0.5
_REVISED = 8  # tokens of earlier examples for each new one, or all that there are
_LEAST_REVISED = 10_000

Size = Callable[[Sequence[Token]], int]


class Curriculum(NamedTuple):
    epochs: int
    steps: list[list[Instance]]
    rate: float = 1.0  # as a share of the usual learning rate


def plan(
    examples: Sequence[Example], preset: Preset, *, epochs: int | None, seed: int, size: Size
) -> Curriculum:
    """Little text gets small batches and enough epochs for 200 steps; much text gets few epochs."""
    rng = random.Random(seed)
    material = _Material(examples, preset, rng)
    total = _tokens(material.epoch())
    batch_size = _batch_size(total)
    if epochs is None:
        least, most = preset.epochs
        by_cost = min(max(round(preset.budget / total), least), most)
        by_steps = math.ceil(_FEWEST_STEPS / math.ceil(total / batch_size))
        epochs = min(max(by_cost, by_steps), _MOST_EPOCHS)
    steps = [x for _ in range(epochs) for x in _batched(material.epoch(), batch_size, size, rng)]
    return Curriculum(epochs, steps)


def plan_update(
    earlier: Sequence[Example],
    new: Sequence[Example],
    preset: Preset,
    *,
    epochs: int | None,
    seed: int,
    size: Size,
) -> Curriculum:
    """New examples come in every epoch. Earlier ones are strewn in once, lest they be forgotten."""
    rng = random.Random(f"{seed} {len(earlier)}")  # each update revises other examples
    epochs = epochs or _UPDATE_EPOCHS
    material = _Material(new, preset, rng)
    revision = _Material(earlier, preset, rng).epoch()
    rng.shuffle(revision)
    fresh, old = _tokens(material.epoch()), max(_tokens(revision), 1)
    del revision[math.ceil(len(revision) * max(_REVISED * fresh, _LEAST_REVISED) / old) :]
    steps = []
    for epoch in range(epochs):
        instances = material.epoch() + revision[epoch::epochs]
        steps += _batched(instances, _batch_size(fresh + old), size, rng)
    return Curriculum(epochs, steps, _UPDATE_RATE)


class _Material:
    def __init__(self, examples: Sequence[Example], preset: Preset, rng: random.Random) -> None:
        self._rng = rng
        self._passages = [x for e in examples for x in lessons_of(e, preset.passage_tokens)]
        self._of_the_empty = 0.5 if _tokens(self._passages) > _PLENTY else 1
        sentences = [x for example in examples for x in lessons_of(example, 0) if x.mentions]
        # Few sentences have a discontinuous mention, so each comes a second time, alone.
        self._rare = [sentence for sentence in sentences if sentence.is_discontinuous]
        self._grafter = Grafter(sentences if preset.grafts else [])
        self._swapper = Swapper(self._rare if preset.grafts else [])
        self._composer = Composer(sentences if preset.grafts else [])

    def epoch(self) -> list[Instance]:
        rare, rng = self._rare, self._rng
        grafts = self._grafter.sample(len(rare), rng)
        grafts += self._grafter.sample_crossing(len(rare), rng)
        made = [self._swapper.vary(instance, rng) for instance in rare + grafts]
        made += self._composer.sample(_COMPOSED * len(rare), rng)
        read = [x for x in self._passages if x.mentions or rng.random() < self._of_the_empty]
        return read + [cropped(instance, rng) for instance in made]


def _tokens(instances: Sequence[Instance]) -> int:
    return sum(len(instance.tokens) for instance in instances)


def _batch_size(tokens: int) -> int:
    return 128 if tokens < 20_000 else 288 if tokens < 60_000 else 448


def _batched(
    instances: Sequence[Instance], batch_size: int, size: Size, rng: random.Random
) -> list[list[Instance]]:
    sizes = [size(instance.tokens) for instance in instances]
    return [[instances[i] for i in batch] for batch in batches(sizes, batch_size, rng)]
