"""The network: it encodes sentences once, then scores the actions of any number of states.

Nothing in it is recurrent, so all steps of all sentences train in one pass. As in the paper, each
of the top spans attends to the buffer; here only to its next tokens, which keeps the cost linear
in a sentence's length.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ml.encoder import Encoder
from ml.parser.features import DEPTHS, GAPS, NO_TOKEN, SHAPES, SPANS, Column, shapes
from ml.tokens import Sentence

_HIDDEN = 384
_ATTENTION = 64
_SMALL = 32
_LOOKAHEAD = 24  # tokens


class Encoded(NamedTuple):
    """A batch's tokens, one sentence after another. Row 0 stands for no token."""

    vectors: Tensor  # [1 + tokens, width]
    keys: Tensor  # [1 + tokens, attention]


class Head(nn.Module):
    def __init__(self, width: int, actions: int) -> None:
        super().__init__()
        self.nothing = nn.Parameter(torch.zeros(1, width))
        self.shape = nn.Embedding(SHAPES, width)
        nn.init.zeros_(self.shape.weight)
        self.key = nn.Linear(width, _ATTENTION)
        self.distance = nn.Parameter(torch.zeros(_LOOKAHEAD, _ATTENTION))
        self.query = nn.Parameter(torch.randn(SPANS, 2 * width, _ATTENTION) * 0.02)
        self.last_action = nn.Embedding(actions + 1, _SMALL)
        self.depth = nn.Embedding(DEPTHS, _SMALL)
        self.gap = nn.Embedding(GAPS, _SMALL)
        self.dropout = nn.Dropout(0.15)
        self.choose = nn.Sequential(
            nn.Linear((2 * SPANS + 1) * width + SPANS * _ATTENTION + 3 * _SMALL, _HIDDEN),
            nn.GELU(),
            nn.Dropout(0.15),
            nn.Linear(_HIDDEN, actions),
        )

    def prepare(self, words: Tensor, word_shapes: Tensor) -> Encoded:
        vectors = torch.cat([self.nothing, self.dropout(words + self.shape(word_shapes))])
        return Encoded(vectors, self.key(vectors))

    def forward(self, encoded: Encoded, states: Tensor) -> Tensor:  # [states, actions]
        tokens = embedding(states[:, : Column.BUFFER + 1] - NO_TOKEN, encoded.vectors)
        spans = tokens[:, :-1].reshape(len(states), SPANS, -1)  # [states, spans, 2 * width]
        ahead = torch.arange(_LOOKAHEAD, device=states.device)
        in_buffer = ahead < states[:, Column.BUFFERED, None]  # [states, lookahead]
        upcoming = (states[:, Column.BUFFER, None] + ahead - NO_TOKEN) * in_buffer
        buffer = embedding(upcoming, encoded.keys) + self.distance  # [states, lookahead, attention]
        queries = torch.einsum("nsw,swa->nsa", spans, self.query)
        weights = (queries @ buffer.transpose(1, 2) / _ATTENTION**0.5).softmax(-1)
        seen = [
            tokens.flatten(1),
            (weights @ buffer).flatten(1),
            self.last_action(states[:, Column.LAST_ACTION]),
            self.depth(states[:, Column.DEPTH]),
            self.gap(states[:, Column.GAP]),
        ]
        scores: Tensor = self.choose(torch.cat(seen, dim=1))
        return scores


class Network(nn.Module):
    def __init__(self, encoder: Encoder, actions: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = Head(encoder.width, actions)

    @property
    def device(self) -> torch.device:
        return self.head.nothing.device

    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        words = self.encoder([sentence.words for sentence in sentences])
        word_shapes = [shape for sentence in sentences for shape in shapes(sentence)]
        return self.head.prepare(words, torch.tensor(word_shapes, device=self.device))

    def forward(
        self, encoded: Encoded, states: Sequence[Sequence[int]], valid: Sequence[Sequence[bool]]
    ) -> Tensor:
        """Log-probabilities [states, actions], with none left for an action that isn't valid."""
        scores: Tensor = self.head(encoded, torch.tensor(states, device=self.device))
        allowed = torch.tensor(valid, device=self.device)
        return scores.masked_fill(~allowed, -torch.inf).log_softmax(-1)
