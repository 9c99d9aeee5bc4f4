"""The six moves of Dai et al. (2020), and what the three reductions do to the stack."""

from enum import IntEnum

from ml.transitions.system import Span


class Move(IntEnum):
    SHIFT = 0
    OUT = 1
    REDUCE = 2
    LEFT_REDUCE = 3
    RIGHT_REDUCE = 4
    COMPLETE = 5  # the action COMPLETE + n gives the nth label


REDUCTIONS = (Move.REDUCE, Move.LEFT_REDUCE, Move.RIGHT_REDUCE)


def can_join(left: Span, right: Span) -> bool:
    """Only spans in text order join, so no token is in a span twice and every parse ends."""
    return left[-1] < right[0]


def reduced(move: int, left: Span, right: Span) -> tuple[Span, ...]:
    """What replaces the top two spans: their join, above the one that other mentions share."""
    if move == Move.LEFT_REDUCE:
        return left, left + right
    if move == Move.RIGHT_REDUCE:
        return right, left + right
    return (left + right,)
