"""Greedy decoding, with a whole batch of sentences moving in lock-step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import torch

from ml.mentions import Suggestion
from ml.parser.features import describe
from ml.parser.network import Network
from ml.tokens import Sentence, TokenMention
from ml.transitions.system import State, TransitionSystem


@dataclass
class _Parse:
    state: State
    offset: int
    # The probability of the least certain action since the stack was last empty.
    weakest: float = 1.0
    confidence: dict[TokenMention, float] = field(default_factory=dict)

    def take(self, system: TransitionSystem, action: int, probability: float) -> None:
        self.weakest = min(self.weakest, probability) if self.state.stack else probability
        known = len(self.state.mentions)
        system.apply(self.state, action)
        for mention in self.state.mentions[known:]:
            self.confidence.setdefault(mention, self.weakest)


@torch.inference_mode()
def decode(
    network: Network, system: TransitionSystem, sentences: Sequence[Sentence]
) -> list[list[Suggestion]]:
    encoded = network.encode(sentences)
    offsets = accumulate(map(len, sentences[:-1]), initial=0)
    parses = [_Parse(system.start(len(s)), at) for s, at in zip(sentences, offsets, strict=True)]
    active = parses
    while active := [parse for parse in active if not parse.state.finished]:
        states = [describe(parse.state, parse.offset) for parse in active]
        chances, actions = network(encoded, states, [system.valid(p.state) for p in active]).max(-1)
        for parse, action, chance in zip(
            active, actions.tolist(), chances.exp().tolist(), strict=True
        ):
            parse.take(system, action, chance)
    return [
        [Suggestion(sentence.to_characters(m), sure) for m, sure in parse.confidence.items()]
        for sentence, parse in zip(sentences, parses, strict=True)
    ]
