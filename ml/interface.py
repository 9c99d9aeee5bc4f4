"""What every system offers: train, predict, save, load."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from ml.mentions import Example, Suggestion


@dataclass(frozen=True, kw_only=True)
class Settings:
    system: str = "transition"
    preset: str = "fast"
    encoder: str | None = None  # a Hugging Face name or a local folder; None takes the preset's
    epochs: int | None = None  # None chooses by the amount of text
    seed: int = 0
    device: str | None = None  # None takes CUDA when there is one, else the CPU


@dataclass(frozen=True, kw_only=True)
class Progress:
    step: int
    steps: int
    loss: float


@dataclass(frozen=True, kw_only=True)
class TrainingReport:
    encoder: str
    device: str
    epochs: int
    sentences: int
    mentions: int
    out_of_reach: int  # mentions that the system can't express; their sentences still train


OnProgress = Callable[[Progress], None]


class Model(Protocol):
    report: TrainingReport

    @classmethod
    def train(
        cls, examples: Sequence[Example], settings: Settings, on_progress: OnProgress
    ) -> Self: ...

    def predict(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        """Each text's suggestions, in the order of the text."""

    def save(self, folder: Path | str) -> None:
        """Write a new folder that needs nothing else to load."""

    @classmethod
    def load(cls, folder: Path, device: str | None) -> Self: ...
