"""Training, predicting and saving, for every system but the transition model."""

import hashlib
import math
import random
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

import torch

from ml.baselines.network import Instance, Network
from ml.batching import batches
from ml.calibration import Calibration
from ml.checkpoints import Checkpoint
from ml.devices import choose_device
from ml.encoder import Encoder
from ml.encodings.ceilings import ENCODINGS, by_label, round_trip
from ml.fitting import Course, fit
from ml.interface import OnProgress, Settings, Start, TrainingReport, Unlabelled
from ml.mentions import Example, Mention, Opinion, Suggestion, components, place
from ml.parser.building import choose
from ml.pieces import annotated_pieces
from ml.presets import NO_ENCODER
from ml.scoring import distinct
from ml.splitting import split
from ml.systems import FROZEN_ENCODER
from ml.tokens import Passage, TokenMention, to_tokens
from ml.trained import Trained, material_in, read_weights, reading

_BATCH, _READ_AT_ONCE = 256, 2048  # tokens
_FEWEST_STEPS, _MOST_EPOCHS = 300, 100


@dataclass
class Baseline(Trained):
    name: ClassVar[str]
    epochs: ClassVar[int]  # on enough text
    rate: ClassVar[float] = 1.0

    network: Network
    calibration: Calibration
    report: TrainingReport

    @staticmethod
    @abstractmethod
    def build(labels: Sequence[str], encoder: Encoder | None) -> Network: ...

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
    ) -> Self:
        mentions, sentences = material_in(examples)
        device = choose_device(settings.device)
        chosen = settings if cls.name in FROZEN_ENCODER else replace(settings, encoder=NO_ENCODER)
        _, preset, encoder, notice, _ = choose(chosen, device)
        torch.manual_seed(settings.seed)
        network = cls.build(sorted({m.label for m in mentions}), encoder).to(device)
        decided_by = ascii(([(e.text, sorted(e.mentions)) for e in examples], settings, preset))
        kept = Checkpoint(checkpoint, hashlib.sha256(decided_by.encode()).hexdigest())
        instances = [instance for example in examples for instance in _instances(example)]
        epochs = cls.learn(network, instances, settings, kept, on_progress)
        kept.discard()
        encoding = ENCODINGS[cls.name]
        lost = (
            distinct(e.text, e.mentions) - distinct(e.text, round_trip(e, encoding))
            for e in examples
        )
        report = TrainingReport(
            system=cls.name,
            preset="",
            encoder=preset.encoder,
            actions="",
            device=device.type,
            epochs=epochs,
            sentences=sentences,
            mentions=len(mentions),
            out_of_reach=sum(map(len, lost)),
            notice=notice,
        )
        return cls(network.eval(), Calibration(), report)

    @classmethod
    def learn(
        cls,
        network: Network,
        instances: list[Instance],
        settings: Settings,
        kept: Checkpoint,
        on_progress: OnProgress,
    ) -> int:
        """It gives the epochs."""
        rng, sizes = random.Random(settings.seed), [len(tokens) for tokens, _ in instances]
        by_steps = min(math.ceil(_FEWEST_STEPS / len(batches(sizes, _BATCH))), _MOST_EPOCHS)
        epochs = settings.epochs or max(cls.epochs, by_steps)
        steps = [
            [instances[at] for at in x] for _ in range(epochs) for x in batches(sizes, _BATCH, rng)
        ]
        course = Course(
            len(steps), lambda done: steps[done:], network.costs, lambda x: len(x[0]), cls.rate
        )
        fit(network, course, seed=settings.seed, checkpoint=kept, on_progress=on_progress)
        return epochs

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        return [[one.mention for one in some] for some in self.predict(texts)]

    @torch.inference_mode()
    def _uncalibrated(self, passages: Sequence[Passage]) -> list[Opinion]:
        found: list[dict[Mention, float]] = [{} for _ in passages]
        for batch in batches([len(passage) for passage in passages], _READ_AT_ONCE):
            read = self.network.read([tuple(passages[at].tokens) for at in batch])
            for label, each in read.items():
                for at, spans in zip(batch, each, strict=True):
                    for span, chance in spans.items():
                        mention = passages[at].to_characters(TokenMention(label, span))
                        if mention.fragments:
                            found[at][mention] = min(chance, 1.0)
        return [
            Opinion(
                [Suggestion(mention, own[mention]) for mention in sorted(own, key=place)],
                {Mention(m.label, components(x.text, m.fragments)): p for m, p in own.items()},
            )
            for x, own in zip(passages, found, strict=True)
        ]

    @torch.inference_mode()
    def surprise(self, examples: Sequence[Example]) -> list[dict[int, float]]:
        found: list[dict[int, float]] = [{} for _ in examples]
        for piece in annotated_pieces(examples, 0):
            for batch in batches([len(passage) for _, passage, _ in piece], _READ_AT_ONCE):
                chosen = [piece[at] for at in batch]
                costs = self.network.costs([(tuple(x.tokens), by_label(y)) for _, x, y in chosen])
                for (owner, passage, _), row in zip(chosen, costs.tolist(), strict=True):
                    for (start, _), nats in zip(passage.spans, row, strict=False):
                        found[owner][start] = found[owner].get(start, 0) + nats
        return found

    @property
    def labels(self) -> Sequence[str]:
        return self.network.labels

    def save(self, folder: Path | str) -> None:
        self._write(folder, self.network, {"system": self.name, "labels": self.network.labels})

    @classmethod
    def load(cls, folder: Path, device: str | None) -> Self:
        with reading(folder) as (manifest, encoder):
            read_weights(folder, network := cls.build(manifest["labels"], encoder))
            model = cls(
                network,
                Calibration(**manifest["calibration"]),
                TrainingReport(**manifest["report"]),
            )
        network.to(choose_device(device)).eval()
        return model


def _instances(example: Example) -> Iterator[Instance]:
    passages = split(example.text)
    for passage, mentions in zip(passages, to_tokens(passages, example.mentions), strict=True):
        yield tuple(passage.tokens), by_label(mentions)
