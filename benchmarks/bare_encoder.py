"""The limit of the model's speed: its transformer alone, on tensors that are made beforehand."""

import time
from collections.abc import Sequence

import torch
from torch import Tensor

from ml.batching import batches
from ml.encoder import Encoder
from ml.tokens import Token

Inputs = list[dict[str, Tensor]]


def batched(encoder: Encoder, passages: Sequence[Sequence[Token]], pieces: int) -> Inputs:
    """Sorted by their exact lengths, so with the least padding."""
    rows = encoder.windows(passages)[0]
    groups = batches([len(row) for row in rows], pieces)
    return [encoder.inputs([rows[index] for index in group]) for group in groups]


def seconds(encoder: Encoder, inputs: Inputs, *, backward: bool = False) -> float:
    device = encoder.transformer.device
    encoder.train(backward)
    started = time.perf_counter()
    with torch.inference_mode(not backward):
        for batch in inputs:
            vectors = encoder.transform(batch).last_hidden_state
            if backward:
                vectors.float().square().mean().backward()
                encoder.zero_grad()
    if device.type == "cuda":
        torch.cuda.synchronize()
    encoder.eval()
    return time.perf_counter() - started
