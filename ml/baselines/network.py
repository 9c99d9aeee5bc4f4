"""A system's network: something that makes a vector of each word, and a reader for each label."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ml.encoder import Encoder
from ml.encodings.spans import Span
from ml.tokens import Token

Sentence = tuple[Token, ...]
Instance = tuple[Sentence, Mapping[str, Collection[Span]]]  # its spans by label
IMPOSSIBLE = -1e9  # as a score. Infinity would make its gradient no number.


class Reader(nn.Module, ABC):
    """Finds one label's spans in `vectors`, which are [sentences, tokens, width]."""

    @abstractmethod
    def costs(self, vectors: Tensor, lengths: Tensor, gold: Sequence[Collection[Span]]) -> Tensor:
        """[sentences, tokens]: the gold's negative log-likelihood, at the tokens that it is for."""

    @abstractmethod
    def read(self, vectors: Tensor, lengths: Tensor) -> list[dict[Span, float]]:
        """Each sentence's best reading, with each span's chance."""


class Network(nn.Module):
    """With as many `words` as labels, each label has a model of its own: one against all."""

    def __init__(
        self,
        labels: Sequence[str],
        encoder: Encoder | None,
        words: Sequence[nn.Module],
        reader: Callable[[], Reader],
    ) -> None:
        super().__init__()
        self.labels, self.encoder = list(labels), encoder and encoder.requires_grad_(False)
        self.words = nn.ModuleList(words)
        self.readers = nn.ModuleList(reader() for _ in labels)

    def train(self, mode: bool = True) -> "Network":
        super().train(mode)
        if self.encoder:
            self.encoder.eval()
        return self

    def costs(self, instances: Sequence[Instance]) -> Tensor:  # [sentences, tokens]
        each = [
            reader.costs(vectors, lengths, [gold.get(label, ()) for _, gold in instances])
            for label, reader, vectors, lengths in self._by_label([x for x, _ in instances])
        ]
        return torch.stack(each).sum(0)

    def read(self, sentences: Sequence[Sentence]) -> dict[str, list[dict[Span, float]]]:
        return {label: reader.read(*given) for label, reader, *given in self._by_label(sentences)}

    def _by_label(
        self, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[str, Reader, Tensor, Tensor]]:
        lengths = [len(sentence) for sentence in sentences]
        for number, (label, reader) in enumerate(zip(self.labels, self.readers, strict=True)):
            if number < len(self.words):
                rows = self.words[number](sentences, self.encoder).split(lengths)
                vectors = pad_sequence(list(rows), batch_first=True)
            assert isinstance(reader, Reader)
            yield label, reader, vectors, torch.tensor(lengths, device=vectors.device)


def within(lengths: Tensor) -> Tensor:
    """[sentences, tokens]: whether it is a token, and not padding."""
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]
