"""Passages of tokens, and mentions from characters to tokens and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from ml.mentions import Fragment, Mention, tidy


class Gap(IntEnum):
    """What stands before a token. Encoders drop it, and tables and lists depend on it."""

    NONE = 0
    BLANK = 1  # also a line end that only wraps
    WIDE = 2  # between a table's cells
    BREAK = 3  # before a sentence, a list's item or a table's row


class Token(NamedTuple):
    word: str
    gap: Gap


class TokenMention(NamedTuple):
    label: str
    tokens: tuple[int, ...]  # ascending positions in one passage


def has_gap(positions: Sequence[int]) -> bool:
    return positions[-1] - positions[0] >= len(positions)


@dataclass(frozen=True)
class Passage:
    """One or more sentences that a model reads at once."""

    text: str  # the whole document
    spans: list[Fragment]
    tokens: list[Token]

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def unwritten(self) -> set[int]:
        """The positions of the stops that are not in the text."""
        return {at for at, (start, end) in enumerate(self.spans) if start == end}

    def to_characters(self, mention: TokenMention) -> Mention:
        return Mention(mention.label, tidy(self.text, (self.spans[at] for at in mention.tokens)))


def to_tokens(passages: Sequence[Passage], mentions: Sequence[Mention]) -> list[set[TokenMention]]:
    """Each passage's mentions, widened to whole tokens. One across passages is in none."""
    places = [
        (number, position)
        for number, passage in enumerate(passages)
        for position in range(len(passage))
    ]
    starts = [start for passage in passages for start, _ in passage.spans]
    ends = [end for passage in passages for _, end in passage.spans]
    aligned: list[set[TokenMention]] = [set() for _ in passages]
    for mention in mentions:
        touched = sorted(
            {
                places[token]
                for start, end in mention.fragments
                for token in range(bisect_right(ends, start), bisect_left(starts, end))
                if starts[token] < ends[token]
            }
        )
        if touched and touched[0][0] == touched[-1][0]:
            positions = tuple(position for _, position in touched)
            aligned[touched[0][0]].add(TokenMention(mention.label, positions))
    return aligned
