"""An action set with its labels: numbered actions, their validity and their effect."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from ml.tokens import TokenMention
from ml.transitions.detours import with_detours
from ml.transitions.moves import (
    ACTION_SETS,
    LABELLING,
    READS,
    Action,
    Item,
    Move,
    Stack,
    allows,
    moved,
)
from ml.transitions.oracle import oracle
from ml.transitions.postponing import postponed


@dataclass
class State:
    """A parse under way. The buffer is the tokens from `position` on."""

    length: int
    position: int = 0
    stack: Stack = ()
    mentions: list[TokenMention] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return self.position == self.length and not self.stack


class TransitionSystem:
    def __init__(self, name: str, labels: Sequence[str]) -> None:
        self.name = name
        self.labels = list(labels)
        self.moves = ACTION_SETS[name]
        # A network knows an action by its index here. SHIFT and OUT are their own.
        self.actions = [
            Action(move, label)
            for move in self.moves
            for label in (range(1, len(labels) + 1) if move in LABELLING else [0])
        ]
        self._numbers = {action: number for number, action in enumerate(self.actions)}

    def spell(self, number: int) -> str:
        move, label = self.actions[number]
        return move.name.replace("_", "-") + (f"-{self.labels[label - 1]}" if label else "")

    def valid(self, state: State) -> list[bool]:
        """A flag per action. Every sequence of valid actions ends in a finished state."""
        can_read = state.position < state.length
        return [can_read if a.move in READS else allows(state.stack, a) for a in self.actions]

    def apply(self, state: State, numbers: Iterable[int]) -> State:
        for number in numbers:
            action = self.actions[number]
            if action.move in READS:
                if action.move == Move.SHIFT:
                    state.stack += (Item(((state.position,),)),)
                state.position += 1
                continue
            if action.label > state.stack[-1].marked:
                label = self.labels[action.label - 1]
                state.mentions += [TokenMention(label, span) for span in state.stack[-1].spans]
            state.stack = moved(state.stack, action)
        return state

    def oracle(
        self, length: int, mentions: Collection[TokenMention], detours: Random | None = None
    ) -> list[int]:
        """Actions that produce those mentions that are in reach, and no others."""
        wanted = {(self.labels.index(m.label) + 1, m.tokens) for m in mentions}
        actions = oracle(length, wanted, self.moves)
        if Move.CONJOIN in self.moves:
            actions = postponed(actions)
        if detours:
            actions = with_detours(actions, detours)
        return [self._numbers[action] for action in actions]
