"""Transition systems: states, valid actions and oracles. They know nothing of torch."""

from collections.abc import Callable, Sequence

from ml.transitions.six_actions import SixActions
from ml.transitions.system import TransitionSystem

# A saved model names its action set by these keys. Each is built from the labels.
ACTION_SETS: dict[str, Callable[[Sequence[str]], TransitionSystem]] = {"six": SixActions}
