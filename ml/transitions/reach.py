"""Which of a text's mentions a transition system can express."""

from ml.mentions import Example, Mention
from ml.scoring import distinct
from ml.splitting import split
from ml.tokens import to_tokens
from ml.transitions.system import State, TransitionSystem


def out_of_reach(example: Example, system: TransitionSystem, passage_tokens: int) -> set[Mention]:
    """Those that the oracle's actions don't give back, character for character."""
    passages = split(example.text, passage_tokens)
    made: list[Mention] = []
    for passage, mentions in zip(passages, to_tokens(passages, example.mentions), strict=True):
        state = system.apply(State(len(passage)), system.oracle(len(passage), mentions))
        made += map(passage.to_characters, state.mentions)
    return distinct(example.text, example.mentions) - distinct(example.text, made)
