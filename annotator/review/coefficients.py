"""The coefficients of agreement. Both are symmetric, so neither person is taken for the truth."""

from collections import Counter
from collections.abc import Hashable


def f1_of(pairs: int, items: int) -> float | None:
    """In percent, given the pairs that agree among both people's items."""
    return 200 * pairs / items if items else None


def kappa_of(ratings: Counter[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's. None if nothing is rated, or if both only ever use one category."""
    own: Counter[Hashable] = Counter()
    other: Counter[Hashable] = Counter()
    for (one, two), uses in ratings.items():
        own[one] += uses
        other[two] += uses
    seen = ratings.total() * sum(uses for (one, two), uses in ratings.items() if one == two)
    by_chance = sum(uses * other[category] for category, uses in own.items())
    room = ratings.total() ** 2 - by_chance
    return (seen - by_chance) / room if room else None
