"""What every system offers: train, predict, save, load."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from ml.mentions import Example, Mention, Opinion, SuggestedDetail, Suggestion

if TYPE_CHECKING:
    from ml.details.heads import Heads
    from ml.details.layout import TokenVectors
    from ml.project import Project


@dataclass(frozen=True, kw_only=True)
class Settings:
    system: str = "transition"
    preset: str | None = None  # None takes "accurate" on CUDA, else "fast"
    encoder: str | None = None  # a Hugging Face name, a folder or "none"; None takes the preset's
    actions: str | None = None  # "extended" or "six"; None takes the preset's
    epochs: int | None = None  # None chooses by the amount of text
    seed: int = 0
    device: str | None = None  # None takes CUDA when there is one, else the CPU


@dataclass(frozen=True, kw_only=True)
class Start:
    """A saved transition model to train on from. Its preset, encoder and actions stay."""

    folder: Path | str
    learned: int = 0  # it has trained on this many of the first examples, which are only revised
    renamed: Mapping[str, str] = field(default_factory=dict)  # a label's name now, by its name then


@dataclass(frozen=True, kw_only=True)
class Unlabelled:
    """What the transition model learns from besides its examples. Other systems ignore it."""

    texts: Sequence[str] = ()  # like the examples', and none that will score the model
    terms: Mapping[str, Collection[str]] = field(default_factory=dict)  # by label


@dataclass(frozen=True, kw_only=True)
class Progress:
    step: int
    steps: int
    loss: float
    stage: str = "mentions"  # and then "unread" and "details", whose steps count from 1 again


@dataclass(frozen=True, kw_only=True)
class TrainingReport:
    preset: str
    encoder: str
    actions: str
    device: str
    epochs: int
    sentences: int
    mentions: int
    out_of_reach: int  # mentions that the system can't express; their sentences still train
    notice: str  # what its user should know, or nothing
    system: str = "transition"
    unread_tokens: int = 0  # that it has trained on with its own labels
    is_shallow: bool = False  # it began on few words, and so has fewer layers than its preset


OnProgress = Callable[[Progress], None]


class Model(Protocol):
    report: TrainingReport
    heads: "Heads | None"  # for attributes and links, if it has learned any
    project: "Project | None"  # if a project has exported it

    @property
    def labels(self) -> Sequence[str]: ...

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        settings: Settings,
        *,
        start: Start | None,
        unlabelled: Unlabelled,
        checkpoint: Path | None,
        on_progress: OnProgress,
    ) -> Self: ...

    def calibrate(self, holdout: Sequence[Example]) -> None:
        """Fit the confidences to examples that did not train. What is suggested stays the same."""

    def predict(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        """Each text's suggestions with their details, in the order of the text."""

    def suggest_details(self, examples: Sequence[Example]) -> list[list[SuggestedDetail]]:
        """Attributes and links for each example's own mentions."""

    def vectors(self, text: str) -> "TokenVectors | None":
        """What the heads read of a text, as `weigh` gives it."""

    def weigh(self, texts: Sequence[str]) -> list[Opinion]:
        """Each text's suggestions, with the probability of every mention that was considered."""

    def weigh_piece(self, text: str, start: int, characters: int) -> tuple[Opinion, int]:
        """Weigh about so many characters of a long text, and give the offset to go on from.

        `start` is 0, or an offset that it gave. After the last piece it gives the text's length.
        """

    def surprise(self, examples: Sequence[Example]) -> list[dict[int, float]]:
        """How unlikely it finds each example's mentions: nats, by the offset that they fall at."""

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions by the quickest way, with no confidence and no alternatives."""

    def save(self, folder: Path | str) -> None:
        """Write a new folder that needs nothing else to load."""

    @classmethod
    def load(cls, folder: Path, device: str | None) -> Self: ...
