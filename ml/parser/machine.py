"""The transition system on tensors: any number of parses take a step at once, on any device.

It tracks only what a network sees and what decides validity, and never reads a value back, so a
GPU does not wait for the host. The mentions come from replaying the actions afterwards.

A batch's tokens are numbered from 1, one passage after another. 0 stands for no token.
"""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from ml.transitions.moves import JOINS, LABELLING, MOST_SPANS, READS, RISE, Move
from ml.transitions.system import TransitionSystem

VISIBLE = 3  # how deep into the stack a network looks
_FIRST, _LAST, _SIZE, _MARKED = range(4)


class Column(IntEnum):
    """What a network sees of a state. Up to END they are tokens, and from there on counts."""

    TOP_FIRST = 0
    TOP_LAST = 1
    SECOND_FIRST = 2
    SECOND_LAST = 3
    THIRD_LAST = 4
    BOTTOM_FIRST = 5
    BUFFER = 6
    BUFFER_SECOND = 7
    END = 8  # one past the passage's last token
    LAST_ACTION = 9  # counts from 1
    DEPTH = 10
    GAP = 11  # from the top item to the buffer
    BETWEEN = 12  # from the second item to the top one
    TOP_LENGTH = 13
    TOP_SIZE = 14
    SECOND_SIZE = 15
    TOP_MARKED = 16
    SECOND_MARKED = 17


class States(NamedTuple):
    position: Tensor  # [parses]
    end: Tensor
    depth: Tensor
    last_action: Tensor
    stack: Tensor  # [parses, room, 4], the top first and zeros beneath the bottom

    def take(self, parses: Tensor) -> "States":
        return States(*(field.index_select(0, parses) for field in self))


class Machine:
    def __init__(self, system: TransitionSystem, device: torch.device) -> None:
        # One more action, which changes nothing, is for a parse that waits for the others.
        self.wait = len(system.actions)
        moves = [move for move, _ in system.actions]

        def table(values: list[int] | list[bool]) -> Tensor:
            return torch.tensor([*values, False], device=device)

        self.shifts = table([move == Move.SHIFT for move in moves])
        self.joins = table([move in JOINS for move in moves])
        self.pushes = table([move not in (Move.OUT, Move.COMPLETE) for move in moves])
        self._reads = table([move in READS for move in moves])
        self._labelling = table([move in LABELLING for move in moves])
        self._marks = table([move == Move.MARK for move in moves])
        self._conjoins = table([move == Move.CONJOIN for move in moves])
        self._keeps_top = table([move == Move.RIGHT_REDUCE for move in moves])
        self._rise = table([RISE.get(move, 0) for move in moves])
        self._label = table([label for _, label in system.actions])

    def start(self, position: Tensor, end: Tensor) -> States:
        zeros = torch.zeros_like(position)
        return States(position, end, zeros, zeros, position.new_zeros(len(position), VISIBLE, 4))

    def valid(self, states: States) -> Tensor:  # [parses, actions]
        top, second = states.stack[:, 0, :, None], states.stack[:, 1, :, None]
        in_order = (states.depth[:, None] > 1) & (second[:, _LAST] < top[:, _FIRST])
        size = self._joined_size(self._conjoins, top[:, _SIZE], second[:, _SIZE])
        least_label = top[:, _MARKED] + self._marks
        return (
            (self._reads & (states.position < states.end)[:, None])
            | (self.joins & in_order & (size <= MOST_SPANS))
            | (self._labelling & (states.depth[:, None] > 0) & (self._label >= least_label))
        )[:, :-1]

    def apply(self, states: States, actions: Tensor, room: int) -> States:
        """`room` is at least the depth of the deepest stack afterwards."""
        top, second = states.stack[:, 0], states.stack[:, 1]
        at, label = states.position, self._label[actions]
        size = self._joined_size(self._conjoins[actions], top[:, _SIZE], second[:, _SIZE])
        shifted = torch.stack([at, at, torch.ones_like(at), label], dim=1)
        joined = torch.stack([second[:, _FIRST], top[:, _LAST], size, label], dim=1)
        marked = torch.cat([top[:, :_MARKED], label[:, None]], dim=1)
        pushed = joined.where(self.joins[actions, None], marked)
        pushed = shifted.where(self.shifts[actions, None], pushed)
        return States(
            at + self._reads[actions],
            states.end,
            states.depth + self._rise[actions],
            actions + 1,
            self.topped(self.restacked(states.stack, actions, room), pushed, actions),
        )

    def restacked(self, stack: Tensor, actions: Tensor, room: int) -> Tensor:
        """Stacks of any content after the actions, but for the item that those push."""
        room = max(room, VISIBLE)
        slots = torch.arange(room, device=stack.device)
        sources = slots - self._rise[actions, None]
        sources = sources.masked_fill(self._keeps_top[actions, None] & (slots == 1), 0).clamp(min=0)
        padded = pad(stack, (0, 0, 0, room + 1 - stack.shape[1]))
        return padded.gather(1, sources[:, :, None].expand(-1, -1, stack.shape[2]))

    def topped(self, stack: Tensor, pushed: Tensor, actions: Tensor) -> Tensor:
        top = pushed.where(self.pushes[actions, None], stack[:, 0])
        return torch.cat([top[:, None], stack[:, 1:]], dim=1)

    def describe(self, states: States) -> Tensor:  # [parses, Column]
        at, end, depth, last_action, stack = states
        top, second = stack[:, 0].T, stack[:, 1].T
        bottom = stack[:, :, _FIRST].gather(1, (depth[:, None] - 1).clamp(min=0))[:, 0]
        columns = [
            *(top[_FIRST], top[_LAST], second[_FIRST], second[_LAST], stack[:, 2, _LAST], bottom),
            *(at * (at < end), (at + 1) * (at + 1 < end), end, last_action, depth),
            (at - top[_LAST]) * (depth > 0),
            (top[_FIRST] - second[_LAST]).clamp(min=0) * (depth > 1),
            top[_LAST] - top[_FIRST],
            *(top[_SIZE], second[_SIZE], top[_MARKED], second[_MARKED]),
        ]
        return torch.stack(columns, dim=1)

    @staticmethod
    def _joined_size(conjoins: Tensor, top: Tensor, second: Tensor) -> Tensor:
        return torch.where(conjoins, top + second, top * second)
