"""Leading the network through the oracle's states, to see how unlikely it finds each action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ml.batching import batches
from ml.mentions import Example
from ml.parser.instances import Instance, Trace, trace, walk_of
from ml.parser.machine import Column, Machine
from ml.parser.network import Network
from ml.pieces import annotated_pieces
from ml.tokens import Passage
from ml.transitions.moves import READS
from ml.transitions.system import TransitionSystem


def costs(network: Network, machine: Machine, traces: Sequence[Trace]) -> Tensor:  # [states]
    walk = walk_of(traces, network.device)
    encoded = network.encode([trace.tokens for trace in traces])
    scores = network.score(encoded, walk.rows, network.recall(machine, encoded, walk))
    chances = scores.masked_fill(~walk.valid, -torch.inf).log_softmax(-1)
    return -chances.gather(1, walk.actions[:, None])[:, 0]


@torch.inference_mode()
def surprise(
    network: Network, system: TransitionSystem, passage_tokens: int, examples: Sequence[Example]
) -> list[dict[int, float]]:
    """An action's cost falls on the token that it reads, or else on the stack's last token."""
    machine = Machine(system, network.device)
    found: list[dict[int, float]] = [defaultdict(float) for _ in examples]
    for chosen in _in_batches(network, system, passage_tokens, examples):
        traces = trace(system, [instance for *_, instance in chosen])
        each = torch.split(costs(network, machine, traces), [len(x.actions) for x in traces])
        for (owner, passage, _), own, cost in zip(chosen, traces, each, strict=True):
            reads = torch.isin(own.actions, torch.tensor(READS))
            tokens = own.rows[:, Column.BUFFER].where(reads, own.rows[:, Column.TOP_LAST]) - 1
            for token, nats in zip(tokens.tolist(), cost.tolist(), strict=True):
                found[owner][passage.spans[token][0]] += nats
    return [dict(some) for some in found]


def _in_batches(
    network: Network, system: TransitionSystem, passage_tokens: int, examples: Sequence[Example]
) -> Iterator[list[tuple[int, Passage, Instance]]]:
    known = [Example(x.text, [m for m in x.mentions if m.label in system.labels]) for x in examples]
    for piece in annotated_pieces(known, passage_tokens):
        placed = [(at, x, Instance(tuple(x.tokens), frozenset(own))) for at, x, own in piece]
        sizes = [network.size(instance.tokens) for *_, instance in placed]
        for batch in batches(sizes, network.prediction_tokens):
            yield [placed[index] for index in batch]
