"""Training the heads on the vectors of an encoder that has finished training."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ml.details.cues import meanings_of
from ml.details.features import Array, Block, Inputs, blocks
from ml.details.heads import Heads, Known, columns_by_type, fitting
from ml.details.layout import Layout
from ml.details.network import WIDTH, Operations, members, scores, shapes
from ml.details.scheme import FIELD, answer_of, target_label
from ml.details.scoring import distinct_details
from ml.interface import OnProgress, Progress
from ml.mentions import Example
from ml.scoring import distinct

_MOST_CHARACTERS = 1_200_000  # whose vectors are held in memory, about 400 MB with `fast`
_MENTIONS_A_STEP = 100
_EPOCHS, _MOST_EPOCHS = 32, 60
_LEAST_STEPS, _MOST_STEPS = 150, 6000
_RATE, _DECAY = 3e-3, 0.15
_DROPOUT, _TOKEN_DROPOUT = 0.25, 0.8  # the encoder has learned these very texts by heart
_UNSEEN = -1e4  # the score of an answer that can't be given


class _InTorch(Operations):
    def take(self, table: Any, rows: Any) -> Any:
        return functional.embedding(rows, table)

    def add_up(self, table: Any, rows: Any) -> Any:
        return table.new_zeros(*rows.shape[:-1], len(table)).scatter_(-1, rows, 1.0) @ table

    def join(self, parts: list[Any], axis: int) -> Any:
        return torch.cat(parts, axis)

    def divide(self, values: Any, counts: Any) -> Any:
        return values / counts

    def relu(self, values: Any) -> Any:
        return values.relu()

    def largest(self, values: Any, axis: int) -> Any:
        return values.max(axis).values

    def drop(self, values: Any) -> Any:
        return _dropped(values, _DROPOUT)


def _dropped(values: Tensor, share: float) -> Tensor:
    """On a CPU this takes a third of the time of torch's own dropout."""
    return values * (torch.rand_like(values) > share) / (1 - share)


class _Instance(NamedTuple):
    encoded: Tensor  # [tokens, layers * width]
    inputs: Inputs
    attributes: Tensor  # [rows, answers], true for the right ones
    attributes_fit: Tensor
    links: Tensor  # [rows, targets, answers]
    links_fit: Tensor


def train_heads(
    examples: Sequence[Example],
    encode: Callable[[str], Array],
    seed: int,
    on_progress: OnProgress,
) -> Heads | None:
    """None if the examples have no detail. Of very many, the last are used."""
    examples = list(_within_budget(examples))
    heads = _untrained(examples)
    if not heads.attributes and not heads.links:
        return None
    instances: list[_Instance] = []
    for at, example in enumerate(examples):
        on_progress(Progress(step=at + 1, steps=2 * len(examples), loss=0.0, stage="details"))
        instances += _instances(heads, example, encode(example.text))
    if not instances:
        return None
    torch.manual_seed(seed)
    sizes = shapes(len(heads.labels), len(heads.attributes), len(heads.links))
    sizes["tokens"] = (instances[0].encoded.shape[1], WIDTH)
    weights = {name: _initial(name, shape).requires_grad_() for name, shape in sizes.items()}
    optimiser = torch.optim.AdamW(weights.values(), _RATE, weight_decay=_DECAY, fused=True)
    steps, groups = _steps(instances, random.Random(seed)), columns_by_type(heads.attributes)
    smoothed = 0.0
    for step, batch in enumerate(steps, start=1):
        share = min(step / (0.05 * len(steps)), 1 - (step - 1) / len(steps))
        optimiser.param_groups[0]["lr"] = _RATE * share
        optimiser.zero_grad()
        x = _packed(batch)
        tokens = (_dropped(x.encoded.float(), _TOKEN_DROPOUT) @ weights["tokens"]).tanh()
        costs = [_cost(network, tokens, x, groups) for network in members(weights)]
        loss = torch.stack(costs).mean() / _MENTIONS_A_STEP
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimiser.step()
        smoothed += (loss.item() - smoothed) / min(step, 20)
        on_progress(
            Progress(step=len(steps) + step, steps=2 * len(steps), loss=smoothed, stage="details")
        )
    heads.weights = {name: x.detach().numpy() for name, x in weights.items()}
    return heads


def _within_budget(examples: Sequence[Example]) -> Iterator[Example]:
    types, room = {x.type for example in examples for x in example.details}, _MOST_CHARACTERS
    for example in reversed(examples):
        if example.mentions and types - {*example.unannotated} and len(example.text) <= room:
            room -= len(example.text)
            mentions = distinct(example.text, example.mentions)
            details = distinct_details(example.text, example.details)
            sound = [x for x in details if {x.mention, x.target or x.mention} <= mentions]
            yield replace(example, mentions=list(mentions), details=sound)


def _untrained(examples: Sequence[Example]) -> Heads:
    details = [x for example in examples for x in example.details]
    sources, targets = defaultdict(set), defaultdict(set)
    for detail in details:
        sources[detail.type].add(detail.mention.label)
        targets[detail.type].add(target_label(detail))
    known = [
        Known(x, sorted(sources[x.type]), sorted(targets[x.type]))
        for x in sorted(set(map(answer_of, details)))
    ]
    labels = {x.label for example in examples for x in example.mentions}
    labels |= {x for some in targets.values() for x in some if x.startswith(FIELD)}
    attributes = [x for x in known if x.answer.kind == "attribute"]
    return Heads(sorted(labels), attributes, [x for x in known if x not in attributes])


