"""Trained heads: what they know, and what they make of a text's mentions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from ml.details.features import Array, Block, blocks
from ml.details.layout import Layout, TokenVectors
from ml.details.network import WIDTH, Operations, members, scores, shapes
from ml.details.scheme import FIELD, Answer, Scheme
from ml.mentions import Detail, Mention, TypeKey
from ml.storage import DETAIL_WEIGHTS

LAYERS = 2  # of the encoder, evenly spread, that a token's vector is made from
_LEAST_CONSIDERED = 0.02


class Known(NamedTuple):
    """An answer, and the labels that it has been seen from and to."""

    answer: Answer
    sources: Sequence[str]
    targets: Sequence[str]


@dataclass
class Heads:
    labels: Sequence[str]  # and fields
    attributes: Sequence[Known]
    links: Sequence[Known]
    weights: dict[str, Array] = field(default_factory=dict)
    # For attributes and for links: the slope and the shift of a logistic curve.
    calibration: Mapping[str, Sequence[float]] = field(default_factory=dict)
    # The types with a rule in which the holdout has shown the heads to be better.
    taken_over: Sequence[TypeKey] = ()
    withheld: Sequence[TypeKey] = ()  # the types in which it has shown them to do harm

    def condensed(self, encoded: Array) -> TokenVectors:
        """From the encoder's normalised [tokens, layers * width] to what is worth storing."""
        vectors: TokenVectors = np.rint(127 * np.tanh(encoded @ self.weights["tokens"])).astype(
            np.int8
        )
        return vectors

    def types(self, scheme: Scheme | None = None) -> set[TypeKey]:
        return {x.answer.type for x in self._today((*self.attributes, *self.links), scheme)}

    def chances(
        self,
        layout: Layout,
        vectors: TokenVectors,
        placed: Mapping[Mention, list[int]],
        cued: Mapping[Mention, set[str]],
        scheme: Scheme | None,
    ) -> dict[Detail, float]:
        """The uncalibrated probability of each detail that is worth a thought, in today's names."""
        labels = [_renamed(x, scheme) for x in self.labels]
        attributes, links = self._today(self.attributes, scheme), self._today(self.links, scheme)
        takes, joins = fitting(labels, attributes)[:, 0], fitting(labels, links)
        if scheme:
            takes &= fitting(labels, _as_allowed(attributes, scheme))[:, 0]
            joins &= _allowed_links(labels, links, scheme)
        numbers = {name: at for at, name in reversed([*enumerate(labels)])}
        fields = [x.removeprefix(FIELD) for x in numbers if x.startswith(FIELD)]
        found: dict[Detail, float] = defaultdict(float)  # merged types add up
        for block in blocks(layout, placed, cued, numbers, joins.max(2, initial=False)):
            x, tokens = block.inputs, vectors[block.tokens].astype(np.float32) / 127
            each = [scores(w, tokens, x, Operations()) for w in members(self.weights)]
            of_attributes, of_links = (np.mean(some, 0) for some in zip(*each, strict=True))
            chances = np.zeros_like(of_attributes)
            for columns in columns_by_type(self.attributes):
                chances[:, columns] = _softmax(
                    of_attributes[:, columns], takes[x.labels][:, columns]
                )
            for (row, column), chance in _considered(chances, block):
                kind, name, value = attributes[column].answer
                found[Detail(kind, name, block.mentions[row], value)] += chance
            fits = joins[x.labels[:, None], x.labels[x.targets]] & x.is_target[..., None]
            for (row, at, column), chance in _considered(_softmax(of_links, fits), block):
                link, target = (*links[column].answer.type, block.mentions[row]), x.targets[row, at]
                if target < len(block.mentions):
                    found[Detail(*link, target=block.mentions[target])] += chance
                else:
                    found[Detail(*link, fields[target - len(block.mentions)])] += chance
        return found

    def confidence(self, detail: Detail, chance: float) -> float:
        slope, shift = self.calibration.get(head_of(detail.kind), (1.0, 0.0))
        chance = min(max(chance, 1e-3), 1 - 1e-3)
        return float(1 / (1 + np.exp(-slope * np.log(chance / (1 - chance)) - shift)))

    def _today(self, known: Sequence[Known], scheme: Scheme | None) -> list[Known]:
        return [
            Known(
                scheme.today(answer) if scheme else answer,
                *([_renamed(x, scheme) for x in labels] for labels in ends),
            )
            for answer, *ends in known
        ]

    def manifest(self) -> dict[str, Any]:
        return {name: x for name, x in vars(self).items() if name != "weights"}

    def save(self, folder: Path) -> None:
        save_file(self.weights, folder / DETAIL_WEIGHTS)

    @classmethod
    def load(cls, folder: Path, manifest: Mapping[str, Any]) -> "Heads | None":
        """None for a model that has learned no details."""
        if not (said := manifest.get("details")):
            return None
        attributes, links = (
            [Known(Answer(*answer), *ends) for answer, *ends in said[name]]
            for name in ("attributes", "links")
        )
        weights = load_file(folder / DETAIL_WEIGHTS)
        wanted = shapes(len(said["labels"]), len(attributes), len(links))
        wanted["tokens"] = (len(weights["tokens"]), WIDTH)
        if {name: x.shape for name, x in weights.items()} != wanted:
            raise ValueError(f"{DETAIL_WEIGHTS} holds another network's weights")
        verdicts = ([(kind, name) for kind, name in said[x]] for x in ("taken_over", "withheld"))
        return cls(said["labels"], attributes, links, weights, said["calibration"], *verdicts)


