"""Many-to-many relations between numbers, as two arrays, with the operations that counting needs.

Mentions 7 and 9 have the codes A and B, which lie under the groups x and y:

    Pairs([7, 9], [A, B]).then(Pairs([A, A, B], [x, y, y]))  is  Pairs([7, 7, 9], [x, y, y])
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from annotator.database.columns import Numbers

K = TypeVar("K", bound=Hashable)


def numbers(values: Iterable[int]) -> Numbers:
    return np.fromiter(values, np.int64)


def distinct(values: Numbers) -> Numbers:
    """Sorted. NumPy's own `unique` hashes, which is many times slower on nearly sorted ids."""
    ordered = np.sort(values)
    found: Numbers = ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]
    return found


class Pairs(NamedTuple):
    left: Numbers
    right: Numbers

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> "Pairs":
        return cls(*np.array(list(pairs), np.int64).reshape(-1, 2).T)

    @classmethod
    def joined(cls, *parts: "Pairs") -> "Pairs":
        return cls(*(np.concatenate(side) for side in zip(*parts, strict=True)))

    @classmethod
    def all_to(cls, left: Numbers, right: int) -> "Pairs":
        return cls(left, np.full(len(left), right, np.int64))

    def flipped(self) -> "Pairs":
        return Pairs(self.right, self.left)

    def among(self, left: Numbers) -> "Pairs":
        kept = np.isin(self.left, left)
        return Pairs(self.left[kept], self.right[kept])

    def missing(self, left: Numbers) -> Numbers:
        """Those of these numbers that begin no pair."""
        return left[~np.isin(left, self.left)]

    def then(self, other: "Pairs") -> "Pairs":
        """(a, c) for each (a, b) of these and (b, c) of the other."""
        if not len(other.left):
            return other
        order, low = np.argsort(other.left, kind="stable"), other.left.min()
        sizes = np.append(np.bincount(other.left - low), 0)
        at = self.right - low
        at[(at < 0) | (at >= len(sizes))] = len(sizes) - 1
        own, starts = sizes[at], (np.cumsum(sizes) - sizes)[at]
        if sizes.max() == 1:
            return Pairs(self.left[own > 0], other.right[order[starts[own > 0]]])
        places = np.repeat(starts - np.cumsum(own) + own, own) + np.arange(own.sum())
        return Pairs(np.repeat(self.left, own), other.right[order[places]])

    def once(self) -> "Pairs":
        """Without repeats, and sorted."""
        width = int(self.right.max(initial=0)) + 1
        return Pairs(*np.divmod(distinct(self.left * width + self.right), width))


class Keyed(NamedTuple, Generic[K]):
    """What numbered things have: the right side of each pair is a place among the keys."""

    pairs: Pairs
    keys: Sequence[K]


def keyed(owners: Numbers, values: Sequence[K]) -> Keyed[K]:
    places: dict[K, int] = defaultdict(count().__next__)
    return Keyed(
        Pairs(owners, np.fromiter(map(places.__getitem__, values), np.int64, len(values))),
        list(places),
    )


def keyed_from(rows: Iterable[tuple[int, K]]) -> Keyed[K]:
    listed = list(rows)
    return keyed(numbers(owner for owner, _ in listed), [value for _, value in listed])
