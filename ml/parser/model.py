"""The transition model behind the library's interface."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import torch

from ml.calibration import Calibration
from ml.checkpoints import Checkpoint
from ml.details.encoding import encode
from ml.details.features import Array
from ml.details.heads import Heads
from ml.details.layout import TokenVectors
from ml.details.training import train_heads
from ml.devices import choose_device
from ml.fitting import fit
from ml.interface import OnProgress, Settings, Start, TrainingReport, Unlabelled
from ml.mentions import Example, Mention, Opinion
from ml.parser.building import Choice, build, choose, relabelled
from ml.parser.curriculum import plan, plan_update
from ml.parser.decoding import Decoder
from ml.parser.material import Material
from ml.parser.network import Network
from ml.parser.self_training import self_train
from ml.parser.teacher_forcing import surprise
from ml.parser.training import forced
from ml.presets import FEW_WORDS, GAP_ODDS, LEAST_CHANCE, PRESETS, least_chance_unaugmented
from ml.scoring import distinct
from ml.selection import words_in
from ml.tokens import Passage
from ml.trained import Trained, listed, material_in, read_weights, reading
from ml.transitions.reach import out_of_reach
from ml.transitions.system import TransitionSystem


@dataclass
class TransitionModel(Trained):
    decoder: Decoder
    network_name: str
    calibration: Calibration
    report: TrainingReport
    heads: Heads | None = None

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
        torch.manual_seed(settings.seed)
        labels, learned = sorted({m.label for m in mentions}), 0
        least = least_chance_unaugmented(len(mentions))
        if start:
            earlier = cls.load(Path(start.folder), str(device))
            choice, network, known = earlier._heir(labels, start)
            least = min(least, earlier.decoder.least_chance)  # it may have read far more
            # A new label has to be told from the others in the earlier examples too.
            if set(labels) <= set(known) and _is_mostly_learned(examples, start):
                learned = start.learned
            labels = list(dict.fromkeys([*known, *labels]))
            system = TransitionSystem(choice.preset.action_set, labels)
        else:
            words = sum(words_in(example.text) for example in examples)
            choice = choose(settings, device, has_few_words=words <= FEW_WORDS)
            system = TransitionSystem(choice.preset.action_set, labels)
            torch.manual_seed(settings.seed)
            network = build(choice.preset.network, choice.encoder, system).to(device)
        name, preset, _, notice, is_shallow = choice
        whole = examples
        examples = [Example(e.text, sorted(distinct(e.text, e.mentions))) for e in whole]
        material_of = partial(Material, preset=preset, terms=unlabelled.terms)
        material, seed, size = material_of(examples), settings.seed, network.size
        if learned:
            parts = material_of(examples[:learned]), material_of(examples[learned:])
            course = plan_update(*parts, epochs=settings.epochs, seed=seed, size=size)
        else:
            course = plan(material, preset, epochs=settings.epochs, seed=seed, size=size)
        shapes = [tuple(weight.shape) for weight in network.parameters()]
        terms = sorted((label, sorted(some)) for label, some in unlabelled.terms.items())
        decided_by = ascii((examples, terms, preset, seed, len(course.steps), shapes, start))
        kept = Checkpoint(checkpoint, hashlib.sha256(decided_by.encode()).hexdigest())
        lessons = forced(network, system, course)
        fit(network, lessons, seed=seed, checkpoint=kept, on_progress=on_progress)
        decoding = partial(Decoder, network, system, preset.passage_tokens)
        decoder, unread_tokens = decoding(least), 0
        if preset.augments:
            decoder, texts = decoding(LEAST_CHANCE, GAP_ODDS), unlabelled.texts
            unread_tokens = self_train(decoder, material, texts, seed=seed, on_progress=on_progress)

        report = TrainingReport(
            preset=name,
            encoder=preset.encoder,
            actions=system.name,
            device=device.type,
            epochs=course.epochs,
            sentences=sentences,
            mentions=len(mentions),
            out_of_reach=sum(len(out_of_reach(e, system, preset.passage_tokens)) for e in examples),
            notice=notice,
            unread_tokens=unread_tokens,
            is_shallow=is_shallow,
        )
        model = cls(decoder, preset.network, Calibration(), report)
        if preset.network == "flat":  # the paper's has no fine-tuned encoder, or none at all
            model.heads = train_heads(whole, model._encode, settings.seed, on_progress)
        kept.discard()
        return model

    def _heir(self, labels: Sequence[str], start: Start) -> tuple[Choice, Network, list[str]]:
        """A network with its own labels, which are given too, and then the new ones of `labels`."""
        old, report = self.decoder, self.report
        renamed = [start.renamed.get(label, label) for label in old.system.labels]
        known = list(dict.fromkeys(renamed))
        system = TransitionSystem(old.system.name, renamed)
        wanted = list(dict.fromkeys([*known, *labels]))
        network = relabelled(self.network_name, old.network, system, wanted)
        preset = replace(
            PRESETS[report.preset],
            network=self.network_name,
            action_set=system.name,
            encoder=report.encoder,
            passage_tokens=old.passage_tokens,
        )
        choice = Choice(report.preset, preset, network.encoder, report.notice, report.is_shallow)
        return choice, network, known

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        return self.decoder.find(listed(texts))

    @property
    def labels(self) -> Sequence[str]:
        return self.decoder.system.labels

    @property
    def passage_tokens(self) -> int:
        return self.decoder.passage_tokens

    def _uncalibrated(self, passages: Sequence[Passage]) -> list[Opinion]:
        return self.decoder.weigh(passages, self.heads)

    def vectors(self, text: str) -> TokenVectors | None:
        return self.heads.condensed(self._encode(text)) if self.heads else None

    def _encode(self, text: str) -> Array:
        assert self.decoder.network.encoder
        return encode(self.decoder.network.encoder, self.passage_tokens, text)

    def surprise(self, examples: Sequence[Example]) -> list[dict[int, float]]:
        decoder = self.decoder
        return surprise(decoder.network, decoder.system, decoder.passage_tokens, examples)

    def save(self, folder: Path | str) -> None:
        manifest = {
            "system": "transition",
            "network": self.network_name,
            "action_set": self.decoder.system.name,
            "labels": self.decoder.system.labels,
            "passage_tokens": self.decoder.passage_tokens,
            "least_chance": self.decoder.least_chance,
            "gap_odds": self.decoder.gap_odds,
        }
        self._write(folder, self.decoder.network, manifest)

    @classmethod
    def load(cls, folder: Path, device: str | None) -> Self:
        with reading(folder) as (manifest, encoder):
            system = TransitionSystem(manifest["action_set"], manifest["labels"])
            network = build(manifest["network"], encoder, system)
            read_weights(folder, network)
            calibration = Calibration(**manifest["calibration"])
            report = TrainingReport(**manifest["report"])
            decoder = Decoder(
                network,
                system,
                int(manifest["passage_tokens"]),
                float(manifest.get("least_chance", least_chance_unaugmented(report.mentions))),
                float(manifest.get("gap_odds", 1.0)),
            )
            heads = Heads.load(folder, manifest)
        network.to(choose_device(device)).eval()
        return cls(decoder, manifest["network"], calibration, report, heads)


def _is_mostly_learned(examples: Sequence[Example], start: Start) -> bool:
    """Otherwise an update would take about as long as a whole training."""
    sizes = [len(example.text) for example in examples]
    return sum(sizes[start.learned :]) <= sum(sizes[: start.learned])
