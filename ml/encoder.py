"""A pretrained transformer as one vector per word, for sentences of any length.

A sentence longer than the encoder's window is read in overlapping windows, and each word takes
its vector from the window in which it has the most context.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ml.errors import ModelError

_LONGEST_WINDOW = 512  # pieces
_PIECES_PER_WORD = 16  # a word's vector is its first piece's; the rest are only context
_PIECES_PER_PASS = 8192  # bounds memory on a very long sentence


class Encoder(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        # A tokenizer's file may ask for both; the default encoder's cuts at 128 pieces.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        probe = tokenizer.encode("a")
        own = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._prefix, self._suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._stand_in = tokenizer.encode("?", add_special_tokens=False).ids[:1]
        config = transformer.config
        self.width: int = config.hidden_size
        self._padding: int = config.pad_token_id or 0
        # RoBERTa and its kin count two positions that no piece may take.
        positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW) - 2
        self.window: int = min(positions, _LONGEST_WINDOW) - len(self._prefix + self._suffix)

    @classmethod
    def pretrained(cls, name: str) -> Self:
        """From a local folder or the cache if possible, so that the hub is asked only once."""
        try:
            return cls._fetch(name, local_files_only=True)
        except Exception as error:  # transformers and its hub client raise many kinds
            if Path(name).is_absolute() or Path(name).exists():
                raise ModelError(
                    f"The folder {name} holds no usable encoder ({_first_line(error)}). Set "
                    "SUTURE_ENCODER to a folder with config.json, the weights and the tokenizer."
                ) from error
        try:
            return cls._fetch(name, local_files_only=False)
        except Exception as error:
            raise ModelError(
                f"The encoder {name} could not be downloaded from huggingface.co "
                f"({_first_line(error)}). Connect this machine once, or copy the encoder here "
                "and set SUTURE_ENCODER to its local folder."
            ) from error

    @classmethod
    def _fetch(cls, name: str, *, local_files_only: bool) -> Self:
        _quieten()
        source: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(name, **source)
        if hasattr(config, "attention_probs_dropout_prob"):
            config.attention_probs_dropout_prob = 0.0  # it rules out the CPU's fused attention
        tokenizer: Any = AutoTokenizer.from_pretrained(name, **source)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("the tokenizer's files are missing")
        transformer = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **source)
        return cls(transformer, tokenizer.backend_tokenizer)

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.tokenizer.save(str(folder / "tokenizer.json"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        _quieten()
        transformer = AutoModel.from_pretrained(folder, local_files_only=True, use_safetensors=True)
        return cls(transformer, Tokenizer.from_file(str(folder / "tokenizer.json")))

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:  # [all words, width]
        pieces_of = self._pieces({word for words in sentences for word in words})
        rows: list[list[int]] = []
        places: list[tuple[int, int]] = []  # each word's row and column
        for words in sentences:
            pieces: list[int] = []
            firsts = []
            for word in words:
                firsts.append(len(pieces))
                pieces += pieces_of[word]
            starts = window_starts(len(pieces), self.window)
            for first in firsts:
                best = best_window(first, starts, self.window)
                places.append((len(rows) + best, len(self._prefix) + first - starts[best]))
            rows += [self._prefix + pieces[s : s + self.window] + self._suffix for s in starts]
        vectors = self._encode(rows)  # [rows, columns, width]
        columns = vectors.shape[1]
        flat = torch.tensor([row * columns + column for row, column in places])
        return vectors.flatten(0, 1).index_select(0, flat.to(vectors.device))

    def _pieces(self, words: set[str]) -> dict[str, list[int]]:
        # Byte-level tokenizers know a word by the space before it. Some words give no piece.
        return {
            word: self.tokenizer.encode(f" {word}", add_special_tokens=False).ids[:_PIECES_PER_WORD]
            or self._stand_in
            for word in words
        }

    def _encode(self, rows: Sequence[list[int]]) -> Tensor:
        device = self.transformer.device
        columns = max(map(len, rows))
        ids = torch.tensor([row + [self._padding] * (columns - len(row)) for row in rows])
        mask = torch.arange(columns) < torch.tensor([len(row) for row in rows])[:, None]
        step = _PIECES_PER_PASS // columns
        passes = [
            self.transformer(
                input_ids=ids[at : at + step].to(device),
                attention_mask=mask[at : at + step].long().to(device),
            ).last_hidden_state
            for at in range(0, len(rows), step)
        ]
        return torch.cat(passes)


def window_starts(length: int, window: int) -> list[int]:
    """Windows that overlap by half and together cover `length` pieces."""
    last = max(length - window, 0)
    return [*range(0, last, window // 2), last]


def best_window(piece: int, starts: Sequence[int], window: int) -> int:
    """The window whose middle is nearest to the piece."""
    near = min(piece // (window // 2), len(starts) - 1)
    candidates = range(max(near - 1, 0), min(near + 2, len(starts)))
    return min(candidates, key=lambda i: abs(starts[i] + (window - 1) / 2 - piece))


def _quieten() -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0].rstrip(".") or type(error).__name__
