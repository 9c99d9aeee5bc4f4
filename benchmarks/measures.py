"""What the accuracy benchmark works out from suggestions and gold mentions."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import ml
from ml.analysis.significance import bootstrap
from ml.mentions import sharing
from ml.scoring import distinct

Found = Sequence[Sequence[ml.Suggestion]]  # by example


def scores(examples: Sequence[ml.Example], found: Iterable[Iterable[ml.Mention]]) -> ml.Scores:
    each = (ml.score(e.text, e.mentions, some) for e, some in zip(examples, found, strict=True))
    return sum(each, ml.Scores())


def with_interval(name: str, by_document: Sequence[ml.Counts]) -> dict[str, float]:
    """F1, and the ends of its 95% interval by a bootstrap over documents."""
    return gain(name, by_document, [ml.Counts()] * len(by_document))


def gain(name: str, own: Sequence[ml.Counts], other: Sequence[ml.Counts]) -> dict[str, float]:
    """One F1 less another on the same documents, and the ends of that difference's interval."""
    ends = zip(("", "_low", "_high"), bootstrap(own, other), strict=True)
    return {name + end: value for end, value in ends if value is not None}


def mentions(found: Found) -> list[list[ml.Mention]]:
    return [[suggestion.mention for suggestion in some] for some in found]


def calibration_error(examples: Sequence[ml.Example], found: Found) -> float:
    """Over ten bins of equal width, the gap between confidence and share right, by weight."""
    gaps = [0.0] * 10
    for example, some in zip(examples, found, strict=True):
        gold = distinct(example.text, example.mentions)
        for suggestion in some:
            is_right = distinct(example.text, [suggestion.mention]) <= gold
            gaps[min(int(suggestion.confidence * 10), 9)] += suggestion.confidence - is_right
    return sum(map(abs, gaps)) / sum(map(len, found))


def rescue(examples: Sequence[ml.Example], found: Found) -> tuple[int, int]:
    """Missed mentions among the alternatives of a wrong suggestion that they overlap, and all that
    overlap one."""
    rescued = near = 0
    for example, some, suggested in zip(examples, found, mentions(found), strict=True):
        text, gold = example.text, distinct(example.text, example.mentions)
        wrong = [s for s in some if not distinct(text, [s.mention]) <= gold]
        for missed in gold - distinct(text, suggested):
            beside = [s for s in wrong if s.mention.characters & missed.characters]
            offered = (m for s in beside for reading in s.alternatives for m in reading)
            near += bool(beside)
            rescued += missed in distinct(text, offered)
    return rescued, near


def crossings(examples: Sequence[ml.Example], found: Found) -> tuple[int, int]:
    """Crossing coordinations with every mention suggested and no other on their words, and all."""
    whole = total = 0
    for example, suggested in zip(examples, mentions(found), strict=True):
        for group in sharing(distinct(example.text, example.mentions)):
            if _crosses(example.text, group):
                covered = frozenset().union(*(mention.characters for mention in group))
                there = [mention for mention in suggested if mention.characters & covered]
                whole += distinct(example.text, there) == group
                total += 1
    return whole, total


def _crosses(text: str, group: set[ml.Mention]) -> bool:
    """It has four mentions ac, ad, bc and bd: two pairs that cover the same characters."""
    covers = [frozenset(at for at in m.characters if not text[at].isspace()) for m in group]
    if all(len(mention.fragments) == 1 for mention in group):
        return False
    pairs = combinations(combinations(covers, 2), 2)
    return any(len({a, b, c, d}) == 4 and a | b == c | d for (a, b), (c, d) in pairs)
