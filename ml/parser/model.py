"""The transition model behind the library's interface."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors.torch import load_file, save_file

from ml.batching import batches
from ml.devices import choose_device
from ml.encoder import Encoder
from ml.errors import ModelError
from ml.interface import OnProgress, Settings, TrainingReport
from ml.mentions import Example, Suggestion
from ml.parser.decoding import decode
from ml.parser.network import Network
from ml.parser.training import fit, lessons_of, plan, with_rare_repeated
from ml.presets import PRESETS
from ml.scoring import distinct
from ml.storage import read_manifest, writing_model
from ml.tokens import split_sentences
from ml.transitions import ACTION_SETS

_PREDICTION_TOKENS = 2048


@dataclass
class TransitionModel:
    network: Network
    action_set: str
    labels: list[str]
    report: TrainingReport

    trains_with: ClassVar[str] = "six"  # a key of ACTION_SETS

    @classmethod
    def train(
        cls, examples: Sequence[Example], settings: Settings, on_progress: OnProgress
    ) -> Self:
        mentions = [m for example in examples for m in distinct(example.text, example.mentions)]
        labels = sorted({mention.label for mention in mentions})
        system = ACTION_SETS[cls.trains_with](labels)
        prepared = [lessons_of(example, system) for example in examples]
        lessons = [lesson for some, _ in prepared for lesson in some]
        if not labels or not lessons:
            raise ModelError(
                "The training documents hold no mention, so there is nothing to learn."
            )
        preset = PRESETS[settings.preset]
        encoder = settings.encoder or preset.encoder
        epoch = with_rare_repeated(lessons)
        schedule = plan(sum(len(lesson.sentence) for lesson in epoch), settings.epochs)
        torch.manual_seed(settings.seed)
        network = Network(Encoder.pretrained(encoder), len(system.actions))
        fit(
            network.to(choose_device(settings.device)),
            system,
            epoch,
            schedule=schedule,
            encoder_rate=preset.encoder_rate,
            seed=settings.seed,
            on_progress=on_progress,
        )
        report = TrainingReport(
            encoder=encoder,
            device=network.device.type,
            epochs=schedule.epochs,
            sentences=len(lessons),
            mentions=len(mentions),
            out_of_reach=sum(lost for _, lost in prepared),
        )
        return cls(network, cls.trains_with, labels, report)

    def predict(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        system = ACTION_SETS[self.action_set](self.labels)
        owned = [(owner, s) for owner, text in enumerate(texts) for s in split_sentences(text)]
        found: list[list[Suggestion]] = [[] for _ in texts]
        for batch in batches([len(sentence) for _, sentence in owned], _PREDICTION_TOKENS):
            decoded = decode(self.network, system, [owned[index][1] for index in batch])
            for index, suggestions in zip(batch, decoded, strict=True):
                found[owned[index][0]] += suggestions
        return [
            sorted(some, key=lambda s: (s.mention.fragments, s.mention.label)) for some in found
        ]

    def save(self, folder: Path | str) -> None:
        manifest = {
            "system": "transition",
            "action_set": self.action_set,
            "labels": self.labels,
            "report": asdict(self.report),
        }
        with writing_model(Path(folder), manifest) as temporary:
            self.network.encoder.save(temporary / "encoder")
            save_file(self.network.head.state_dict(), temporary / "head.safetensors")

    @classmethod
    def load(cls, folder: Path, device: str | None) -> Self:
        manifest = read_manifest(folder)
        try:
            action_set, labels = manifest["action_set"], manifest["labels"]
            system = ACTION_SETS[action_set](labels)
            network = Network(Encoder.load(folder / "encoder"), len(system.actions))
            network.head.load_state_dict(load_file(folder / "head.safetensors"))
            report = TrainingReport(**manifest["report"])
        except Exception as error:  # each of the three libraries has errors of its own
            raise ModelError(f"The model in {folder} is damaged ({error}).") from error
        return cls(network.to(choose_device(device)).eval(), action_set, labels, report)
