"""Where a network runs, and at what precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ml.errors import ModelError


def choose_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError as error:
        raise ModelError(f"There is no device {name!r}. Choose cpu or cuda.") from error
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ModelError(f"torch finds no device {name} on this machine. Choose cpu.")
    return device


def half_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the hardware multiplies itself. Emulated, it is four times slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return None


def mixed_precision(device: torch.device) -> torch.autocast:
    half = half_precision(device)
    return torch.autocast(device.type, half, enabled=half is not None)


@contextmanager
def repeatable(device: torch.device) -> Iterator[None]:
    """Rule out the CUDA kernels whose sums depend on timing. The CPU's that are used here don't."""
    if device.type != "cuda" or torch.are_deterministic_algorithms_enabled():
        yield
        return
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        torch.use_deterministic_algorithms(False)