def head_of(kind: str) -> str:
    return "attributes" if kind == "attribute" else "links"


def columns_by_type(known: Sequence[Known]) -> list[list[int]]:
    columns = defaultdict(list)
    for at, one in enumerate(known):
        columns[one.answer.type].append(at)
    return list(columns.values())


def fitting(labels: Sequence[str], known: Sequence[Known]) -> Array:
    """[source label, target label, answer]. An attribute goes with any target."""
    fits = np.zeros((len(labels), len(labels), len(known)), bool)
    for at, (answer, sources, targets) in enumerate(known):
        ends = np.isin(labels, targets) | (answer.kind == "attribute")
        fits[..., at] = np.isin(labels, sources)[:, None] & ends
    return fits


def _as_allowed(attributes: Sequence[Known], scheme: Scheme) -> list[Known]:
    def sources(answer: Answer) -> list[str]:
        types = (x for x in scheme.types if x.key == answer.type and answer.value in x.meanings)
        return [label for x in types for label in x.sources]

    return [Known(x.answer, sources(x.answer), ()) for x in attributes]


def _allowed_links(labels: Sequence[str], links: Sequence[Known], scheme: Scheme) -> Array:
    allowed = np.zeros((len(labels), len(labels), len(links)), bool)
    for at, link in enumerate(links):
        own = [
            Known(link.answer, x.sources, x.targets)
            for x in scheme.types
            if x.key == link.answer.type
        ]
        allowed[..., at] = fitting(labels, own).any(2)
    return allowed


def _renamed(label: str, scheme: Scheme | None) -> str:
    return scheme.renamed_labels.get(label, label) if scheme else label


def _softmax(logits: Array, fits: Array) -> Array:
    """Over the last axis, and an answer of nothing."""
    odds: Array = np.exp(logits.clip(-30, 30)) * fits
    return odds / (1 + odds.sum(-1, keepdims=True))  # type: ignore[no-any-return]


def _considered(chances: Array, block: Block) -> Iterator[tuple[list[int], float]]:
    for place in np.argwhere(chances >= _LEAST_CONSIDERED).tolist():
        if place[0] in block.own:
            yield place, float(chances[tuple(place)])
