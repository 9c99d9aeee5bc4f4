"""What the network sees of a word's spelling and of a parser state, as small integers."""

from enum import IntEnum

from ml.tokens import Sentence
from ml.transitions.system import State

SPANS = 3  # how deep into the stack the network looks
NO_TOKEN = -1
DEPTHS = 6
GAPS = 10
SHAPES = 12


class Column(IntEnum):
    """A state's row: the first and last token of the top spans, then these."""

    BUFFER = 2 * SPANS  # the buffer's first token
    BUFFERED = BUFFER + 1  # how many tokens the buffer holds
    LAST_ACTION = BUFFER + 2
    DEPTH = BUFFER + 3
    GAP = BUFFER + 4  # tokens read since the top span ended


def describe(state: State, offset: int) -> list[int]:
    """One row. `offset` is where the sentence starts among its batch's tokens."""
    row = []
    for span in state.stack[: -SPANS - 1 : -1]:
        row += [offset + span[0], offset + span[-1]]
    row += [NO_TOKEN] * (2 * SPANS - len(row))
    buffered = state.length - state.position
    return [
        *row,
        offset + state.position if buffered else NO_TOKEN,
        buffered,
        0 if state.last_action is None else state.last_action + 1,
        min(len(state.stack), DEPTHS - 1),
        min(state.position - state.stack[-1][-1], GAPS - 1) if state.stack else 0,
    ]


def shapes(sentence: Sentence) -> list[int]:
    """Each word's case and the blanks before it: encoders drop both, and tables depend on them."""
    found = []
    previous_end = sentence.spans[0][0] - 1
    for start, end in sentence.spans:
        word = sentence.text[start:end]
        case = 0 if word.islower() else 1 if word.istitle() else 2 if word.isupper() else 3
        found.append(3 * case + min(start - previous_end, 2))
        previous_end = end
    return found
