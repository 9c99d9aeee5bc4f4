"""Mentions that are a terminology's terms. They are found as a document is opened or exported."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import ml
from annotator.coding.models import Binding
from annotator.errors import UserError
from ml.memory import Finished
from ml.mentions import Fragments, place
from ml.terms.finding import Match, find_terms
from ml.terms.ranking import Ranker
from ml.terms.reliability import LEAST, Reliability
from ml.terms.stems import stems_of

_READ_IN_A_HURRY = 50_000  # characters of a text
_LEARNED_FROM = 60_000  # characters of accepted work
_BESIDE_A_MODEL = 0.5  # the least confidence


@lru_cache(maxsize=500)
def _matches(ranker: Ranker, text: str) -> list[Match]:
    return find_terms(text, ranker)


def forget_texts() -> None:
    _matches.cache_clear()


def meant_by(words: str, text: str, ranker: Ranker) -> str:
    """The text's first term that these words may be short for: "palmar pits" for "pits"."""
    own = stems_of(words)
    for match in _matches(ranker, text[:_READ_IN_A_HURRY]) if own else ():
        if stems_of(quote := ml.Mention("", match.fragments).quote(text))[1:][-len(own) :] == own:
            return quote
    return ""


class TermFinder:
    """For one request or export."""

    def __init__(self, binding: Binding, accepted: Iterable[Finished], *, hurried: bool) -> None:
        """`accepted` is the project's work, the newest first."""
        self.binding, self._accepted, self._hurried = binding, accepted, hurried

    def suggest(self, text: str) -> list[ml.Suggestion]:
        with suppress(UserError):  # its file or its branch is gone, which the picker will say
            if ranker := self._ranker:
                found = _matches(ranker, text[:_READ_IN_A_HURRY] if self._hurried else text)
                return [
                    ml.Suggestion(ml.Mention(self.binding.label.name, x.fragments), confidence)
                    for x in found
                    if (confidence := self._reliability.of(x)) >= LEAST
                ]
        return []

    @cached_property
    def _ranker(self) -> Ranker | None:
        return index.ranker(hurried=self._hurried) if (index := self.binding.index) else None

    @cached_property
    def _reliability(self) -> Reliability:
        """Work in which the label is never used may be older than the label, and says nothing."""
        assert self._ranker
        outcomes, room, is_used = [], _LEARNED_FROM, False
        for text, mentions in ((x.text, x.mentions) for x in self._accepted):
            if len(text) <= room:
                room -= len(text)
                marked = {x.fragments for x in mentions if x.label == self.binding.label.name}
                is_used = is_used or bool(marked)
                outcomes += [(x, x.fragments in marked) for x in _matches(self._ranker, text)]
        return Reliability(outcomes if is_used else ())


def terms_in(text: str, finders: Iterable[TermFinder]) -> list[ml.Suggestion]:
    """Words that several labels' terms match go to the likeliest, or else to the narrowest."""
    narrow_first = sorted(finders, key=lambda x: not x.binding.branch)
    best: dict[Fragments, ml.Suggestion] = {}
    for one in (x for finder in narrow_first for x in finder.suggest(text)):
        if one.confidence > best.setdefault(one.mention.fragments, one).confidence:
            best[one.mention.fragments] = one
    return sorted(best.values(), key=lambda x: place(x.mention))


def beside(model: Sequence[ml.Suggestion], terms: Iterable[ml.Suggestion]) -> list[ml.Suggestion]:
    """A model's suggestions, and the likely terms among words in which it has found nothing."""
    taken = frozenset[int]().union(*(x.mention.characters for x in model))
    free = (x for x in terms if taken.isdisjoint(x.mention.characters))
    likely = [x for x in free if x.confidence >= _BESIDE_A_MODEL]
    return sorted([*model, *likely], key=lambda x: place(x.mention)) if likely else list(model)
