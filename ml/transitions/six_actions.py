"""The paper's transition system, with one COMPLETE per label."""

from collections.abc import Collection, Sequence

from ml.tokens import TokenMention
from ml.transitions.moves import REDUCTIONS, Move, can_join, reduced
from ml.transitions.oracle import oracle
from ml.transitions.system import State


class SixActions:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        self.actions: Sequence[str] = [
            *(move.name.replace("_", "-") for move in Move if move != Move.COMPLETE),
            *(f"COMPLETE-{label}" for label in labels),
        ]

    def start(self, length: int) -> State:
        return State(length)

    def valid(self, state: State) -> Sequence[bool]:
        can_read = state.position < state.length
        can_reduce = len(state.stack) > 1 and can_join(state.stack[-2], state.stack[-1])
        can_complete = bool(state.stack)
        return [can_read] * 2 + [can_reduce] * len(REDUCTIONS) + [can_complete] * len(self.labels)

    def apply(self, state: State, action: int) -> None:
        if action >= Move.COMPLETE:
            label = self.labels[action - Move.COMPLETE]
            state.mentions.append(TokenMention(label, state.stack.pop()))
        elif action in REDUCTIONS:
            state.stack[-2:] = reduced(action, *state.stack[-2:])
        else:
            if action == Move.SHIFT:
                state.stack.append((state.position,))
            state.position += 1
        state.last_action = action

    def oracle(self, length: int, mentions: Collection[TokenMention]) -> list[int]:
        return oracle(length, mentions, self.labels)
