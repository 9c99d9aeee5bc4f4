"""Strict scores of details: one is right when its type, its value and its mentions are."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ml.mentions import Detail, Example, Mention, TypeKey, components
from ml.scoring import Counts


def distinct_details(text: str, details: Iterable[Detail]) -> set[Detail]:
    """With their mentions spelled as `scoring.distinct` does."""

    def spelled(mention: Mention) -> Mention:
        return Mention(mention.label, components(text, mention.fragments))

    return {
        replace(x, mention=spelled(x.mention), target=x.target and spelled(x.target))
        for x in details
    }


def score_details(example: Example, predicted: Iterable[Detail]) -> dict[TypeKey, Counts]:
    """By type, but for those that nobody looked for in the example."""
    gold, found = (distinct_details(example.text, x) for x in (example.details, predicted))
    counts = [Counter(x.type for x in some) for some in (gold, found, gold & found)]
    types = {*counts[0], *counts[1]} - {*example.unannotated}
    return {key: Counts(*(count[key] for count in counts)) for key in types}


def added_up(scores: Iterable[dict[TypeKey, Counts]]) -> dict[TypeKey, Counts]:
    total: dict[TypeKey, Counts] = {}
    for one in scores:
        total |= {key: total.get(key, Counts()) + counts for key, counts in one.items()}
    return total


def corrections(counts: Counts) -> int:
    """How many a person would have to add or remove."""
    return counts.gold + counts.predicted - 2 * counts.right
