"""The network of `fast` and `accurate`: a fine-tuned encoder and a feed-forward head.

Nothing in it is recurrent, so all steps of all passages train in one pass. The head's first layer
is computed once a token for each place that the token can take in a state, which leaves a state
only a sum to make. As in the paper, a state attends to the buffer; here only to its next tokens.
"""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, gelu

from ml.devices import mixed_precision
from ml.dropout import Dropout
from ml.encoder import Encoder
from ml.parser.machine import Column
from ml.parser.network import SHAPES, Encoded, Memory, Network, shapes
from ml.tokens import Token

_HIDDEN = 256
_ATTENTION = 64
_HEADS = 2
_LOOKAHEAD = 12  # tokens
_PLACES = int(Column.END)
_DROPOUT = 0.15


class FlatNetwork(Network):
    forgets = True
    prediction_tokens = 2048
    encoder: Encoder
    _caps: Tensor
    _offsets: Tensor

    def __init__(self, encoder: Encoder, actions: int, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.width
        self.nothing = nn.Parameter(torch.zeros(1, width))
        self.shape = nn.Parameter(torch.zeros(SHAPES, width))
        self.norm = nn.LayerNorm(width)  # encoders' vectors differ tenfold in length
        self.places = nn.Linear(width, _PLACES * _HIDDEN, bias=False)
        nn.init.normal_(self.places.weight, std=(4 * _PLACES * width) ** -0.5)
        # The largest value told apart, for each column after END.
        caps = [actions, 7, 9, 6, 6, 3, 3, labels, labels]
        offsets = list(accumulate((cap + 1 for cap in caps), initial=0))
        self.register_buffer("_caps", torch.tensor(caps), persistent=False)
        self.register_buffer("_offsets", torch.tensor(offsets[:-1]), persistent=False)
        self.counts = nn.Parameter(torch.randn(offsets[-1], _HIDDEN) * 0.2)
        self.key = nn.Linear(width, _ATTENTION)
        self.distance = nn.Parameter(torch.randn(_LOOKAHEAD, _ATTENTION) * 0.2)
        self.query = nn.Linear(_HIDDEN, _HEADS * _ATTENTION)
        self.mix = nn.Linear(_HIDDEN + _HEADS * _ATTENTION, _HIDDEN // 2)
        self.choose = nn.Linear(_HIDDEN + _HIDDEN // 2, actions)
        self.dropout = Dropout(_DROPOUT)

    def size(self, tokens: Sequence[Token]) -> int:
        return self.encoder.size(tokens)

    def named_rows(self, actions: list[str], labels: list[str]) -> dict[str, list[str]]:
        values = [[str(value) for value in range(cap + 1)] for cap in self._caps.tolist()]
        values[0], values[-2], values[-1] = ["", *actions], ["", *labels], ["", *labels]
        counts = [f"{column} {value}" for column, some in enumerate(values) for value in some]
        return {"counts": counts, "choose.weight": actions, "choose.bias": actions}

    def encode(self, passages: Sequence[Sequence[Token]]) -> Encoded:
        words = self.norm(self.encoder(passages))
        words = words + embedding(shapes(passages, self.device), self.shape)
        vectors = torch.cat([self.nothing, self.dropout(words)])  # [1 + tokens, width]
        with mixed_precision(self.device):
            in_places = self.places(vectors)
        return in_places.float().view(-1, _HIDDEN), self.key(vectors)

    def score(self, encoded: Encoded, rows: Tensor, memory: Memory) -> Tensor:
        in_places, keys = encoded
        places = rows[:, :_PLACES] * _PLACES + torch.arange(_PLACES, device=rows.device)
        # With an empty stack the last action is hidden too: that is what `forgets` promises.
        counts = rows[:, Column.END + 1 :].minimum(self._caps) * (rows[:, Column.DEPTH, None] > 0)
        summed = embedding_bag(places, in_places, mode="sum")
        summed = summed + embedding_bag(counts + self._offsets, self.counts, mode="sum")
        state = self.dropout(gelu(summed))  # [states, hidden]

        front = rows[:, Column.BUFFER, None]
        ahead = front + torch.arange(_LOOKAHEAD, device=rows.device)
        ahead = ahead * ((front > 0) & (ahead < rows[:, Column.END, None]))
        buffer = embedding(ahead, keys) + self.distance  # [states, lookahead, attention]
        queries = self.query(state).view(-1, _HEADS, _ATTENTION)
        weights = (queries @ buffer.transpose(1, 2) / _ATTENTION**0.5).softmax(-1)
        mixed = gelu(self.mix(torch.cat([state, (weights @ buffer).flatten(1)], dim=1)))
        scores: Tensor = self.choose(torch.cat([state, mixed], dim=1))
        return scores
