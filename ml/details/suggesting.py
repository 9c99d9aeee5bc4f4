"""A text's suggested details: from the heads for the types that they serve, else from rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ml.details.cues import meanings_of
from ml.details.heads import Heads
from ml.details.layout import Layout, TokenVectors
from ml.details.rules import attributes_by_cues, links_to_the_nearest
from ml.details.scheme import Scheme
from ml.mentions import Detail, Mention, SuggestedDetail, Suggestion, TypeKey
from ml.scoring import distinct

_LEAST = 0.4  # a likelier detail saves more corrections than it makes, and gains F1


def served_by(heads: Heads | None, scheme: Scheme) -> set[TypeKey]:
    """The types that the heads know, unless they do harm or have not beaten the rule."""
    if heads is None:
        return set()
    renamed = {old.type: new.type for old, new in scheme.renamed}
    taken_over, withheld = (
        {renamed.get(x, x) for x in y} for y in (heads.taken_over, heads.withheld)
    )
    ruled = {x.key for x in scheme.types if x.has_rule}
    return ((heads.types(scheme) - ruled - withheld) | taken_over) & {x.key for x in scheme.types}


def with_annotated(
    text: str, annotated: Sequence[Mention], suggestions: Iterable[Suggestion]
) -> list[Mention]:
    """The mentions on a page. A suggestion that is an annotation already counts once."""
    there = distinct(text, annotated)
    others = (x.mention for x in suggestions if not distinct(text, [x.mention]) <= there)
    return [*annotated, *others]


def with_details(
    suggestions: Iterable[Suggestion], details: Iterable[SuggestedDetail]
) -> list[Suggestion]:
    own = defaultdict(list)
    for one in details:
        own[one.detail.mention].append(one)
    return [replace(x, details=tuple(own[x.mention])) for x in suggestions]


class Suggester:
    """One text, with the mentions that details are wanted for."""

    def __init__(self, layout: Layout, mentions: Iterable[Mention], scheme: Scheme | None) -> None:
        self._layout, self._placed, self._scheme = layout, layout.place(mentions), scheme

    def suggest(self, heads: Heads | None, vectors: TokenVectors | None) -> list[SuggestedDetail]:
        """With no vectors, the rules stand in for the heads."""
        if heads is None or vectors is None:
            return self.by_rules()
        learned = self.by_heads(heads, vectors)
        if self._scheme is None:
            return learned
        served = served_by(heads, self._scheme)
        return [x for x in learned if x.detail.type in served] + self.by_rules(but=served)

    def by_rules(self, but: Collection[TypeKey] = ()) -> list[SuggestedDetail]:
        types = self._scheme.types if self._scheme else ()
        if not any(x.has_rule and x.key not in but for x in types):
            return []
        found = (
            *attributes_by_cues(types, list(self._placed), self._cued),
            *links_to_the_nearest(types, self._layout, self._placed, self._cued),
        )
        return [x for x in found if x.detail.type not in but]

    def by_heads(self, heads: Heads, vectors: TokenVectors) -> list[SuggestedDetail]:
        return self.likeliest(heads, self.chances(heads, vectors))

    def likeliest(self, heads: Heads, chances: Mapping[Detail, float]) -> list[SuggestedDetail]:
        return [SuggestedDetail(x, heads.confidence(x, chances[x])) for x in self.best(chances)]

    def chances(self, heads: Heads, vectors: TokenVectors) -> dict[Detail, float]:
        return heads.chances(self._layout, vectors, self._placed, self._cued, self._scheme)

    def best(self, chances: Mapping[Detail, float]) -> Iterator[Detail]:
        """One value of an attribute, one link between two mentions, and one where one is due."""
        taken: set[object] = set()
        for detail in sorted(chances, key=chances.__getitem__, reverse=True):
            if chances[detail] < _LEAST:
                return
            source = detail.mention
            type_ = self._scheme and self._scheme.type_for(detail.type, source.label)
            places: set[object] = {frozenset((source, detail.target))} if detail.target else set()
            if not detail.target or (type_ and type_.is_single):
                places.add((source, detail.type))
            if taken.isdisjoint(places):
                taken |= places
                yield detail

    @cached_property
    def _cued(self) -> dict[Mention, set[str]]:
        return meanings_of(self._layout, self._placed)