def _instances(heads: Heads, example: Example, encoded: Array) -> Iterator[_Instance]:
    layout = Layout.of(example.text)
    placed = layout.place(example.mentions)
    numbers = {name: at for at, name in enumerate(heads.labels)}
    takes, joins = fitting(heads.labels, heads.attributes)[:, 0], fitting(heads.labels, heads.links)
    may_link = joins.max(2, initial=False)
    are_taught = [
        np.array([x.answer.type not in example.unannotated for x in known], bool)
        for known in (heads.attributes, heads.links)
    ]
    for block in blocks(layout, placed, meanings_of(layout, placed), numbers, may_link):
        x = block.inputs
        is_own = np.isin(np.arange(len(x.labels)), block.own)[:, None]
        attributes_fit = takes[x.labels] & is_own & are_taught[0]
        links_fit = joins[x.labels[:, None], x.labels[x.targets]] & are_taught[1]
        links_fit &= (x.is_target & is_own)[..., None]
        attributes, links = _answers(heads, example, block)
        arrays = (attributes & attributes_fit, attributes_fit, links & links_fit, links_fit)
        yield _Instance(
            torch.from_numpy(encoded[block.tokens]).half(),
            Inputs(*map(torch.from_numpy, x)),
            *map(torch.from_numpy, arrays),
        )


def _answers(heads: Heads, example: Example, block: Block) -> tuple[Array, Array]:
    targets = block.inputs.targets
    ends = [*block.mentions, *(x for x in heads.labels if x.startswith(FIELD))]
    rows = {end: at for at, end in enumerate(ends)}
    columns = {
        x.answer: at for some in (heads.attributes, heads.links) for at, x in enumerate(some)
    }
    attributes = np.zeros((len(rows), len(heads.attributes)), bool)
    links = np.zeros((*targets.shape, len(heads.links)), bool)
    for detail in (x for x in example.details if x.mention in rows):
        row, column = rows[detail.mention], columns[answer_of(detail)]
        if detail.kind == "attribute":
            attributes[row, column] = True
        else:
            links[row, :, column] |= targets[row] == rows.get(detail.target or target_label(detail))
    return attributes, links


def _initial(name: str, shape: tuple[int, ...]) -> Tensor:
    if name.endswith("_bias"):
        return torch.full(shape, -3.0)  # most answers are wrong
    is_table = name in ("label", "pair") or name.endswith("flags")
    return torch.randn(shape) * (0.3 if is_table else 0.6 / math.sqrt(shape[-2]))


def _steps(instances: list[_Instance], rng: random.Random) -> list[list[_Instance]]:
    mentions = sum(len(x.attributes) for x in instances)
    in_an_epoch = max(mentions / _MENTIONS_A_STEP, 1)
    wanted = min(max(_EPOCHS * in_an_epoch, _LEAST_STEPS), _MOST_STEPS)
    steps: list[list[_Instance]] = []
    for _ in range(min(math.ceil(wanted / in_an_epoch), _MOST_EPOCHS)):
        room = 0.0
        for instance in rng.sample(instances, len(instances)):
            if room < len(instance.attributes) / 2:
                steps.append([])
                room = _MENTIONS_A_STEP
            steps[-1].append(instance)
            room -= len(instance.attributes)
    return steps


def _packed(batch: list[_Instance]) -> _Instance:
    """Join a step's texts into one instance, since each pass has a cost whatever its size."""
    width = max(x.links.shape[1] for x in batch)

    def widened(pairs: Tensor) -> Tensor:
        return functional.pad(pairs, (0, 0) * (pairs.dim() - 2) + (0, width - pairs.shape[1]))

    inputs, answers, tokens, rows = [], [], 0, 0
    for encoded, x, attributes, attributes_fit, links, links_fit in batch:
        moved = x._replace(
            pooled=x.pooled + tokens,
            edges=x.edges + tokens,
            sentence=x.sentence + tokens,
            neighbours=x.neighbours + rows,
            targets=widened(x.targets + rows),
            is_target=widened(x.is_target),
            between=widened(x.between + tokens),
            pairs=widened(x.pairs),
        )
        inputs.append(moved)
        answers.append((attributes, attributes_fit, widened(links), widened(links_fit)))
        tokens, rows = tokens + len(encoded), rows + len(attributes)
    return _Instance(
        torch.cat([x.encoded for x in batch]),
        Inputs(*map(torch.cat, zip(*inputs, strict=True))),
        *map(torch.cat, zip(*answers, strict=True)),
    )


def _cost(
    weights: dict[str, Tensor], tokens: Tensor, instance: _Instance, groups: list[list[int]]
) -> Tensor:
    attributes, links = scores(weights, tokens, instance.inputs, _InTorch())
    cost = _surprise(links, instance.links, instance.links_fit)
    for columns in groups:
        own = (x[:, columns] for x in (attributes, instance.attributes, instance.attributes_fit))
        cost = cost + _surprise(*own)
    return cost


def _surprise(logits: Tensor, right: Tensor, fits: Tensor) -> Tensor:
    """Cross-entropy over the last axis and an answer of nothing. Several right ones share it."""
    every = functional.pad(logits.masked_fill(~fits, _UNSEEN), (0, 1)).logsumexp(-1)
    return (every - (logits * right).sum(-1) / right.sum(-1).clamp(min=1)).sum()
