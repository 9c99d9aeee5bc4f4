"""A phrase's meaning as one vector: the mean of a pretrained BERT's last layer.

It runs in NumPy, so that a web process can embed a phrase as soon as someone draws it.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ml.errors import HubUnreachableError, ModelError

Vectors = NDArray[np.float32]  # [phrases, width]

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_LONGEST = 40  # pieces of a phrase that are read
_AT_ONCE = 96  # phrases
_KEPT = 30_000


def folder_of(name: str) -> Path | None:
    """Where the embedder is on this machine, if it is. Nothing is asked of the hub."""
    if Path(name).is_absolute() or Path(name).exists():
        return Path(name)
    cached = [try_to_load_from_cache(name, file) for file in _FILES]
    return Path(str(cached[0])).parent if all(isinstance(x, str) for x in cached) else None


def download(name: str) -> Path:
    try:
        return folder_of(name) or {Path(hf_hub_download(name, x)).parent for x in _FILES}.pop()
    except Exception as error:  # the hub's client raises many kinds
        raise HubUnreachableError(
            f"{name} could not be downloaded from huggingface.co ({type(error).__name__}). Connect "
            "this machine once, or copy it here and name its folder in SUTURE_EMBEDDER."
        ) from error


class Embedder:
    def __init__(self, folder: Path) -> None:
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
                raise ValueError("it is no BERT")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            weights = load_file(folder / "model.safetensors")
        except Exception as error:  # tokenizers raises a bare Exception
            raise ModelError(
                f"{folder} can't embed terms ({error}). Name a sentence encoder of BERT's kind, "
                f"with {', '.join(_FILES)}, in SUTURE_EMBEDDER."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(_LONGEST, config["max_position_embeddings"]))
        self._weights = {
            name.removeprefix("bert.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): x.astype(np.float32, copy=False)
            for name, x in weights.items()
        }
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self._known: dict[str, Vectors] = {}

    def __call__(self, phrases: Sequence[str]) -> Vectors:
        """Unit vectors, which are remembered."""
        known = self._known = self._known if len(self._known) < _KEPT else {}
        new = [x for x in dict.fromkeys(phrases) if x not in known]
        known.update(zip(new, self.embed(new), strict=True))
        return np.array([known[x] for x in phrases], np.float32).reshape(-1, self.width)

    def unknown(self, phrases: Iterable[str]) -> list[str]:
        return [x for x in phrases if x not in self._known]

    def embed(self, phrases: Sequence[str]) -> Vectors:
        sound = [x.encode(errors="replace").decode() for x in phrases]
        rows = [self._tokenizer.encode(x).ids for x in sound]
        order = sorted(range(len(rows)), key=lambda at: len(rows[at]))
        vectors = np.zeros((len(rows), self.width), np.float32)
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            vectors[some] = self._sums([rows[at] for at in some])
        return unit(vectors)

    def _sums(self, rows: list[list[int]]) -> Vectors:
        """The rows, which are sorted by length, are packed end to end with no padding."""
        w, lengths = self._weights, [len(row) for row in rows]
        x = w["embeddings.word_embeddings.weight"][np.concatenate(rows)]
        x += w["embeddings.position_embeddings.weight"][np.concatenate([*map(range, lengths)])]
        x += w["embeddings.token_type_embeddings.weight"][0]
        x = self._normalised("embeddings", x)  # [tokens, width]
        for layer in (f"encoder.layer.{at}" for at in range(self._layers)):
            attended = self._attended(f"{layer}.attention.self", x, lengths)
            x += self._linear(f"{layer}.attention.output.dense", attended)
            x = self._normalised(f"{layer}.attention.output", x)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._normalised(
                f"{layer}.output", x + self._linear(f"{layer}.output.dense", inner)
            )
        return np.add.reduceat(x, np.cumsum([0, *lengths[:-1]]))

    def _attended(self, name: str, x: Vectors, lengths: list[int]) -> Vectors:
        parts = [self._linear(f"{name}.{part}", x) for part in ("query", "key", "value")]
        attended, end, size = np.empty_like(x), 0, self.width // self._heads
        for length, same in groupby(lengths):
            own = slice(end, end := end + length * len(list(same)))
            # Each is [phrases, heads, length, size].
            q, k, v = (y[own].reshape(-1, length, self._heads, size).swapaxes(1, 2) for y in parts)
            scores = q @ k.swapaxes(2, 3) / size**0.5
            odds = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = odds @ v / odds.sum(-1, keepdims=True)
            attended[own] = mixed.swapaxes(1, 2).reshape(-1, self.width)
        return attended

    def _linear(self, name: str, x: Vectors) -> Vectors:
        product: Vectors = x @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _normalised(self, name: str, x: Vectors) -> Vectors:
        x -= x.mean(1, keepdims=True)
        x /= np.sqrt(np.einsum("ij,ij->i", x, x) / self.width + 1e-12)[:, None]
        x *= self._weights[f"{name}.LayerNorm.weight"]
        x += self._weights[f"{name}.LayerNorm.bias"]
        return x


def _gelu(x: Vectors) -> Vectors:
    """The approximation by tanh, in place."""
    gate = x * x
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= 0.5
    x *= gate
    return x


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled
