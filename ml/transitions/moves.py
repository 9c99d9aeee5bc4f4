"""The moves, and what they do to the items on the stack.

An item is a set of spans. Under the six moves of Dai et al. (2020) it never holds more than one.
CONJOIN unites two items, a reduction takes their product, and a label goes to every member:

    Joint and Muscle Pain / Stiffness  =  (Joint + Muscle) . (Pain + Stiffness)

MARK is a COMPLETE that leaves its item in place, for a second label or for a longer mention.
"""

from enum import IntEnum
from typing import NamedTuple

Span = tuple[int, ...]  # ascending token positions, with or without gaps

# Products could otherwise double an item at every few tokens.
MOST_SPANS = 256


class Move(IntEnum):
    SHIFT = 0
    OUT = 1
    REDUCE = 2
    LEFT_REDUCE = 3
    RIGHT_REDUCE = 4
    COMPLETE = 5
    CONJOIN = 6
    MARK = 7


READS = (Move.SHIFT, Move.OUT)
JOINS = (Move.REDUCE, Move.CONJOIN, Move.LEFT_REDUCE, Move.RIGHT_REDUCE)
LABELLING = (Move.COMPLETE, Move.MARK)
RISE = {Move.SHIFT: 1, Move.REDUCE: -1, Move.CONJOIN: -1, Move.COMPLETE: -1}  # of the stack

# A saved model names its action set by these keys.
ACTION_SETS = {"extended": tuple(Move), "six": tuple(Move)[:6]}


class Action(NamedTuple):
    move: Move
    label: int = 0  # counts from 1, for the moves that give one


class Item(NamedTuple):
    spans: tuple[Span, ...]  # in the order of the text
    marked: int = 0  # its last label. Labels are given in rising order, so none comes twice.

    @property
    def first(self) -> int:
        return self.spans[0][0]

    @property
    def last(self) -> int:
        return self.spans[-1][-1]


Stack = tuple[Item, ...]


def allows(stack: Stack, action: Action) -> bool:
    """Only items in text order join, so no token is in a span twice and every parse ends."""
    if action.move in LABELLING:
        # COMPLETE may repeat the last label, so that a marked item can always leave the stack.
        return bool(stack) and action.label >= stack[-1].marked + (action.move == Move.MARK)
    if len(stack) < 2 or stack[-2].last >= stack[-1].first:
        return False
    left, right = len(stack[-2].spans), len(stack[-1].spans)
    return (left + right if action.move == Move.CONJOIN else left * right) <= MOST_SPANS


def moved(stack: Stack, action: Action) -> Stack:
    """The stack after a move that reads no token."""
    if action.move == Move.COMPLETE:
        return stack[:-1]
    if action.move == Move.MARK:
        return (*stack[:-1], Item(stack[-1].spans, action.label))
    left, right = stack[-2:]
    if action.move == Move.CONJOIN:
        return (*stack[:-2], Item(left.spans + right.spans))
    product = Item(tuple(one + other for one in left.spans for other in right.spans))
    if action.move == Move.REDUCE:
        return (*stack[:-2], product)
    return (*stack[:-2], left if action.move == Move.LEFT_REDUCE else right, product)
