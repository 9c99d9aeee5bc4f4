"""From settings to an untrained network, and from a trained one to one with other labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch

from ml.encoder import Encoder
from ml.errors import HubUnreachableError
from ml.interface import Settings
from ml.parser.flat_network import FlatNetwork
from ml.parser.network import Network
from ml.parser.paper_network import PaperNetwork
from ml.presets import NO_ENCODER, PRESETS, Preset
from ml.pretrained import fetch
from ml.trained import own_weights
from ml.transitions.system import TransitionSystem


class Choice(NamedTuple):
    name: str
    preset: Preset  # with the encoder and the action set that it really has
    encoder: Encoder | None
    notice: str = ""
    is_shallow: bool = False


def choose(settings: Settings, device: torch.device, *, has_few_words: bool = False) -> Choice:
    name = settings.preset or ("accurate" if device.type == "cuda" else "fast")
    preset = PRESETS[name]
    preset = replace(preset, action_set=settings.actions or preset.action_set)
    if settings.encoder and settings.encoder != preset.encoder:
        preset = replace(preset, encoder=settings.encoder, layers=None, first_layers=None)
    is_shallow = has_few_words and preset.first_layers is not None
    if is_shallow:
        preset = replace(preset, layers=preset.first_layers)
    if preset.encoder == NO_ENCODER:
        return _without_encoder(preset)
    try:
        return Choice(name, preset, Encoder(*fetch(preset.encoder, preset.layers)), "", is_shallow)
    except HubUnreachableError:
        if settings.encoder:  # whoever names one wants that one
            raise
    return _without_encoder(
        preset,
        f"The encoder {preset.encoder} could not be downloaded from huggingface.co, so this model "
        "was trained without one, and is much less accurate. Connect this machine once, or copy "
        "an encoder here and name its folder, and train again.",
    )


def _without_encoder(asked: Preset, notice: str = "") -> Choice:
    preset = replace(PRESETS["paper"], encoder=NO_ENCODER, action_set=asked.action_set)
    return Choice("paper", preset, None, notice)


def build(network: str, encoder: Encoder | None, system: TransitionSystem) -> Network:
    if network == "paper":
        return PaperNetwork(encoder, len(system.actions))
    if network != "flat" or encoder is None:
        raise ValueError(f"there is no network {network!r} with this encoder")
    encoder.freeze_bottom()
    return FlatNetwork(encoder, len(system.actions), len(system.labels))


def relabelled(
    name: str, network: Network, system: TransitionSystem, labels: Sequence[str]
) -> Network:
    """For `labels`, where `system` has the network's. What a label had learned goes with it."""

    def named_rows(network: Network, system: TransitionSystem) -> dict[str, list[str]]:
        actions = [system.spell(number) for number in range(len(system.actions))]
        return network.named_rows(actions, system.labels)

    wanted = TransitionSystem(system.name, labels)
    heir = build(name, network.encoder, wanted).to(network.device)
    before, after = named_rows(network, system), named_rows(heir, wanted)
    old = own_weights(network)
    for part, weights in own_weights(heir).items():
        if part not in after:
            weights.copy_(old[part])
            continue
        rows = dict(zip(before[part], old[part], strict=True))
        for meaning, row in zip(after[part], weights, strict=True):
            row.copy_(rows.get(meaning, row))
    return heir
