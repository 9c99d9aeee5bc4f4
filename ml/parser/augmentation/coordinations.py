"""New coordinations for training, made from the training sentences' own.

Where one sentence's mentions end in the words that another's coordination begins its list with,
the rest of that list is grafted on. Likewise in front.

    hip and leg pain  +  muscle pain and weakness  ->  hip and leg pain and weakness

The meeting words keep the result grammatical. Crossing coordinations like this one are too rare
in any corpus to be learnt from it alone.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ml.parser.augmentation.reshaping import groups, mirror, words_at
from ml.parser.instances import Instance
from ml.tokens import Token, TokenMention
from ml.transitions.moves import MOST_SPANS, Span

_Meeting = tuple[str, tuple[str, ...]]  # a label, and words in lower case
_LONGEST_MEETING = 3  # words


class _Stock(NamedTuple):
    """Mentions that end in the same tokens, which a list can go on from."""

    instance: Instance
    mentions: frozenset[TokenMention]
    shared: int  # how many tokens meet


class _Scion(NamedTuple):
    """A list without its first conjunct."""

    tokens: Sequence[Token]
    conjuncts: list[Span]  # positions in `tokens`


class Grafter:
    def __init__(self, sentences: Sequence[Instance]) -> None:
        self._pairs: list[tuple[_Scion, list[_Stock], bool]] = []
        for mirrored in (False, True):
            instances = [mirror(instance) for instance in sentences] if mirrored else sentences
            stocks: dict[_Meeting, list[_Stock]] = defaultdict(list)
            for instance in instances:
                for meeting, stock in _stocks(instance):
                    stocks[meeting].append(stock)
            for instance in instances:
                for meeting, scion in _scions(instance):
                    if others := [stock for stock in stocks[meeting] if stock.instance != instance]:
                        self._pairs.append((scion, others, mirrored))

    def sample(self, count: int, rng: random.Random) -> list[Instance]:
        """Up to `count` sentences. A list that can make a crossing one does so half the time."""
        grafted = []
        for scion, stocks, mirrored in rng.sample(self._pairs, min(count, len(self._pairs))):
            crossing = _with_a_list(stocks)
            stock = rng.choice(crossing if crossing and rng.random() < 0.5 else stocks)
            grafted += _grafted(stock, scion, mirrored)
        return grafted

    def sample_crossing(self, count: int, rng: random.Random) -> list[Instance]:
        """Up to `count` crossing ones. Most in real text are like "pain and cramps in" a list."""
        grafted = []
        for scion, stocks, mirrored in self._pairs:
            if crossing := _with_a_list(stocks):
                for _ in range(3 if mirrored else 1):
                    grafted += _grafted(rng.choice(crossing), scion, mirrored)
        return grafted if len(grafted) <= count else rng.sample(grafted, count)


def _with_a_list(stocks: Sequence[_Stock]) -> list[_Stock]:
    return [stock for stock in stocks if len(stock.mentions) > 1]


def _grafted(stock: _Stock, scion: _Scion, mirrored: bool) -> list[Instance]:
    """The one sentence, or none if the parser couldn't hold so many mentions."""
    if len(stock.mentions) * (len(scion.conjuncts) + 1) > MOST_SPANS:
        return []
    instance = _graft(stock, scion)
    return [mirror(instance) if mirrored else instance]


def _graft(stock: _Stock, scion: _Scion) -> Instance:
    tokens, mentions = stock.instance
    cut = next(iter(stock.mentions)).tokens[-1] + 1
    moved = {
        TokenMention(label, tuple(at + len(scion.tokens) * (at >= cut) for at in span))
        for label, span in mentions
    }
    new = {
        TokenMention(label, span[: -stock.shared] + tuple(cut + at for at in conjunct))
        for label, span in stock.mentions
        for conjunct in scion.conjuncts
    }
    return Instance((*tokens[:cut], *scion.tokens, *tokens[cut:]), frozenset(moved | new))


def _meeting(instance: Instance, label: str, span: Span) -> _Meeting:
    return label, words_at(instance, span)


def _stocks(instance: Instance) -> Iterator[tuple[_Meeting, _Stock]]:
    for group in groups(instance):
        label, span = group[0]
        for shared in range(1, _LONGEST_MEETING + 1):
            if all(len(m.tokens) > shared and m.tokens[-shared:] == span[-shared:] for m in group):
                meeting = _meeting(instance, label, span[-shared:])
                yield meeting, _Stock(instance, frozenset(group), shared)


def _scions(instance: Instance) -> Iterator[tuple[_Meeting, _Scion]]:
    for group in groups(instance):
        head = set.intersection(*(set(mention.tokens) for mention in group))
        conjuncts = [mention.tokens[len(head) :] for mention in group]
        if not head or not all(conjuncts) or max(head) > conjuncts[0][0]:
            continue
        if all(one[-1] < other[0] for one, other in pairwise(conjuncts)):
            start = conjuncts[0][-1] + 1
            rest = [tuple(at - start for at in conjunct) for conjunct in conjuncts[1:]]
            scion = _Scion(instance.tokens[start : conjuncts[-1][-1] + 1], rest)
            yield _meeting(instance, group[0].label, conjuncts[0]), scion
