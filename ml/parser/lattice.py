"""From a passage's episodes to its mentions, their probabilities and their alternatives.

The episodes form a lattice. At a position with an empty stack, a parse either drops the token or
takes one reading of the episode that begins there. A mention's probability is the sum over all the
paths that hold it, so that many readings which agree on it count together.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from ml.parser.search import Episode
from ml.tokens import Passage, TokenMention, has_gap
from ml.transitions.system import State, TransitionSystem

Mentions = frozenset[TokenMention]
_NONE: Mentions = frozenset()
_PATHS = 8  # kept at each position, when looking for alternatives
# Nobody could check a reading of more mentions, and an endless list would give hundreds of them.
_LARGEST_ALTERNATIVE = 40


class _Reading(NamedTuple):
    end: int
    mentions: Mentions
    chance: float  # given an empty stack at its start


class _Paths(NamedTuple):
    """Those that agree on the mentions which overlap a suggestion."""

    chance: float
    best_chance: float
    best: Mentions  # with the rest of their coordinations


def best_path(system: TransitionSystem, passage: Passage, episodes: Sequence[Episode]) -> Mentions:
    state = State(len(passage))
    for episode in episodes:
        if episode.start >= state.position:
            state.position = episode.start
            system.apply(state, episode.parses[0][1])
    return _written(state.mentions, passage.unwritten)


class Lattice:
    def __init__(
        self, system: TransitionSystem, passage: Passage, episodes: Sequence[Episode]
    ) -> None:
        length, unwritten = len(passage), passage.unwritten
        self._readings = [[_Reading(start + 1, _NONE, 1.0)] for start in range(length)]
        for episode in episodes:
            self._readings[episode.start] = list(_readings(system, length, unwritten, episode))
        self._reached = [1.0] + [0.0] * length  # the chance of an empty stack at each position
        self.chances: dict[TokenMention, float] = defaultdict(float)
        # The part of those that comes from readings too large to be alternatives.
        self._in_a_crowd: dict[TokenMention, float] = defaultdict(float)
        self._earliest = list(range(length))  # the first start from which a mention has each token
        for start, readings in enumerate(self._readings):
            for end, mentions, chance in readings:
                self._reached[end] += self._reached[start] * chance
                for mention in mentions:
                    self.chances[mention] += self._reached[start] * chance
                    if len(mentions) > _LARGEST_ALTERNATIVE:
                        self._in_a_crowd[mention] += self._reached[start] * chance
                    for token in mention.tokens:
                        self._earliest[token] = min(self._earliest[token], start)

    def likeliest(self, least_chance: float, gap_odds: float = 1.0) -> Mentions:
        """The one path whose mentions' chances exceed `least_chance` by the most, in sum.

        Taking each mention on its own would offer rival readings of the same words side by side.
        The odds of a mention with a gap count `gap_odds` times.
        """
        worth = {
            m: p * gap_odds / (1 - p + p * gap_odds) if has_gap(m.tokens) else p
            for m, p in self.chances.items()
        }
        best = [(0.0, _NONE)] * len(self._reached)  # from each position to the end
        for start, readings in reversed(list(enumerate(self._readings))):
            gains = [
                best[end][0] + sum(worth[m] - least_chance for m in mentions)
                for end, mentions, _ in readings
            ]
            end, mentions, _ = readings[gains.index(max(gains))]
            best[start] = max(gains), mentions | best[end][1] if mentions else best[end][1]
        return best[0][1]

    def alternatives(
        self, mention: TokenMention, most: int, least_chance: float = 0
    ) -> list[Mentions]:
        """The likeliest other readings of the mention's tokens."""
        if 2 * self._in_a_crowd[mention] > self.chances.get(mention, 0):
            return []
        tokens, last = set(mention.tokens), mention.tokens[-1]
        first = min(self._earliest[token] for token in tokens)
        # By position, and there by the mentions so far that overlap this one.
        ahead: dict[int, dict[Mentions, _Paths]] = defaultdict(dict)
        ahead[first][_NONE] = _Paths(1.0, 1.0, _NONE)
        for start in range(first, last + 1):
            arrived = nlargest(_PATHS, ahead[start].items(), key=lambda item: item[1].chance)
            for end, mentions, chance in self._readings[start] if arrived else ():
                if len(mentions) > _LARGEST_ALTERNATIVE or mention in mentions:
                    continue
                overlapping = {m for m in mentions if not tokens.isdisjoint(m.tokens)}
                whole = _with_its_group(overlapping, mentions)
                there = ahead[min(end, last + 1)]
                for key, paths in arrived:
                    best = paths.best | whole
                    longer = _Paths(paths.chance * chance, paths.best_chance * chance, best)
                    key |= overlapping
                    there[key] = _merged(there[key], longer) if key in there else longer
        others = [
            paths for key, paths in ahead[last + 1].items() if key and paths.chance > least_chance
        ]
        return [paths.best for paths in nlargest(most, others, key=lambda paths: paths.chance)]


def _readings(
    system: TransitionSystem, length: int, unwritten: set[int], episode: Episode
) -> Iterator[_Reading]:
    yield _Reading(episode.start + 1, _NONE, 1 - episode.opening)
    best = episode.parses[0][0]
    weights: dict[tuple[int, Mentions], float] = defaultdict(float)
    for score, actions in episode.parses:
        state = system.apply(State(length, episode.start), actions)
        weights[state.position, _written(state.mentions, unwritten)] += math.exp(score - best)
    total = sum(weights.values())
    for (end, mentions), weight in weights.items():
        yield _Reading(end, mentions, episode.opening * weight / total)


def _written(mentions: list[TokenMention], unwritten: set[int]) -> Mentions:
    if not unwritten:
        return frozenset(mentions)
    kept = (TokenMention(x, tuple(t for t in span if t not in unwritten)) for x, span in mentions)
    return frozenset(mention for mention in kept if mention.tokens)


def _with_its_group(some: set[TokenMention], mentions: Mentions) -> set[TokenMention]:
    """`some`, and those of the mentions that are tied to them through shared tokens."""
    while some and len(some) < len(mentions):
        tokens = {token for mention in some for token in mention.tokens}
        tied = {mention for mention in mentions if not tokens.isdisjoint(mention.tokens)}
        if tied == some:
            break
        some = tied
    return some


def _merged(one: _Paths, other: _Paths) -> _Paths:
    better = one if one.best_chance >= other.best_chance else other
    return better._replace(chance=one.chance + other.chance)
