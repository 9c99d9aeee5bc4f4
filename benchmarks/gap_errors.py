"""Missed and wrong discontinuous mentions, sorted by what the other side has on their words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import ml
from ml.scoring import distinct

CAUSES = ("label", "one_span", "edge_words", "nothing", "parts_apart", "other_split")
_EDGE_WORDS = 2


def by_cause(
    examples: Sequence[ml.Example], found: Iterable[Iterable[ml.Mention]]
) -> dict[str, int]:
    counts = Counter({f"{side}_{cause}": 0 for side in ("missed", "wrong") for cause in CAUSES})
    for example, some in zip(examples, found, strict=True):
        gold, own = distinct(example.text, example.mentions), distinct(example.text, some)
        for side, these, those in (("missed", gold, own), ("wrong", own, gold)):
            errors = (mention for mention in these - those if len(mention.fragments) > 1)
            counts.update(f"{side}_{cause_of(example.text, x, those - these)}" for x in errors)
    return dict(counts)


def cause_of(text: str, mention: ml.Mention, rivals: Iterable[ml.Mention]) -> str:
    """`rivals` are the mentions that only the other side has."""
    own = _words(text, mention)
    touching = {x: words for x in rivals if (words := _words(text, x)) & own}
    if own in touching.values():
        return "label"
    touching = {x: words for x, words in touching.items() if x.label == mention.label}
    whole = [words for x, words in touching.items() if len(x.fragments) == 1]
    gapped = [words for x, words in touching.items() if len(x.fragments) > 1]
    if any(own <= words for words in whole):
        return "one_span"
    if any(len(own ^ x) <= _EDGE_WORDS and (own < x or x < own) for x in gapped):
        return "edge_words"
    return "other_split" if gapped else "parts_apart" if whole else "nothing"


def _words(text: str, mention: ml.Mention) -> set[int]:
    token = re.compile(r"\w+|\S")
    return {x.start() for start, end in mention.fragments for x in token.finditer(text, start, end)}
