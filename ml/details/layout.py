"""A text's tokens as one sequence, and where mentions lie in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ml.mentions import Mention, place
from ml.splitting import passages
from ml.tokens import Gap, Passage

TokenVectors = NDArray[np.int8]  # [tokens, width]


class Layout:
    def __init__(self, some: Iterable[Passage]) -> None:
        some = list(some)
        placed = [pair for x in some for pair in zip(x.spans, x.tokens, strict=True)]
        self.starts = [start for (start, _), _ in placed]
        self.ends = [end for (_, end), _ in placed]
        self.words = [token.word.lower() for _, token in placed]
        # A very long sentence is several passages, which bounds the work on one.
        breaks = (not at or y.gap == Gap.BREAK for x in some for at, y in enumerate(x.tokens))
        self.sentences = list(accumulate(map(int, breaks)))

    @classmethod
    def of(cls, text: str) -> "Layout":
        return cls(passages(text, 0))

    def place(self, mentions: Iterable[Mention]) -> dict[Mention, list[int]]:
        """Each mention's tokens, in reading order. One that touches no token is left out."""
        placed = ((x, self._tokens(x)) for x in sorted({*mentions}, key=place))
        return dict(sorted((x for x in placed if x[1]), key=lambda x: x[1][0]))

    def _tokens(self, mention: Mention) -> list[int]:
        touched = {
            at
            for start, end in mention.fragments
            for at in range(bisect_right(self.ends, start), bisect_left(self.starts, end))
        }
        return sorted(touched)
