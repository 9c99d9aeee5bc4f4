"""Finding what is negated, uncertain, hypothetical, historical or someone else's, by cue words.

The method is that of ConText (Harkema et al. 2009): a cue governs the mentions from itself to the
end of its scope, within one sentence.

    denies [chest pain] or [dyspnoea], but has a [cough]     the first two are negated
    no improvement in the [pain]                             "no improvement" is no cue
    [no appetite] and [nausea]                               a cue within a mention stays within it
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from ml.details.cue_words import ASIDE, COORDINATORS, CUES, NO_CUE, SCOPE_END, SHORT_NEGATION
from ml.details.layout import Layout
from ml.mentions import Mention

MEANINGS = tuple(CUES)
_LONGEST_STEP = 8  # tokens, from a cue or a mention that it governs to the next
_LONGEST_STEP_BACK = 5


class _Cue(NamedTuple):
    tokens: range
    meaning: str
    direction: int


def meanings_of(layout: Layout, placed: Mapping[Mention, list[int]]) -> dict[Mention, set[str]]:
    """For the mentions that have any."""
    found = defaultdict(set)
    for number, group in groupby(placed.items(), key=lambda x: layout.sentences[x[1][0]]):
        start, end = bisect_left(layout.sentences, number), bisect_right(layout.sentences, number)
        mentions = {x: [at - start for at in tokens if at < end] for x, tokens in group}
        for mention, meaning in _Sentence(layout.words[start:end], mentions).meanings():
            found[mention].add(meaning)
    return dict(found)


class _Sentence:
    def __init__(self, words: Sequence[str], mentions: Mapping[Mention, list[int]]) -> None:
        self._words, self._mentions, self._text = words, mentions, " ".join(words)
        self._offsets = list(accumulate((len(word) + 1 for word in words), initial=0))

    def meanings(self) -> Iterator[tuple[Mention, str]]:
        if not (cues := list(self._cues())):
            return
        covered = {at for tokens in self._mentions.values() for at in tokens}
        ends = {at for span in self._matches(SCOPE_END) for at in span} - covered
        for cue in cues:
            reached = self._scope(cue, covered, ends)
            owners = [{*x} for x in self._mentions.values() if {*cue.tokens} < {*x}]
            for mention, tokens in self._mentions.items():
                is_free = all({*tokens} < owner for owner in owners)
                if is_free and tokens[0 if cue.direction > 0 else -1] in reached:
                    yield mention, cue.meaning

    def _cues(self) -> Iterator[_Cue]:
        """Of those that overlap, the longest: "not ruled out" is no negation."""
        found = [
            _Cue(span, meaning, direction)
            for meaning, patterns in CUES.items()
            for pattern, direction in zip(patterns, (1, -1), strict=True)
            for span in self._matches(pattern)
        ]
        starts = {tokens[0] for tokens in self._mentions.values()}
        found += [_Cue(x, "negated", 1) for x in self._matches(SHORT_NEGATION) if x.stop in starts]
        taken = {at for span in self._matches(NO_CUE) for at in span} if found else set()
        for cue in sorted(found, key=lambda x: -len(x.tokens)):
            if taken.isdisjoint(cue.tokens):
                taken.update(cue.tokens)
                yield cue

    def _scope(self, cue: _Cue, covered: set[int], ends: set[int]) -> set[int]:
        is_forward = cue.direction > 0
        onward = range(cue.tokens.stop, len(self._words))
        reached: set[int] = set()
        step, is_aside = 0, False
        for at in onward if is_forward else reversed(range(cue.tokens.start)):
            if at in ends or step > (_LONGEST_STEP if is_forward else _LONGEST_STEP_BACK):
                break
            if at in covered:
                step = 0
                if not is_aside:
                    reached.add(at)
                continue
            if not is_forward and not reached and self._words[at] == ",":
                break  # "fever and cough, cultures were negative"
            step += 1
            if self._words[at] in COORDINATORS:
                is_aside = False
            elif is_forward and reached and self._words[at] in ASIDE:
                is_aside = True
        return reached

    def _matches(self, pattern: re.Pattern[str]) -> Iterator[range]:
        for match in pattern.finditer(self._text):
            yield range(*(bisect_left(self._offsets, offset) for offset in match.span()))
