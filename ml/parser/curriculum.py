"""Which lessons training reads, how often, and in which batches."""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ml.batching import batches
from ml.mentions import Example
from ml.parser.grafting import Grafter
from ml.parser.lessons import Lesson, lessons_of
from ml.parser.swapping import Swapper
from ml.presets import Preset
from ml.tokens import Token

_FEWEST_STEPS = 200
_MOST_EPOCHS = 60


class Curriculum(NamedTuple):
    epochs: int
    steps: list[list[Lesson]]


def plan(
    examples: Sequence[Example],
    preset: Preset,
    *,
    epochs: int | None,
    seed: int,
    size: Callable[[Sequence[Token]], int],
) -> Curriculum:
    """Little text gets small batches and enough epochs for 200 steps; much text gets few epochs."""
    rng = random.Random(seed)
    passages = [x for example in examples for x in lessons_of(example, preset.passage_tokens)]
    sentences = [x for example in examples for x in lessons_of(example, 0) if x.mentions]
    # Few sentences have a discontinuous mention, so each comes a second time, alone.
    rare = [sentence for sentence in sentences if sentence.is_discontinuous]
    grafter = Grafter(sentences if preset.grafts else [])
    swapper = Swapper(rare if preset.grafts else [])

    def epoch() -> list[Lesson]:
        extra = rare + grafter.sample(len(rare), rng) + grafter.sample_crossing(len(rare), rng)
        return passages + [swapper.vary(lesson, rng) for lesson in extra]

    total = sum(len(lesson.tokens) for lesson in epoch())
    batch_size = 128 if total < 20_000 else 288
    if epochs is None:
        least, most = preset.epochs
        by_cost = min(max(round(preset.budget / total), least), most)
        by_steps = math.ceil(_FEWEST_STEPS / math.ceil(total / batch_size))
        epochs = min(max(by_cost, by_steps), _MOST_EPOCHS)
    steps = []
    for _ in range(epochs):
        lessons = epoch()
        sizes = [size(lesson.tokens) for lesson in lessons]
        steps += [[lessons[i] for i in batch] for batch in batches(sizes, batch_size, rng)]
    return Curriculum(epochs, steps)
