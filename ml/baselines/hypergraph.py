"""Muis and Lu's log-linear model over hyperedges. `ml.encodings.graphs` has the graph.

A hyperedge's features are the word vectors of the other 2020 systems, at its token and the next.
As in the original, the inside algorithm counts a node once for each way that leads to it.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor, nn

from ml.baselines.baseline import Baseline
from ml.baselines.network import IMPOSSIBLE, Network, Reader, within
from ml.encoder import Encoder
from ml.encodings.graphs import HYPERGRAPH, TARGETS, Node, T, X, child, path_of
from ml.encodings.spans import Span
from ml.parser.paper_words import PaperWords

_KINDS, _WIDEST = len(TARGETS), 7
# By a node's kind, its hyperedges: any of its targets together. T leads to one alone.
EDGES = [
    [
        frozenset(x for bit, x in enumerate(own) if chosen >> bit & 1)
        for chosen in range(1, 2 ** len(own))
    ]
    for own in TARGETS.values()
]
EDGES[T].insert(0, frozenset([X]))


class Hyperedges(Reader):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(2 * width, _KINDS * _WIDEST)
        padded = [edges + [frozenset()] * (_WIDEST - len(edges)) for edges in EDGES]
        self._leads = torch.tensor(
            [[[x in edge for x in range(T)] for edge in own] for own in padded]
        ).float()
        # At first a fork is unlikely, or the ways on from a node would add up beyond all bounds.
        prior = [[-3.0 * len(edge) + 1 if edge else IMPOSSIBLE for edge in own] for own in padded]
        self._prior = torch.tensor(prior)  # [kinds, hyperedges]

    def scores(self, vectors: Tensor) -> Tensor:  # [sentences, tokens, kinds, hyperedges]
        following = nn.functional.pad(vectors[:, 1:], (0, 0, 0, 1))
        scores: Tensor = self.score(torch.cat([vectors, following], 2))
        return torch.unflatten(scores, 2, (_KINDS, _WIDEST)) + self._prior.to(vectors.device)

    def inside(
        self, scores: Tensor, lengths: Tensor, total: Callable[[Tensor, int], Tensor]
    ) -> Tensor:
        """Each hyperedge's score, with the `total` of what lies below the nodes it leads to."""
        leads, found = self._leads.to(scores.device), []
        below = scores.new_full((len(scores), T), IMPOSSIBLE)  # of the next token's nodes
        for own, is_token in zip(
            scores.unbind(1)[::-1], within(lengths).unbind(1)[::-1], strict=True
        ):
            edges = own[:, :T] + (below @ leads[:T].flatten(0, 1).T).view(-1, T, _WIDEST)
            below = total(edges, 2).where(is_token[:, None], IMPOSSIBLE).clamp(min=IMPOSSIBLE)
            found.append(torch.cat([edges, (own[:, T] + below @ leads[T].T)[:, None]], 1))
        return torch.stack(found[::-1], 1)

    def costs(self, vectors: Tensor, lengths: Tensor, gold: Sequence[Collection[Span]]) -> Tensor:
        chances = self.inside(self.scores(vectors), lengths, torch.logsumexp).log_softmax(3)
        uses = torch.zeros(chances.shape)
        uses[:, :, T, 0] = within(lengths)
        for row, spans in zip(uses, gold, strict=True):
            graph = HYPERGRAPH.encode(len(row), spans)
            ways = Counter(node for node in graph if node[1] == T)
            for node in sorted(graph, key=lambda node: (node[0], -node[1])):
                row[node] = 0
                row[node][EDGES[node[1]].index(graph[node])] = ways[node]
                ways.update({child(node, kind): ways[node] for kind in graph[node]})
        return -(chances * uses.to(chances.device)).sum((2, 3))

    def read(self, vectors: Tensor, lengths: Tensor) -> list[dict[Span, float]]:
        scores = self.scores(vectors)
        best = self.inside(scores, lengths, torch.amax).argmax(3).tolist()
        chances = self.inside(scores, lengths, torch.logsumexp).softmax(3).tolist()
        return [_spans(*both) for both in zip(best, chances, strict=True)]


def _spans(best: list[list[int]], chances: list[list[list[float]]]) -> dict[Span, float]:
    graph: dict[Node, frozenset[int]] = {}
    waiting = [(at, T) for at, kinds in enumerate(best) if kinds[T]]
    while waiting:
        if (node := waiting.pop()) not in graph:
            graph[node] = EDGES[node[1]][best[node[0]][node[1]]]
            waiting += [child(node, kind) for kind in graph[node] - {X}]

    def of_arc(node: Node, kind: int) -> float:
        own = zip(EDGES[node[1]], chances[node[0]][node[1]], strict=False)
        return sum(chance for edge, chance in own if kind in edge)

    return {x: math.prod(of_arc(*arc) for arc in path_of(x)) for x in HYPERGRAPH.decode(graph)}


class Hypergraph(Baseline):
    name, epochs = "hypergraph", 7

    @staticmethod
    def build(labels: Sequence[str], encoder: Encoder | None) -> Network:
        words = PaperWords(encoder.width if encoder else 0)
        return Network(labels, encoder, [words], lambda: Hyperedges(words.width))
