"""How a project's mentions lie in one another and in hyphenated words.

Having accepted *liver* in one document says nothing for "liver" in the annotation *liver bed*, or
in "liver-specific". The phrase memory asks here whether accepted work has such mentions.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ml.mentions import Mention

_HYPHENS = frozenset("-\u2010\u2011")
_BLOCK = 16  # characters
_USUAL = 0.5  # of a label's mentions


class Overlap(NamedTuple):
    """How a mention lies to another, which has this label."""

    way: str  # "inside", "around", "across" or "same"
    label: str


class Joint(NamedTuple):
    """A hyphen that joins a mention to a word; or, for a mere sign, what stands on its sides."""

    side: str  # "before", "after" or "both"
    neighbour: str


class Cover:
    """The mentions of one text, found by place. All are in the spelling of `tidy`."""

    def __init__(self, mentions: Iterable[Mention] = ()) -> None:
        self._mentions: set[Mention] = set()
        self._by_block: dict[int, list[Mention]] = {}
        for mention in mentions:
            self.add(mention)

    def __contains__(self, mention: Mention) -> bool:
        return mention in self._mentions

    def add(self, mention: Mention) -> None:
        self._mentions.add(mention)
        for block in _blocks(mention):
            self._by_block.setdefault(block, []).append(mention)

    def overlaps(self, mention: Mention) -> set[Overlap]:
        return {
            Overlap(_way(mention.characters, other.characters), other.label)
            for block in _blocks(mention)
            for other in self._by_block.get(block, ())
            if other != mention and _meet(mention, other)
        }


def _blocks(mention: Mention) -> set[int]:
    pieces = mention.fragments
    return {block for start, end in pieces for block in range(start // _BLOCK, end // _BLOCK + 1)}


def _meet(one: Mention, other: Mention) -> bool:
    return any(a < d and c < b for a, b in one.fragments for c, d in other.fragments)


def _way(own: frozenset[int], other: frozenset[int]) -> str:
    if own == other:
        return "same"
    if own < other:
        return "inside"
    return "around" if own > other else "across"


def joints_of(text: str, mention: Mention) -> Iterator[Joint]:
    start, end = mention.fragments[0][0], mention.fragments[-1][1]
    if not any(character.isalnum() for character in text[start:end]):
        # The result in "CD20 (-)" is neither the hyphen of "follow-up" nor a dash.
        yield Joint("both", _kind(text[start - 1 : start]) + _kind(text[end : end + 1]))
        return
    if text[start - 1 : start] in _HYPHENS and (word := _word(text, start - 2, -1)):
        yield Joint("before", word)
    if text[end : end + 1] in _HYPHENS and (word := _word(text, end + 1, 1)):
        yield Joint("after", word)


def _kind(character: str) -> str:
    return "w" if character.isalnum() else character.strip() or " "


def _word(text: str, first: int, step: int) -> str:
    """The letters and digits from `first` on, read in the direction of `step`."""
    at = first
    while 0 <= at < len(text) and text[at].isalnum():
        at += step
    return (text[first:at] if step > 0 else text[at + 1 : first + 1]).casefold()


class Use(NamedTuple):
    """One mention in its text."""

    label: str
    words: tuple[str, ...]
    overlaps: set[Overlap]
    joints: Sequence[Joint]


class Habits:
    """The overlaps and joints that accepted mentions have."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self._mentions: Counter[str] = Counter()
        self._overlaps: Counter[tuple[str, Overlap]] = Counter()
        self._joints: set[tuple[str, Joint]] = set()
        self._of_phrases: set[tuple[str, tuple[str, ...], Overlap | str]] = set()
        for label, words, overlaps, joints in uses:
            self._mentions[label] += 1
            for overlap in overlaps:
                self._overlaps[label, overlap] += 1
                self._of_phrases.add((label, words, overlap))
            for joint in joints:
                self._joints.add((label, joint))
                self._of_phrases.add((label, words, joint.side))

    def allow(self, use: Use) -> bool:
        return all(self._allow_overlap(use, x) for x in use.overlaps) and all(
            self._allow_joint(use, x) for x in use.joints
        )

    def _allow_overlap(self, use: Use, overlap: Overlap) -> bool:
        """If this phrase has been accepted so, or most mentions of its label have."""
        is_usual = self._overlaps[use.label, overlap] > _USUAL * self._mentions[use.label]
        return is_usual or (use.label, use.words, overlap) in self._of_phrases

    def _allow_joint(self, use: Use, joint: Joint) -> bool:
        """After *aspirin*-induced: any drug before "-induced", and aspirin before any word."""
        is_known = joint.side != "both" and (use.label, use.words, joint.side) in self._of_phrases
        return is_known or (use.label, joint) in self._joints
