"""Named trade-offs between waiting and accuracy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    encoder: str
    encoder_rate: float  # peak learning rate


PRESETS = {
    "fast": Preset("sentence-transformers/all-MiniLM-L6-v2", 2e-4),
    "accurate": Preset("google-bert/bert-base-uncased", 5e-5),
}
