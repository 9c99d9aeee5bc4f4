"""A pretrained transformer as one vector per token, for passages of any length.

A passage longer than the encoder's window is read in overlapping windows, and each token takes
its vector from the window in which it has the most context.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ml.devices import half_precision, mixed_precision
from ml.dropout import cheapen_dropout
from ml.tokens import Token

_LONGEST_WINDOW = 512  # pieces
_PIECES_PER_WORD = 16  # a word's vector is its first piece's; the rest are only context
_KNOWN_WORDS = 100_000
_HIDDEN_PIECES = 0.07  # the share that training masks, so that it learns from context too


class Encoder(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        # A tokenizer's file may ask for both; sentence-transformers' cut at 128 pieces.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        probe = tokenizer.encode("a")
        own = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._prefix, self._suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._stand_in = tokenizer.encode("?", add_special_tokens=False).ids[:1]
        self._known: dict[str, list[int]] = {}
        config = transformer.config
        self.width: int = config.hidden_size
        self._padding: int = config.pad_token_id or 0
        # RoBERTa and its kin count two positions that no piece may take.
        positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW) - 2
        self.window: int = min(positions, _LONGEST_WINDOW) - len(self._prefix + self._suffix)
        added = tokenizer.get_added_tokens_decoder()
        self._special = torch.tensor([self._padding, *self._prefix, *self._suffix, *added])
        blanks = (number for number, x in added.items() if x.content in ("[MASK]", "<mask>"))
        self._blank: int | None = next(blanks, None)
        self._attention: str = config._attn_implementation
        cheapen_dropout(transformer)
        self._frozen: list[nn.Module] = []
        self._heard: tuple[int, list[Tensor]] | None = None

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.tokenizer.save(str(folder / "tokenizer.json"))

    def freeze_bottom(self) -> None:
        """The lowest third of the layers changes little in training, and costs as much as any."""
        self.transformer.get_input_embeddings().requires_grad_(False)
        depth = self.transformer.config.num_hidden_layers
        lists = (m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        layers = next((list(found) for found in lists if len(found) == depth), [])
        if frozen := layers[: depth // 3]:
            self._frozen = [*frozen]
            # All that lies beneath them, position biases too, or gradients would pass through.
            self.transformer.requires_grad_(False)
            for layer in layers[len(frozen) :]:
                layer.requires_grad_(True)

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        for layer in self._frozen:
            layer.eval()
        # In bfloat16, the backward pass of the CPU's fused attention takes a quarter of a step.
        device = self.transformer.device
        is_unfused = mode and device.type == "cpu" and half_precision(device) is not None
        self.transformer.set_attn_implementation("eager" if is_unfused else self._attention)
        return self

    def forward(self, passages: Sequence[Sequence[Token]], layers: int = 0) -> Tensor:
        """[tokens, width] from the top, or [tokens, layers, width] from evenly spread layers."""
        rows, places = self.windows(passages)
        inputs = self.inputs(rows)
        output = self.transform(inputs, output_hidden_states=bool(layers or self._heard))
        columns = inputs["input_ids"].shape[1]
        index = torch.tensor([row * columns + column for row, column in places])

        def of_tokens(vectors: Tensor) -> Tensor:
            return vectors.flatten(0, 1).index_select(0, index.to(vectors.device)).float()

        def spread(layers: int) -> Tensor:
            depth = len(output.hidden_states) - 1
            chosen = [round(depth * number / layers) for number in range(1, layers + 1)]
            return torch.stack([of_tokens(output.hidden_states[at]) for at in chosen], dim=1)

        if self._heard:
            self._heard[1].append(spread(self._heard[0]))
        return spread(layers) if layers else of_tokens(output.last_hidden_state)

    @contextmanager
    def overheard(self, layers: int) -> Iterator[list[Tensor]]:
        """Yield a list that gets [tokens, layers, width] from each pass that is made meanwhile."""
        self._heard = layers, []
        try:
            yield self._heard[1]
        finally:
            self._heard = None

    def transform(self, inputs: dict[str, Tensor], **options: bool) -> Any:
        with mixed_precision(self.transformer.device):
            return self.transformer(**inputs, **options)

    def windows(
        self, passages: Sequence[Sequence[Token]]
    ) -> tuple[list[list[int]], list[tuple[int, int]]]:
        """Rows of pieces, and each token's row and column."""
        rows: list[list[int]] = []
        places: list[tuple[int, int]] = []
        for tokens in passages:
            pieces: list[int] = []
            firsts = []
            for word, _ in tokens:
                firsts.append(len(pieces))
                pieces += self._pieces(word)
            starts = window_starts(len(pieces), self.window)
            for first in firsts:
                best = best_window(first, starts, self.window) if len(starts) > 1 else 0
                places.append((len(rows) + best, len(self._prefix) + first - starts[best]))
            rows += [self._prefix + pieces[s : s + self.window] + self._suffix for s in starts]
        return rows, places

    def inputs(self, rows: Sequence[list[int]]) -> dict[str, Tensor]:
        device = self.transformer.device
        columns = max(map(len, rows))
        ids = torch.tensor([row + [self._padding] * (columns - len(row)) for row in rows])
        mask = torch.arange(columns) < torch.tensor([len(row) for row in rows])[:, None]
        if self.training and self._blank is not None:
            hidden = (torch.rand(ids.shape) < _HIDDEN_PIECES) & ~torch.isin(ids, self._special)
            ids = ids.masked_fill(hidden, self._blank)
        return {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}

    def size(self, tokens: Sequence[Token]) -> int:
        """About how many pieces a passage has, which is what padding follows."""
        return sum(len(self._pieces(word)) for word, _ in tokens)

    def forget_words(self) -> None:
        self._known.clear()

    def _pieces(self, word: str) -> list[int]:
        if word not in self._known:
            if len(self._known) >= _KNOWN_WORDS:
                self.forget_words()
            # Byte-level tokenizers know a word by the space before it. Some words give no piece.
            spelled = f" {word}".encode(errors="replace").decode()
            pieces = self.tokenizer.encode(spelled, add_special_tokens=False).ids
            self._known[word] = pieces[:_PIECES_PER_WORD] or self._stand_in
        return self._known[word]


def window_starts(length: int, window: int) -> list[int]:
    """Windows that overlap by half and together cover `length` pieces."""
    last = max(length - window, 0)
    return [*range(0, last, window // 2), last]


def best_window(piece: int, starts: Sequence[int], window: int) -> int:
    """The window whose middle is nearest to the piece."""
    near = min(piece // (window // 2), len(starts) - 1)
    candidates = range(max(near - 1, 0), min(near + 2, len(starts)))
    return min(candidates, key=lambda i: abs(starts[i] + (window - 1) / 2 - piece))
