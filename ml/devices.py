"""Where a network runs, and at what precision."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ml.device_setting import AUTOMATIC, device_setting
from ml.errors import ModelError

logger = logging.getLogger(__name__)


class Placement(NamedTuple):
    device: torch.device
    notice: str = ""  # why it is the CPU, on a machine that has a GPU


def choose_device(name: str | None) -> torch.device:
    """The named device; without a name, the one that SUTURE_DEVICE asks for."""
    device, notice = find_device(name)
    if notice:
        logger.warning(notice)
    if device.type == "cuda":
        torch.cuda.set_device(device)  # torch asks the current GPU which precisions it has
    return device


def find_device(name: str | None) -> Placement:
    """Try a GPU before taking it. Only the automatic choice falls back to the CPU."""
    asked = name or device_setting()
    try:
        wanted = torch.device("cuda" if asked == AUTOMATIC else asked)
    except RuntimeError as error:
        raise ModelError(f"There is no device {name!r}. Choose cpu or cuda.") from error
    if wanted.type != "cuda":
        return Placement(wanted)
    faults = []
    for index in range(torch.cuda.device_count()):
        if wanted.index in (None, index):
            if not (fault := _fault_of(index)):
                return Placement(torch.device("cuda", index))
            faults.append(fault)
    cause = " ".join(faults)
    if asked == AUTOMATIC:
        return Placement(torch.device("cpu"), cause and f"Models run on the CPU. {cause}")
    cause = cause or f"torch finds no device {asked} on this machine."
    if name:
        raise ModelError(f"{cause} Choose cpu to do without.")
    raise ModelError(f"SUTURE_DEVICE asks for {asked}. {cause} Unset it to let Suture choose.")


def _fault_of(index: int) -> str:
    """Why a GPU can't compute, if it can't. torch lists even one that it has no kernels for."""
    title = f"GPU {index}"
    try:
        with warnings.catch_warnings(action="ignore"):  # torch's own account fills a page
            title += f" ({torch.cuda.get_device_name(index)})"
            square = torch.ones(2, 2, device=torch.device("cuda", index))
            (square @ square).sum().item()  # an error may show only when the result is read
    except Exception as error:  # from the driver, from CUDA, or from a build that lacks it
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        fault = f"{title} does not work with torch {torch.__version__} ({cause})."
        if "no kernel image" in cause:
            fault += " To use it, install a build of torch that supports this GPU."
        return fault
    return ""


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
