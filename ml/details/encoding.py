"""The encoder's vectors, as the heads take them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import layer_norm

from ml.batching import batches
from ml.details.features import Array
from ml.details.heads import LAYERS
from ml.encoder import Encoder
from ml.splitting import split
from ml.tokens import Passage

_BATCH_PIECES = 2048


def by_passage(layers: Tensor, passages: Sequence[Passage]) -> list[Array]:
    """From a batch's [tokens, layers, width] to each passage's [tokens, layers * width]."""
    normalised = layer_norm(layers, layers.shape[-1:]).flatten(1).cpu()
    return [x.numpy() for x in normalised.split([len(x) for x in passages])]  # type: ignore[no-untyped-call]


@torch.no_grad()
def encode(encoder: Encoder, passage_tokens: int, text: str) -> Array:
    """Read a text in the transition model's passages, without searching them."""
    passages, found = split(text, passage_tokens), dict[int, Array]()
    for batch in batches([encoder.size(x.tokens) for x in passages], _BATCH_PIECES):
        some = [passages[at] for at in batch]
        layers = encoder([x.tokens for x in some], layers=LAYERS)
        found |= zip(batch, by_passage(layers, some), strict=True)
    none = np.zeros((0, LAYERS * encoder.width), np.float32)
    return np.concatenate([none, *(found[at] for at in range(len(passages)))])
