"""Named trade-offs between waiting and accuracy."""

import math
from dataclasses import dataclass

NO_ENCODER = "none"  # as an encoder's name: the paper's network without its contextual vectors
FEW_WORDS = 15_000
LEAST_CHANCE = 0.42  # above it, suggesting a mention gains F1
# A gap takes more actions, each with its doubt, and costs a person more to draw than to reject.
GAP_ODDS = 4.5


@dataclass(frozen=True, kw_only=True)
class Preset:
    network: str  # "flat" or "paper"
    action_set: str
    encoder: str
    layers: int | None = None  # of its own encoder. The top ones serve sentence similarity.
    first_layers: int | None = None  # on few words, which they learn as well and sooner
    passage_tokens: int  # neighbouring sentences are read together up to this
    budget: int  # tokens of training, which the epochs follow from
    epochs: tuple[int, int]  # the least and the most, unless there is very little text
    augments: bool  # whether it also trains on made-up sentences, detours and unread text


PRESETS = {
    "fast": Preset(
        network="flat",
        action_set="extended",
        encoder="intfloat/e5-small-v2",
        layers=10,
        first_layers=6,
        passage_tokens=64,
        budget=420_000,
        epochs=(3, 5),
        augments=True,
    ),
    "accurate": Preset(
        network="flat",
        action_set="extended",
        encoder="sentence-transformers/all-mpnet-base-v2",
        layers=10,
        passage_tokens=64,
        budget=420_000,
        epochs=(3, 5),
        augments=True,
    ),
    "paper": Preset(
        network="paper",
        action_set="six",
        encoder="intfloat/e5-small-v2",
        layers=10,
        passage_tokens=0,
        budget=1_200_000,
        epochs=(5, 25),
        augments=False,
    ),
}


def least_chance_unaugmented(mentions: int) -> float:
    """A model that has read few mentions again and again, unvaried, is too sure of itself."""
    grown = math.log(max(mentions, 1) / 200) / math.log(4000 / 200)
    return 0.6 + (0.37 - 0.6) * min(max(grown, 0), 1)
