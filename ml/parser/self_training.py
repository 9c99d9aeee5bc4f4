"""Self-training: a model that has few examples reads unread text, and learns its own answers.

Training hides and drops part of what it reads, so the model learns to give the same answers from
less. It gains mostly in recall, on words that the examples lack.
"""

from collections.abc import Sequence
from dataclasses import replace

from ml.checkpoints import Checkpoint
from ml.fitting import fit
from ml.interface import OnProgress
from ml.parser.curriculum import plan_unread
from ml.parser.decoding import Decoder
from ml.parser.instances import Instance
from ml.parser.material import Material
from ml.parser.training import forced
from ml.splitting import passages
from ml.tokens import Passage, to_tokens

_MOST_UNREAD = 10_000  # tokens
_LEAST_RATIO = 1.5  # of unread tokens to the examples'. With less, it has nothing to add.
# Lower than for suggesting: a model that learns its own misses finds ever less.
_LEAST_CHANCE = 0.25


def self_train(
    decoder: Decoder,
    material: Material,
    texts: Sequence[str],
    *,
    seed: int,
    on_progress: OnProgress,
) -> int:
    """Return how many unread tokens it trained on. It is short, and so keeps no checkpoint."""
    unread = _worth_reading(texts, decoder.passage_tokens, material.tokens)
    if unread:
        network = decoder.network
        course = plan_unread(material, _labelled(decoder, unread), seed=seed, size=network.size)
        fit(
            network,
            forced(network, decoder.system, course),
            seed=seed + 1,
            checkpoint=Checkpoint(None, ""),
            on_progress=lambda progress: on_progress(replace(progress, stage="unread")),
        )
    return sum(map(len, unread))


def _worth_reading(texts: Sequence[str], passage_tokens: int, accepted: int) -> list[Passage]:
    """The first passages of the texts, or none. The examples have `accepted` tokens."""
    chosen, tokens = [], 0
    for passage in (x for text in texts for x in passages(text, passage_tokens)):
        if tokens >= _MOST_UNREAD:
            break
        chosen.append(passage)
        tokens += len(passage)
    return chosen if tokens >= _LEAST_RATIO * accepted else []


def _labelled(decoder: Decoder, unread: Sequence[Passage]) -> list[Instance]:
    lenient = replace(decoder, least_chance=_LEAST_CHANCE, gap_odds=1.0)
    instances = []
    for passage, opinion in zip(unread, lenient.weigh(unread), strict=True):
        [mentions] = to_tokens([passage], [x.mention for x in opinion.suggestions])
        instances.append(Instance(tuple(passage.tokens), frozenset(mentions)))
    return instances
