"""Named trade-offs between waiting and accuracy."""

from dataclasses import dataclass

NO_ENCODER = "none"  # as an encoder's name: the paper's network without its contextual vectors


@dataclass(frozen=True, kw_only=True)
class Preset:
    network: str  # "flat" or "paper"
    action_set: str
    encoder: str
    layers: int | None = None  # of its own encoder. The top ones serve sentence similarity.
    passage_tokens: int  # neighbouring sentences are read together up to this
    budget: int  # tokens of training, which the epochs follow from
    epochs: tuple[int, int]  # the least and the most, unless there is very little text
    grafts: bool  # whether it also trains on made-up coordinations


PRESETS = {
    "fast": Preset(
        network="flat",
        action_set="extended",
        encoder="intfloat/e5-small-v2",
        layers=10,
        passage_tokens=64,
        budget=420_000,
        epochs=(3, 8),
        grafts=True,
    ),
    "accurate": Preset(
        network="flat",
        action_set="extended",
        encoder="sentence-transformers/all-mpnet-base-v2",
        layers=10,
        passage_tokens=64,
        budget=420_000,
        epochs=(3, 8),
        grafts=True,
    ),
    "paper": Preset(
        network="paper",
        action_set="six",
        encoder="intfloat/e5-small-v2",
        layers=10,
        passage_tokens=0,
        budget=1_200_000,
        epochs=(5, 25),
        grafts=False,
    ),
}
