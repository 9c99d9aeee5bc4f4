"""Which instances training reads, how often, and in which batches."""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ml.batching import batches
from ml.parser.instances import Instance
from ml.parser.material import Material, tokens_in
from ml.presets import Preset
from ml.tokens import Token

_FEWEST_STEPS = 200
_MOST_EPOCHS = 60
_LABELS_AN_EPOCH, _MOST_FOR_LABELS = 8, 3  # many labels need further epochs
_TOKENS_OF_USUAL_RATE = 15_000
_UPDATE_EPOCHS = 5
_UPDATE_RATE = 0.5
_REVISED = 8  # tokens of earlier examples for each new one, or all that there are
_LEAST_REVISED = 10_000
_BESIDE_UNREAD = 0.4  # tokens of examples for each unread one
_UNREAD_BATCH, _UNREAD_RATE = 288, 0.7

Size = Callable[[Sequence[Token]], int]


class Curriculum(NamedTuple):
    epochs: int
    steps: list[list[Instance]]
    has_detours: bool
    rate: float = 1.0  # as a share of the usual learning rate
    encoder_rate: float = 1.0


def plan(
    material: Material, preset: Preset, *, epochs: int | None, seed: int, size: Size
) -> Curriculum:
    """Little text gets small batches and enough epochs for 200 steps; much text gets few epochs."""
    rng = random.Random(seed)
    total = tokens_in(material.epoch(rng))
    batch_size = _batch_size(total)
    if epochs is None:
        least, most = preset.epochs
        most += min(material.labels // _LABELS_AN_EPOCH, _MOST_FOR_LABELS)
        by_cost = min(max(round(preset.budget / total), least), most)
        by_steps = math.ceil(_FEWEST_STEPS / math.ceil(total / batch_size))
        epochs = min(max(by_cost, by_steps), _MOST_EPOCHS)
    steps = [x for _ in range(epochs) for x in _batched(material.epoch(rng), batch_size, size, rng)]
    return Curriculum(epochs, steps, material.augments, encoder_rate=_encoder_rate(material.tokens))


def plan_update(
    earlier: Material, new: Material, *, epochs: int | None, seed: int, size: Size
) -> Curriculum:
    """New examples come in every epoch. Earlier ones are strewn in once, lest they be forgotten."""
    rng = random.Random(f"{seed} {earlier.tokens}")  # each update revises other examples
    epochs = epochs or _UPDATE_EPOCHS
    revision = earlier.epoch(rng)
    rng.shuffle(revision)
    fresh, old = tokens_in(new.epoch(rng)), max(tokens_in(revision), 1)
    del revision[math.ceil(len(revision) * max(_REVISED * fresh, _LEAST_REVISED) / old) :]
    steps = []
    for epoch in range(epochs):
        instances = new.epoch(rng) + revision[epoch::epochs]
        steps += _batched(instances, _batch_size(fresh + old), size, rng)
    encoder_rate = min(_encoder_rate(earlier.tokens + new.tokens), 1)
    return Curriculum(epochs, steps, new.augments, _UPDATE_RATE, encoder_rate)


def plan_unread(
    material: Material, unread: Sequence[Instance], *, seed: int, size: Size
) -> Curriculum:
    """The self-labelled passages come once, among examples that keep the model to their ways."""
    rng, wanted = random.Random(seed), _BESIDE_UNREAD * tokens_in(unread)
    examples: list[Instance] = []
    while tokens_in(examples) < wanted:
        examples += material.epoch(rng)
    examples = rng.sample(examples, math.ceil(len(examples) * wanted / tokens_in(examples)))
    steps = _batched([*unread, *examples], _UNREAD_BATCH, size, rng)
    return Curriculum(1, steps, material.augments, _UNREAD_RATE)


def _encoder_rate(tokens: int) -> float:
    """A short training has to move the encoder quickly, and a long one gains by going gently."""
    return min(max(math.sqrt(_TOKENS_OF_USUAL_RATE / tokens), 0.55), 1.6)


def _batch_size(tokens: int) -> int:
    return 128 if tokens < 20_000 else 288 if tokens < 60_000 else 448


def _batched(
    instances: Sequence[Instance], batch_size: int, size: Size, rng: random.Random
) -> list[list[Instance]]:
    sizes = [size(instance.tokens) for instance in instances]
    return [[instances[i] for i in batch] for batch in batches(sizes, batch_size, rng)]
