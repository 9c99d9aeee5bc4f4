"""Dropout that draws one random number. On a CPU, torch's own takes a tenth of a training step."""

from functools import cache

import torch
from torch import Tensor, nn

_STRIP = 2**21  # values


class Dropout(nn.Module):
    """Its mask is cut at a random place from a strip that is drawn once."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.p:
            return values
        if values.device.type != "cpu" or values.numel() > _STRIP // 2:
            return nn.functional.dropout(values, self.p)
        start = int(torch.randint(_STRIP // 2, ()))
        return values * _strip(self.p, values.dtype)[start : start + values.numel()].view_as(values)


def cheapen_dropout(network: nn.Module) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Dropout):
                setattr(module, name, Dropout(child.p))


@cache
def _strip(p: float, dtype: torch.dtype) -> Tensor:
    drawn = torch.rand(_STRIP, generator=torch.Generator().manual_seed(0))
    return ((drawn >= p) / (1 - p)).to(dtype)
