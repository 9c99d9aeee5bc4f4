"""Reading texts in pieces, so that memory does not grow with their length.

A piece is a run of whole passages. A model reads each passage on its own anyway, so the pieces
change nothing that it finds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ml.mentions import Example
from ml.scoring import distinct
from ml.splitting import passages
from ml.tokens import Passage, TokenMention, to_tokens

_TOKENS = 50_000  # enough to fill batches with passages of like length, on a GPU too


def pieces(texts: Iterable[str], passage_tokens: int) -> Iterator[tuple[list[int], list[Passage]]]:
    """Yield the texts' passages in order, some at a time, with the index of each one's text."""
    owners: list[int] = []
    piece: list[Passage] = []
    tokens = 0
    for owner, text in enumerate(texts):
        for passage in passages(text, passage_tokens):
            owners.append(owner)
            piece.append(passage)
            tokens += len(passage)
            if tokens >= _TOKENS:
                yield owners, piece
                owners, piece, tokens = [], [], 0
    if piece:
        yield owners, piece


def annotated_pieces(
    examples: Sequence[Example], passage_tokens: int
) -> Iterator[list[tuple[int, Passage, set[TokenMention]]]]:
    """The same pieces, with each passage's example's index and its mentions."""
    for owners, piece in pieces((example.text for example in examples), passage_tokens):
        annotated = []
        for owner, group in groupby(zip(owners, piece, strict=True), key=lambda pair: pair[0]):
            example, own = examples[owner], [passage for _, passage in group]
            start, end = own[0].spans[0][0], own[-1].spans[-1][1]
            within = [
                mention
                for mention in distinct(example.text, example.mentions)
                if start <= mention.fragments[0][0] and mention.fragments[-1][1] <= end
            ]
            annotated += [(owner, *x) for x in zip(own, to_tokens(own, within), strict=True)]
        yield annotated


def piece_at(
    text: str, passage_tokens: int, start: int, characters: int
) -> tuple[list[Passage], int]:
    """The passages that begin within `characters` of `start`, and where the next one begins."""
    piece: list[Passage] = []
    for passage in passages(text, passage_tokens, start):
        if (begins := passage.spans[0][0]) >= start + max(characters, 1):
            return piece, begins
        piece.append(passage)
    return piece, len(text)
