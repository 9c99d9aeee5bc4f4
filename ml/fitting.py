"""Gradient descent as every network here does it: resumable, and within the device's memory."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from ml.checkpoints import Checkpoint
from ml.devices import half_precision, repeatable
from ml.encoder import Encoder
from ml.errors import ModelError
from ml.interface import OnProgress, Progress

_OWN_RATE = 1.5e-3
_WARM_UP = 0.08  # share of the steps

T = TypeVar("T")


class Course(NamedTuple, Generic[T]):
    steps: int
    batches_from: Callable[[int], Iterable[Sequence[T]]]  # given the steps that are done
    costs: Callable[[Sequence[T]], Tensor]
    size: Callable[[T], int]  # a batch's loss is its costs over its size
    rate: float = 1.0  # as a share of the usual learning rate
    encoder_rate: float = 1.0  # a further factor for the pretrained weights


def fit(
    network: nn.Module,
    course: Course[T],
    *,
    seed: int,
    checkpoint: Checkpoint,
    on_progress: OnProgress,
) -> None:
    steps, device = course.steps, next(network.parameters()).device
    optimiser = _optimiser(network, course.encoder_rate)
    peaks = [group["lr"] * course.rate for group in optimiser.param_groups]
    restored = checkpoint.restore(optimiser)
    done, smoothed = int(restored.get("step", 0)), restored.get("loss", 0.0)
    # float16, unlike bfloat16, would round small gradients to zero.
    is_float16 = half_precision(device) == torch.float16
    scaler = torch.GradScaler(device.type, restored.get("scale", 2.0**14), enabled=is_float16)
    teacher = _Teacher(network, course, optimiser, scaler)
    network.train()
    with repeatable(device):
        for step, batch in enumerate(course.batches_from(done), start=done + 1):
            share = min(step / max(_WARM_UP * steps, 1), 1 - (step - 1) / steps)
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * share
            # Dropout then draws the same numbers in a resumed training.
            torch.manual_seed((seed * 1_000_003 + step) % 2**63)
            loss = teacher.teach(batch)
            if not math.isfinite(loss):
                raise ModelError("Training diverged. Try another seed or another encoder.")
            smoothed += (loss - smoothed) / min(step, 20)
            checkpoint.save_if_due(optimiser, step=step, loss=smoothed, scale=scaler.get_scale())
            on_progress(Progress(step=step, steps=steps, loss=smoothed))
    network.eval()


def _optimiser(network: nn.Module, encoder_rate: float) -> torch.optim.Optimizer:
    learning = [(name, x) for name, x in network.named_parameters() if x.requires_grad]
    groups = [{"params": [x for name, x in learning if not name.startswith("encoder.")]}]
    optimiser = torch.optim.AdamW(groups, lr=_OWN_RATE, betas=(0.9, 0.99), fused=True)
    pretrained = [x for name, x in learning if name.startswith("encoder.")]
    if pretrained and isinstance(network.encoder, Encoder):
        # A wider encoder bears less: 3e-4 at a width of 384, 7.5e-5 at 768, 4.2e-5 at 1024.
        rate = 3e-4 * min(384 / network.encoder.width, 1) ** 2
        optimiser.add_param_group({"params": pretrained, "lr": rate * encoder_rate})
    return optimiser


class _Teacher(Generic[T]):
    def __init__(
        self,
        network: nn.Module,
        course: Course[T],
        optimiser: torch.optim.Optimizer,
        scaler: torch.GradScaler,
    ) -> None:
        self._network, self._course = network, course
        self._optimiser, self._scaler = optimiser, scaler
        self._parts = 1  # that a batch is read in

    def teach(self, batch: Sequence[T]) -> float:
        loss = self._gradients(batch)
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0, foreach=True)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        return loss

    def _gradients(self, batch: Sequence[T]) -> float:
        """Once memory has run out, batches are read in parts whose gradients add up to the same."""
        size = sum(map(self._course.size, batch))
        while True:
            self._optimiser.zero_grad()
            try:
                parts = [batch[at :: self._parts] for at in range(min(self._parts, len(batch)))]
                return float(sum(self._backward(part, size) for part in parts))
            except torch.OutOfMemoryError:
                if self._parts >= len(batch):
                    raise ModelError(
                        "The device has too little memory to train on even one passage. Choose "
                        "the fast preset or a smaller encoder."
                    ) from None
                self._parts *= 2
            torch.cuda.empty_cache()

    def _backward(self, part: Sequence[T], size: int) -> Tensor:
        loss = self._course.costs(part).sum() / size
        self._scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
        return loss.detach()
