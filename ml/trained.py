"""What all systems' models do alike, given what they make of a text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ml.calibration import Calibration, Outcome, calibrate
from ml.details.heads import Heads, head_of
from ml.details.layout import Layout, TokenVectors
from ml.details.scoring import distinct_details
from ml.details.suggesting import Suggester, with_details
from ml.encoder import Encoder
from ml.errors import ModelError
from ml.interface import TrainingReport
from ml.mentions import Example, Mention, Opinion, SuggestedDetail, Suggestion, components
from ml.pieces import piece_at, pieces
from ml.pretrained import read_saved
from ml.project import Project
from ml.scoring import distinct
from ml.splitting import passages as passages_of
from ml.storage import PROJECT, read_manifest, writing_model
from ml.tokens import Passage

_WEIGHTS = "head.safetensors"


class Trained(ABC):
    calibration: Calibration
    report: TrainingReport
    heads: Heads | None = None
    project: Project | None = None

    @property
    def passage_tokens(self) -> int:
        """Neighbouring sentences are read together up to this."""
        return 0

    @property
    @abstractmethod
    def labels(self) -> Sequence[str]: ...

    @abstractmethod
    def _uncalibrated(self, passages: Sequence[Passage]) -> list[Opinion]:
        """An opinion of each passage."""

    def calibrate(self, holdout: Sequence[Example]) -> None:
        gold = [distinct(example.text, example.mentions) for example in holdout]
        outcomes = []
        for owner, passage, opinion in self._read([example.text for example in holdout]):
            for suggestion in opinion.suggestions:
                is_right = distinct(passage.text, [suggestion.mention]) <= gold[owner]
                has_gap = _is_discontinuous(passage.text, suggestion.mention)
                outcomes.append(Outcome(suggestion.confidence, has_gap, is_right))
        self.calibration = calibrate(outcomes)
        if self.heads:
            self._calibrate_heads(self.heads, holdout)

    def _calibrate_heads(self, heads: Heads, holdout: Sequence[Example]) -> None:
        outcomes: dict[str, list[Outcome]] = {"attributes": [], "links": []}
        for example in holdout:
            gold = distinct_details(example.text, example.details)
            mentions = distinct(example.text, example.mentions)
            suggester = Suggester(Layout.of(example.text), mentions, None)
            vectors = self.vectors(example.text)
            chances = {} if vectors is None else suggester.chances(heads, vectors)
            for detail in (x for x in suggester.best(chances) if x.type not in example.unannotated):
                outcomes[head_of(detail.kind)].append(
                    Outcome(chances[detail], False, detail in gold)
                )
        heads.calibration = {name: calibrate(some)[:2] for name, some in outcomes.items()}

    def vectors(self, text: str) -> TokenVectors | None:
        return None

    def suggest_details(self, examples: Sequence[Example]) -> list[list[SuggestedDetail]]:
        return [
            Suggester(Layout.of(x.text), x.mentions, None).suggest(self.heads, self.vectors(x.text))
            for x in examples
        ]

    def predict(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        texts = listed(texts)
        found: list[list[Suggestion]] = [[] for _ in texts]
        for owner, group in groupby(self._read(texts), key=lambda x: x[0]):
            # What else the beam considered is let go, passage by passage.
            opinion = self._joined(texts[owner], [replace(x, chances={}) for *_, x in group])
            found[owner] = opinion.suggestions
            if self.project:
                found[owner] = self.project.finished(texts[owner], opinion, self.heads)
            elif self.heads:
                mentions = (x.mention for x in opinion.suggestions)
                suggester = Suggester(Layout.of(texts[owner]), mentions, None)
                details = suggester.suggest(self.heads, opinion.vectors)
                found[owner] = with_details(opinion.suggestions, details)
        return found

    def weigh(self, texts: Sequence[str]) -> list[Opinion]:
        texts = listed(texts)
        found: list[list[Opinion]] = [[] for _ in texts]
        for owner, _, opinion in self._read(texts):
            found[owner].append(opinion)
        return list(map(self._joined, texts, found))

    def weigh_piece(self, text: str, start: int, characters: int) -> tuple[Opinion, int]:
        passages, end = piece_at(text, self.passage_tokens, start, characters)
        return self._joined(text, self._uncalibrated(passages)), end

    def _read(self, texts: Sequence[str]) -> Iterator[tuple[int, Passage, Opinion]]:
        for owners, passages in pieces(texts, self.passage_tokens):
            yield from zip(owners, passages, self._uncalibrated(passages), strict=True)

    def _joined(self, text: str, opinions: Sequence[Opinion]) -> Opinion:
        """One calibrated opinion, from the uncalibrated ones of a text's passages."""

        def calibrated(raw: Suggestion) -> Suggestion:
            has_gap = _is_discontinuous(text, raw.mention)
            return replace(raw, confidence=self.calibration.confidence(raw.confidence, has_gap))

        vectors = [x.vectors for x in opinions if x.vectors is not None]
        return Opinion(
            [calibrated(raw) for opinion in opinions for raw in opinion.suggestions],
            {mention: p for opinion in opinions for mention, p in opinion.chances.items()},
            np.concatenate(vectors) if vectors else None,
        )

    def _write(self, folder: Path | str, network: nn.Module, manifest: dict[str, Any]) -> None:
        shared = {
            "has_encoder": network.encoder is not None,
            "calibration": self.calibration._asdict(),
            "report": asdict(self.report),
            **({"details": self.heads.manifest()} if self.heads else {}),
        }
        with writing_model(Path(folder), manifest | shared) as temporary:
            if isinstance(network.encoder, Encoder):
                network.encoder.save(temporary / "encoder")
            if self.heads:
                self.heads.save(temporary)
            if self.project:
                (temporary / PROJECT).write_bytes(self.project.dump())
            # On CUDA an LSTM's weights are views of one buffer, which safetensors refuses.
            weights = {name: x.cpu().clone() for name, x in own_weights(network).items()}
            save_file(weights, temporary / _WEIGHTS)


@contextmanager
def reading(folder: Path) -> Iterator[tuple[dict[str, Any], Encoder | None]]:
    """A saved model's manifest and encoder."""
    manifest = read_manifest(folder)
    try:
        yield (
            manifest,
            Encoder(*read_saved(folder / "encoder")) if manifest["has_encoder"] else None,
        )
    except Exception as error:  # each of the three libraries has errors of its own
        raise ModelError(f"The model in {folder} is damaged ({error}).") from error


def read_weights(folder: Path, network: nn.Module) -> None:
    weights = load_file(folder / _WEIGHTS)
    if set(weights) != set(own_weights(network)):
        raise ValueError(f"{_WEIGHTS} holds another network's weights")
    for name, table in network.named_buffers():
        if name in weights and not table.numel():  # its size follows from the training
            table.resize_(weights[name].shape)
    network.load_state_dict(weights, strict=False)


def material_in(examples: Sequence[Example]) -> tuple[list[Mention], int]:
    """Their mentions, and how many sentences they have."""
    mentions = [m for example in examples for m in distinct(example.text, example.mentions)]
    sentences = sum(1 for example in examples for _ in passages_of(example.text, 0))
    if not mentions or not sentences:
        raise ModelError("The training documents hold no mention, so there is nothing to learn.")
    return mentions, sentences


def listed(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("Give a list of texts, not one text.")
    return list(texts)


def own_weights(network: nn.Module) -> dict[str, Tensor]:
    return {name: x for name, x in network.state_dict().items() if not name.startswith("encoder.")}


def _is_discontinuous(text: str, mention: Mention) -> bool:
    return len(components(text, mention.fragments)) > 1
