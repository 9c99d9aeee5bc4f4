"""What the network asks of an action set."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ml.tokens import TokenMention

Span = tuple[int, ...]  # ascending token positions, with or without gaps


@dataclass
class State:
    """A parse under way. The buffer is the tokens from `position` on."""

    length: int
    position: int = 0
    stack: list[Span] = field(default_factory=list)
    last_action: int | None = None
    mentions: list[TokenMention] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return self.position == self.length and not self.stack


class TransitionSystem(Protocol):
    actions: Sequence[str]  # an action is its index here

    def start(self, length: int) -> State: ...

    def valid(self, state: State) -> Sequence[bool]:
        """A flag per action. Every sequence of valid actions ends in a finished state."""

    def apply(self, state: State, action: int) -> None: ...

    def oracle(self, length: int, mentions: Collection[TokenMention]) -> list[int]:
        """Actions that produce those mentions that are in reach, and no others."""


def walk(system: TransitionSystem, state: State, actions: Sequence[int]) -> Iterator[int]:
    """Yield each action just before it is applied to `state`."""
    for action in actions:
        yield action
        system.apply(state, action)
