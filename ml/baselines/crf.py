"""The 2017 paper's CRF, for each label, on features of a word, its shape and its neighbours.

CRFsuite trains it. Its weights are then taken over, so a saved model needs no CRFsuite, and holds
only the features' hashes.
"""

import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import Any

import torch
from torch import Tensor, nn

from ml.baselines.baseline import Baseline
from ml.baselines.chain import Chain
from ml.baselines.network import Instance, Network, Sentence
from ml.checkpoints import Checkpoint
from ml.encoder import Encoder
from ml.encodings.tags import EXTENDED_2017, EXTENDED_TAGS
from ml.interface import OnProgress, Progress, Settings

_PENALTIES = {"c1": 0.05, "c2": 0.3}
_UNSEEN = -30.0  # the score of a tag that training never had


def features(sentence: Sentence) -> Iterator[list[int]]:
    words = ["<", "<", *(word.lower() for word, _ in sentence), ">", ">"]
    shapes = ["<", *(_shape(word) for word, _ in sentence), ">"]
    for at, (_, gap) in enumerate(sentence):
        near, word = words[at : at + 5], words[at + 2]
        named = [
            *("bias", f"gap {gap.value}"),
            *(f"word{place} {x}" for place, x in enumerate(near)),
            *(f"pair{place} {near[place]} {near[place + 1]}" for place in (1, 2)),
            *(f"shape{place} {x}" for place, x in enumerate(shapes[at : at + 3])),
            *(f"prefix{size} {word[:size]}" for size in (2, 3, 4, 5)),
            *(f"suffix{size} {word[-size:]}" for size in (2, 3, 4)),
            *(f"stem{place} {near[place][:4]}" for place in (1, 3)),
            *(f"before {x}" for x in words[max(at - 2, 0) : at + 2]),
            *(f"after {x}" for x in words[at + 3 : at + 7]),
        ]
        yield sorted({zlib.crc32(name.encode(errors="replace")) for name in named})


def _shape(word: str) -> str:
    kinds = (
        "X" if x.isupper() else "x" if x.isalpha() else "9" if x.isdigit() else x for x in word
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


class Weights(nn.Module):
    known: Tensor  # [features], ascending
    weights: Tensor  # [features, tags]

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("known", torch.empty(0, dtype=torch.long))
        self.register_buffer("weights", torch.empty(0))

    def forward(self, sentences: Sequence[Sentence], _: object) -> Tensor:  # [tokens, tags]
        rows = [row for sentence in sentences for row in features(sentence)]
        present = self.known.new_tensor([feature for row in rows for feature in row])
        at = torch.searchsorted(self.known, present).clamp(max=len(self.known) - 1)
        starts = at.new_tensor([0, *accumulate(map(len, rows[:-1]))])
        is_known = (self.known[at] == present).float()
        return nn.functional.embedding_bag(
            at, self.weights, starts, mode="sum", per_sample_weights=is_known
        )


class Crf(Baseline):
    name, epochs = "crf", 80  # iterations of L-BFGS

    @staticmethod
    def build(labels: Sequence[str], encoder: Encoder | None) -> Network:
        return Network(
            labels,
            None,
            [Weights() for _ in labels],
            lambda: Chain(EXTENDED_2017, EXTENDED_TAGS, None),
        )

    @classmethod
    def learn(
        cls,
        network: Network,
        instances: list[Instance],
        settings: Settings,
        kept: Checkpoint,
        on_progress: OnProgress,
    ) -> int:
        import pycrfsuite

        epochs, steps = settings.epochs or cls.epochs, count(1)
        items = [
            pycrfsuite.ItemSequence([list(map(str, x)) for x in features(s)]) for s, _ in instances
        ]

        class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
            def message(self, line: str) -> None:
                if line.startswith("Loss: "):
                    loss = float(line.split()[1]) / sum(len(tokens) for tokens, _ in instances)
                    on_progress(
                        Progress(step=next(steps), steps=epochs * len(network.labels), loss=loss)
                    )

        for label, table, chain in zip(network.labels, network.words, network.readers, strict=True):
            trainer = Trainer(params=_PENALTIES | {"max_iterations": epochs})
            trainer.set("feature.possible_transitions", True)
            for item, (tokens, gold) in zip(items, instances, strict=True):
                trainer.append(
                    item, list(map(str, EXTENDED_2017.encode(len(tokens), gold.get(label, ()))))
                )
            with tempfile.NamedTemporaryFile() as file:
                trainer.train(file.name)
                with pycrfsuite.Tagger().open(file.name) as tagger:
                    _take_over(tagger.info(), table, chain)
        return epochs


@torch.no_grad()
def _take_over(learned: Any, table: Any, chain: Any) -> None:
    rows: dict[int, list[float]] = {0: [0.0] * EXTENDED_TAGS}
    for (feature, tag), weight in learned.state_features.items():
        rows.setdefault(int(feature), [0.0] * EXTENDED_TAGS)[int(tag)] = weight
    table.known = table.known.new_tensor(sorted(rows))
    table.weights = table.weights.new_tensor([rows[feature] for feature in sorted(rows)])
    for (before, tag), weight in learned.transitions.items():
        chain.transitions[int(before), int(tag)] = weight
    chain.transitions[:, [x for x in range(EXTENDED_TAGS) if str(x) not in learned.labels]] = (
        _UNSEEN
    )
