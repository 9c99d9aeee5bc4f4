"""From text to mentions: passages go through the search in batches, and come back in order."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import torch

from ml.batching import batches
from ml.details.encoding import by_passage
from ml.details.heads import LAYERS, Heads
from ml.details.layout import TokenVectors
from ml.errors import ModelError
from ml.mentions import Mention, Opinion, Suggestion, components, place
from ml.parser.lattice import Lattice, best_path
from ml.parser.machine import Machine
from ml.parser.network import Network
from ml.parser.search import GREEDY, Beam, Episode, search
from ml.pieces import pieces
from ml.tokens import Passage
from ml.transitions.system import TransitionSystem

BEAM = Beam(width=12, temperature=1.8, least_opening=0.05, margin=4.5)
ALTERNATIVES = 3
LEAST_ALTERNATIVE = 0.02  # a less likely one would only cost a keystroke
_LEAST_CONSIDERED = 0.005
_GPU_FACTOR = 8  # how much larger its batches are


@dataclass
class Decoder:
    network: Network
    system: TransitionSystem
    passage_tokens: int
    least_chance: float
    gap_odds: float = 1.0
    _halvings: int = 0  # of the batch size, after memory has run out

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        found: list[list[Mention]] = [[] for _ in texts]
        for owners, passages in pieces(texts, self.passage_tokens):
            for at, passage, episodes, _ in self._searched(passages, GREEDY):
                mentions = best_path(self.system, passage, episodes)
                found[owners[at]] += map(passage.to_characters, mentions)
        return [sorted(mentions, key=place) for mentions in found]

    def weigh(self, passages: Sequence[Passage], heads: Heads | None = None) -> list[Opinion]:
        """An opinion of each passage, whose confidences are still the beam's probabilities."""
        found: list[list[Suggestion]] = [[] for _ in passages]
        chances: list[dict[Mention, float]] = [{} for _ in passages]
        vectors: list[TokenVectors | None] = [None] * len(passages)
        for owner, passage, episodes, own in self._searched(passages, BEAM, heads):
            vectors[owner] = own
            lattice = Lattice(self.system, passage, episodes)
            for (label, tokens), chance in lattice.chances.items():
                if chance >= _LEAST_CONSIDERED:
                    fragments = components(passage.text, (passage.spans[at] for at in tokens))
                    chances[owner][Mention(label, fragments)] = min(chance, 1.0)
            for mention in lattice.likeliest(self.least_chance, self.gap_odds):
                alternatives = tuple(
                    tuple(sorted(map(passage.to_characters, reading), key=place))
                    for reading in lattice.alternatives(mention, ALTERNATIVES, LEAST_ALTERNATIVE)
                )
                chance = min(lattice.chances[mention], 1.0)
                found[owner].append(
                    Suggestion(passage.to_characters(mention), chance, alternatives)
                )
        ordered = (sorted(some, key=lambda s: place(s.mention)) for some in found)
        return [Opinion(*parts) for parts in zip(ordered, chances, vectors, strict=True)]

    def _searched(
        self, passages: Sequence[Passage], beam: Beam, heads: Heads | None = None
    ) -> Iterator[tuple[int, Passage, list[Episode], TokenVectors | None]]:
        network = self.network
        encoder = network.encoder if heads else None
        machine = Machine(self.system, network.device)
        sizes = [network.size(passage.tokens) for passage in passages]
        budget = network.prediction_tokens * (1 if network.device.type == "cpu" else _GPU_FACTOR)
        waiting = batches(sizes, budget >> self._halvings)
        while waiting:
            batch = waiting.pop()  # the longest passages first: they decide the peak of memory
            read = [passages[i] for i in batch]
            try:
                with ExitStack() as stack:
                    heard = stack.enter_context(encoder.overheard(LAYERS)) if encoder else []
                    episodes = search(network, machine, [x.tokens for x in read], beam)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise ModelError("The device has too little memory for this model.") from None
                self._halvings += 1
                left = [index for some in (*waiting, batch) for index in some]
                smaller = batches([sizes[index] for index in left], budget >> self._halvings)
                waiting = [[left[at] for at in some] for some in smaller]
                continue
            grouped: list[list[Episode]] = [[] for _ in batch]
            for episode in episodes:
                grouped[episode.passage].append(episode)
            vectors: Sequence[TokenVectors | None] = [None] * len(batch)
            if heads:
                vectors = [heads.condensed(x) for x in by_passage(heard[0], read)]
            yield from zip(batch, read, grouped, vectors, strict=True)
