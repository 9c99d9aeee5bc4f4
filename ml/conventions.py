"""A project's conventions on single words, counted from its mentions.

"I had severe pain in my hips and knees", with *pain in my hips* and *pain in … knees*, counts:

    choice    whether the word is                                 yes          no
    start     kept at a mention's start                           pain         severe
    inside    kept between a mention's ends                       in, my       and
    end       kept at a mention's end                             hips, knees  and
    leading   shared by the conjuncts after it                    pain, in     my
    trailing  shared by the conjuncts before it
    joining   between two conjuncts, rather than in a mention     and          in, my

No word is known beforehand, so this works for any language that puts blanks between its words.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import regex

from ml.mentions import LINE_ENDS, Mention, sharing

Choice = Literal["start", "inside", "end", "leading", "trailing", "joining"]
Places = tuple[int, ...]  # of words, ascending
_Answer = tuple[int, Choice, bool]  # about the word at a place

# The editor's words, as in frontend/src/editor/coordination/words.ts.
_WORD = regex.compile(
    r"[\p{L}\p{M}\p{N}]+"
    r"(?:(?:['\u2019\u2010\u2011-]|(?<=\d)[.,/](?=\d)|(?<=\b(?:[mµ]?g|mcg|m[lL]|mmol|IU))/)"
    r"[\p{L}\p{M}\p{N}]+)*|[,;/&+]"
)
_BREAK = re.compile(f"[.!?:{LINE_ENDS}]")
_LONGEST_OMISSION = 3  # words; a longer gap skips a clause, and says nothing of its words


class Observation(NamedTuple):
    label: str
    word: str
    choice: Choice
    answer: bool


class _Words:
    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.text = text
        self.spelled = [word[0].lower().replace("\u2019", "'") for word in found]
        self._starts = [word.start() for word in found]
        self._ends = [word.end() for word in found]

    def places(self, mention: Mention) -> Places:
        """Of the words that it covers, wholly or in part."""
        covered = {
            at
            for start, end in mention.fragments
            for at in range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        }
        return tuple(sorted(covered))

    def run_on(self, first: int, last: int) -> bool:
        """Whether there are such words, with no end of a sentence or a line between them."""
        if first < 0 or last >= len(self.spelled):
            return False
        return not _BREAK.search(self.text, self._ends[first], self._starts[last])

    def is_sign(self, at: int) -> bool:
        return not self.spelled[at][0].isalnum()


def words_of(text: str) -> set[str]:
    return set(_Words(text).spelled)


def observe(text: str, mentions: Iterable[Mention]) -> Counter[Observation]:
    """Count what an accepted text's mentions do with its words. Each place answers once."""
    words = _Words(text)
    by_label: dict[str, dict[Mention, Places]] = defaultdict(dict)
    for mention in mentions:
        if places := words.places(mention):
            by_label[mention.label][mention] = places
    counts: Counter[Observation] = Counter()
    for label, own in by_label.items():
        covered = {at for places in own.values() for at in places}
        groups = sorted(sorted({own[x] for x in group}) for group in sharing(own))
        answers = {x for places in own.values() for x in _kept(words, places, covered)}
        answers.update(x for group in groups for x in _shared(words, group, covered))
        answers.update(x for pair in pairwise(groups) for x in _listed(words, *pair))
        counts.update(
            Observation(label, words.spelled[at], choice, answer)
            for at, choice, answer in answers
            if not words.is_sign(at)
        )
    return counts


def _kept(words: _Words, places: Places, covered: set[int]) -> Iterator[_Answer]:
    """The words of a mention, and those that it passes over, at its edges and in its gaps."""
    first, last = places[0], places[-1]
    yield first, "start", True
    yield last, "end", True
    for at in places[1:-1]:
        yield at, "inside", True
        yield at, "joining", False
    if first - 1 not in covered and words.run_on(first - 1, first):
        yield first - 1, "start", False
    if last + 1 not in covered and words.run_on(last, last + 1):
        yield last + 1, "end", False
    for is_covered, run in groupby(range(first, last), covered.__contains__):
        if not is_covered and len(omitted := list(run)) <= _LONGEST_OMISSION:
            yield from ((at, "inside", False) for at in omitted)


def _shared(words: _Words, group: list[Places], covered: set[int]) -> Iterator[_Answer]:
    """What the mentions of one coordination share, and what stands between its conjuncts."""
    pairs = [pair for one, other in pairwise(group) if (pair := _conjuncts(one, other))]
    if not pairs:
        return
    common = set(group[0]).intersection(*group)
    first, last = pairs[0][0], pairs[-1][1]
    yield from ((at, "leading", True) for at in common if at < first[0])
    yield from ((at, "trailing", True) for at in common if at > last[-1])
    yield from _unshared(words, first, "leading", pairs[0][1])
    yield from _unshared(words, last[::-1], "trailing", pairs[-1][0])
    for one, other in pairs:
        if other[0] == one[-1] + 2 and one[-1] + 1 not in covered:
            yield one[-1] + 1, "joining", True


def _unshared(
    words: _Words, inward: Sequence[int], choice: Choice, other: Sequence[int]
) -> Iterator[_Answer]:
    """The outermost word that a conjunct keeps to itself, which leaves the others no choice.

    Nor was there any for its only word, or for "my" in "my hips and my knees".
    """
    repeated = {words.spelled[at] for at in range(max(other[0] - 1, 0), other[-1] + 1)}
    if len(inward) > 1 and words.spelled[inward[0]] not in repeated:
        yield inward[0], choice, False


def _conjuncts(one: Places, other: Places) -> tuple[list[int], list[int]] | None:
    """The words that each has to itself, if those of the one come before those of the other."""
    first, second = sorted(set(one) - set(other)), sorted(set(other) - set(one))
    return (first, second) if first and second and first[-1] < second[0] else None


def _listed(words: _Words, before: list[Places], after: list[Places]) -> Iterator[_Answer]:
    """In *severe nausea* and *vomiting*, the one word might have shared "severe", and does not."""
    if len(before) > 1 or len(after) > 1:
        return
    one, other = before[0], after[0]
    if other[0] == one[-1] + 2 and words.run_on(one[-1], other[0]):
        if len(other) == 1:
            yield from _unshared(words, one, "leading", other)
        if len(one) == 1:
            yield from _unshared(words, other[::-1], "trailing", one)
