"""What training reads: passages with their mentions, and the oracle's states in them."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from ml.batching import batches
from ml.mentions import Example
from ml.parser.machine import Column, Machine
from ml.parser.network import Walk
from ml.splitting import split
from ml.tokens import Token, TokenMention, has_gap, to_tokens
from ml.transitions.moves import Move
from ml.transitions.system import TransitionSystem


class Instance(NamedTuple):
    tokens: tuple[Token, ...]
    mentions: frozenset[TokenMention]

    @property
    def is_discontinuous(self) -> bool:
        return any(has_gap(span) for _, span in self.mentions)


class Trace(NamedTuple):
    """One instance's part of a `Walk`, with its tokens numbered as if it were alone."""

    tokens: tuple[Token, ...]
    rows: Tensor
    valid: Tensor
    actions: Tensor


def lessons_of(example: Example, passage_tokens: int) -> list[Instance]:
    passages = split(example.text, passage_tokens)
    return [
        Instance(tuple(passage.tokens), frozenset(mentions))
        for passage, mentions in zip(passages, to_tokens(passages, example.mentions), strict=True)
    ]


def trace(
    system: TransitionSystem, instances: Sequence[Instance], detours: Sequence[Random] = ()
) -> list[Trace]:
    """The states come from the machine that search uses, so the two can't see them differently.

    `detours` has a generator for each instance, or is empty.
    """
    machine = Machine(system, torch.device("cpu"))
    pairs = zip_longest(instances, detours)
    oracles = [system.oracle(len(x.tokens), x.mentions, rng) for x, rng in pairs]
    traces = {}
    for batch in batches([len(actions) for actions in oracles], 32_768):
        longest = max(len(oracles[index]) for index in batch)
        padded = [oracles[i] + [machine.wait] * (longest - len(oracles[i])) for i in batch]
        actions = torch.tensor(padded)
        ends = torch.tensor([len(instances[index].tokens) + 1 for index in batch])
        states = machine.start(torch.ones_like(ends), ends)
        rows, valid = [], []
        for step in actions.T:
            rows.append(machine.describe(states).short())
            valid.append(machine.valid(states))
            room = int(states.depth.max()) + int((step == Move.SHIFT).any())
            states = machine.apply(states, step, room)
        each = zip(batch, torch.stack(rows, 1), torch.stack(valid, 1), actions, strict=True)
        for index, *parts in each:
            own = (part[: len(oracles[index])] for part in parts)
            traces[index] = Trace(instances[index].tokens, *own)
    return [traces[index] for index in range(len(instances))]


def walk_of(traces: Sequence[Trace], device: torch.device) -> Walk:
    steps = [len(trace.actions) for trace in traces]
    offsets = list(accumulate((len(trace.tokens) for trace in traces[:-1]), initial=0))
    rows = torch.cat([trace.rows for trace in traces]).long()
    tokens = rows[:, : Column.END + 1]
    tokens += (tokens > 0) * torch.tensor(offsets).repeat_interleave(torch.tensor(steps))[:, None]
    return Walk(
        rows.to(device),
        torch.cat([trace.valid for trace in traces]).to(device),
        torch.cat([trace.actions for trace in traces]).to(device),
        steps,
        deepest=int(rows[:, Column.DEPTH].max()),
    )
