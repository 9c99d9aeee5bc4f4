"""Teacher forcing: the network learns the oracle's action in each of the oracle's states."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import nll_loss

from ml.batching import batches
from ml.errors import ModelError
from ml.interface import OnProgress, Progress
from ml.mentions import Example, Mention
from ml.parser.features import describe
from ml.parser.network import Network
from ml.scoring import distinct
from ml.tokens import Sentence, split_sentences, to_tokens
from ml.transitions.system import TransitionSystem, walk

_HEAD_RATE = 1e-3
_WARM_UP = 0.1  # share of the steps


class Lesson(NamedTuple):
    sentence: Sentence
    actions: list[int]
    is_discontinuous: bool  # one of its mentions is


class Schedule(NamedTuple):
    epochs: int
    batch_tokens: int


def lessons_of(example: Example, system: TransitionSystem) -> tuple[list[Lesson], int]:
    """A lesson for every sentence, and how many mentions the lessons don't produce exactly."""
    sentences = split_sentences(example.text)
    lessons = []
    produced: set[Mention] = set()
    for sentence, mentions in zip(sentences, to_tokens(sentences, example.mentions), strict=True):
        actions = system.oracle(len(sentence), mentions)
        state = system.start(len(sentence))
        for action in actions:
            system.apply(state, action)
        made = [sentence.to_characters(mention) for mention in state.mentions]
        lessons.append(Lesson(sentence, actions, any(len(m.fragments) > 1 for m in made)))
        produced.update(made)
    return lessons, len(distinct(example.text, example.mentions) - produced)


def with_rare_repeated(lessons: Sequence[Lesson]) -> list[Lesson]:
    """An epoch's lessons. Few sentences have a discontinuous mention, so those come thrice."""
    return [*lessons, *[lesson for lesson in lessons if lesson.is_discontinuous] * 2]


def plan(tokens: int, epochs: int | None) -> Schedule:
    """Little text gets small batches and enough epochs for 200 steps; much text gets few epochs."""
    batch_tokens = 128 if tokens < 20_000 else 256
    by_cost = min(max(round(600_000 / tokens), 3), 8)
    by_steps = math.ceil(200 / math.ceil(tokens / batch_tokens))
    return Schedule(epochs or min(max(by_cost, by_steps), 60), batch_tokens)


def fit(
    network: Network,
    system: TransitionSystem,
    lessons: Sequence[Lesson],
    *,
    schedule: Schedule,
    encoder_rate: float,
    seed: int,
    on_progress: OnProgress,
) -> None:
    rng = random.Random(seed)
    lengths = [len(lesson.sentence) for lesson in lessons]
    steps = [
        b for _ in range(schedule.epochs) for b in batches(lengths, schedule.batch_tokens, rng)
    ]
    # Word embeddings are half of a small encoder's weights, and most of them a batch never sees.
    network.encoder.transformer.get_input_embeddings().requires_grad_(False)
    optimiser = torch.optim.AdamW(
        [
            {"params": list(network.encoder.parameters()), "lr": encoder_rate},
            {"params": list(network.head.parameters()), "lr": _HEAD_RATE},
        ],
        fused=True,
    )
    warm = max(_WARM_UP * len(steps), 1)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm, 1 - step / len(steps))
    )
    network.train()
    smoothed = 0.0
    for step, batch in enumerate(steps, start=1):
        loss = _loss(network, system, [lessons[index] for index in batch])
        if not math.isfinite(value := loss.item()):
            raise ModelError("Training diverged. Try another seed or another encoder.")
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        smoothed += (value - smoothed) / min(step, 20)
        on_progress(Progress(step=step, steps=len(steps), loss=smoothed))
    network.eval()


def _loss(network: Network, system: TransitionSystem, lessons: Sequence[Lesson]) -> Tensor:
    states, valid, wanted = [], [], []
    offset = 0
    for sentence, actions, _ in lessons:
        state = system.start(len(sentence))
        for action in walk(system, state, actions):
            states.append(describe(state, offset))
            valid.append(system.valid(state))
            wanted.append(action)
        offset += len(sentence)
    chances = network(network.encode([lesson.sentence for lesson in lessons]), states, valid)
    return nll_loss(chances, torch.tensor(wanted, device=network.device))
