"""Suggestions that need no training: attributes by cue words, and links to the nearest target.

Their confidences are fixed guesses, which only tell the likely from the doubtful.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ml.details.cues import MEANINGS
from ml.details.layout import Layout
from ml.details.scheme import FIELD, DetailType
from ml.mentions import Detail, Mention, SuggestedDetail

_CUED, _DEFAULT = 0.8, 0.9
_ONLY_TARGET, _SAME_SENTENCE, _DOUBTFUL = 0.8, 0.6, 0.4


def attributes_by_cues(
    types: Sequence[DetailType], mentions: Sequence[Mention], cued: Mapping[Mention, set[str]]
) -> Iterator[SuggestedDetail]:
    """A mention with no cue gets the default."""
    for type_ in (x for x in types if any(x.meanings.values())):
        values = {meaning: value for value, meaning in reversed([*type_.meanings.items()])}
        for mention in (x for x in mentions if x.label in type_.sources):
            meant = (values[x] for x in MEANINGS if x in values and x in cued.get(mention, ()))
            if (value := next(meant, type_.default)) is not None:
                confidence = _DEFAULT if value == type_.default else _CUED
                yield SuggestedDetail(Detail("attribute", type_.name, mention, value), confidence)


def links_to_the_nearest(
    types: Sequence[DetailType],
    layout: Layout,
    placed: Mapping[Mention, list[int]],
    cued: Mapping[Mention, set[str]],
) -> Iterator[SuggestedDetail]:
    """A field is the target where no mention can be. Nothing is guessed between several types."""
    types = [x for x in types if x.links_nearest]
    labels = {mention.label for mention in placed}
    ways = Counter((a, b) for x in types for a in labels & {*x.sources} for b in {*x.targets})
    pairs = set()
    for type_ in types:
        for label in sorted(labels & {*type_.sources}):
            allowed = [x for x in type_.targets if ways[label, x] == 1]
            for link in _links(type_, label, allowed, layout, placed):
                pair = frozenset((link.detail.mention, link.detail.target or type_.key))
                if pair not in pairs:
                    pairs.add(pair)  # two mentions are not linked both ways
                    is_denied = "negated" in cued.get(link.detail.mention, ())
                    yield SuggestedDetail(link.detail, _DOUBTFUL) if is_denied else link


def _links(
    type_: DetailType,
    label: str,
    allowed: Sequence[str],
    layout: Layout,
    placed: Mapping[Mention, list[int]],
) -> Iterator[SuggestedDetail]:
    targets = [x for x in placed if x.label in allowed]
    fields = [x.removeprefix(FIELD) for x in allowed if x.startswith(FIELD)]
    starts = [placed[x][0] for x in targets]
    phrases = {tuple(layout.words[at] for at in placed[x]) for x in targets}

    def distance(source: Mention, target: Mention) -> tuple[bool, int]:
        own, other = placed[source], placed[target]
        is_elsewhere = layout.sentences[own[0]] != layout.sentences[other[0]]
        return is_elsewhere, max(own[0] - other[-1], other[0] - own[-1])

    for source in (x for x in placed if x.label == label):
        at = bisect_left(starts, placed[source][0])
        near = {x: distance(source, x) for x in targets[max(at - 2, 0) : at + 2] if x != source}
        if near:
            target = min(near, key=near.__getitem__)
            confidence = _DOUBTFUL if near[target][0] else _SAME_SENTENCE
            link = Detail(type_.kind, type_.name, source, target=target)
            is_only = len(phrases) == 1
            yield SuggestedDetail(link, _ONLY_TARGET if is_only else confidence)
        elif len(fields) == 1:
            yield SuggestedDetail(Detail(type_.kind, type_.name, source, fields[0]), _ONLY_TARGET)
