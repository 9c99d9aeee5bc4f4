"""Moving each REDUCE as late as it can go, without changing the mentions.

    pain in lower back and hip
    eager:  SHIFT SHIFT REDUCE SHIFT SHIFT REDUCE OUT SHIFT CONJOIN REDUCE COMPLETE
    late:   SHIFT SHIFT SHIFT SHIFT REDUCE OUT SHIFT CONJOIN REDUCE REDUCE COMPLETE

An eager parser must know at "lower" that "and hip" is coming. A late one joins from the right, so
it decides where the shared words end when "and" is the buffer's first token.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ml.transitions.moves import Action, Move


class _Debt(NamedTuple):
    """An item whose parts still lie apart on the stack."""

    reductions: int
    after: int  # the action after which it is whole and on top


def postponed(actions: Sequence[Action]) -> list[Action]:
    following = [0] * len(actions)  # how many REDUCEs come after each action
    stack: list[_Debt] = []
    for at, (move, _) in enumerate(actions):
        if move == Move.SHIFT:
            stack.append(_Debt(0, at))
        elif move == Move.REDUCE:
            stack[-2:] = [_Debt(stack[-2].reductions + stack[-1].reductions + 1, at)]
        elif move != Move.OUT:
            taken, left = _TAKEN_AND_LEFT[move]
            for debt in stack[-taken:]:
                following[debt.after] += debt.reductions
            stack[-taken:] = [_Debt(0, at)] * left
    late: list[Action] = []
    for action, reductions in zip(actions, following, strict=True):
        late += [action] * (action.move != Move.REDUCE) + [Action(Move.REDUCE)] * reductions
    return late


_TAKEN_AND_LEFT = {
    Move.LEFT_REDUCE: (2, 2),
    Move.RIGHT_REDUCE: (2, 2),
    Move.CONJOIN: (2, 1),
    Move.COMPLETE: (1, 0),
    Move.MARK: (1, 1),
}
