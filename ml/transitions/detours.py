"""Other actions to the same mentions, which teach a parser to recover from a wrong guess.

    rash and nausea
    direct:  SHIFT COMPLETE OUT SHIFT COMPLETE
    detour:  SHIFT OUT SHIFT COMPLETE COMPLETE

The oracle keeps an item past "and" only if a list goes on. A parser that has learned no more must
join whatever it has kept. After detours it can still decide against that, with both items in view.
"""

import random
from collections.abc import Sequence

from ml.transitions.moves import RISE, Action, Move

_CHANCE = 0.3  # for each pair of neighbours
_FARTHEST = 3  # tokens between them


def with_detours(actions: Sequence[Action], rng: random.Random) -> list[Action]:
    """Some episodes' last reductions and COMPLETE come after the next episode."""
    result: list[Action] = []
    owed: list[Action] = []
    depth = 0
    for at, action in enumerate(actions):
        result.append(action)
        depth += RISE.get(action.move, 0)
        if depth or action.move != Move.COMPLETE:
            continue
        ahead = [x.move for x in actions[at + 1 : at + 2 + _FARTHEST]]
        if owed:
            result, owed = result + owed, []
        elif Move.SHIFT in ahead and ahead[0] == Move.OUT and rng.random() < _CHANCE:
            owed = [result.pop()]
            while result[-1].move == Move.REDUCE:
                owed.insert(0, result.pop())
    return result
