"""A model's scores on the holdout, as the trainer works them out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import ml
from ml.promotion import Found


def read(model: ml.Model, texts: Sequence[str], renamed: Mapping[str, str]) -> Found:
    """With its labels by the names that they have today."""

    def named(one: ml.Suggestion) -> ml.Suggestion:
        label = renamed.get(one.mention.label, one.mention.label)
        return replace(one, mention=replace(one.mention, label=label))

    return [[named(one) for one in some] for some in model.predict(texts)]


def scores_of(
    holdout: Sequence[ml.Example], found: Found, aided: Sequence[bool]
) -> dict[str, Any] | None:
    if not holdout:
        return None
    total = ml.Scores()
    by_aid = {"aided": ml.Counts(), "blind": ml.Counts()}
    by_label: dict[str, ml.Counts] = {}
    for example, some, is_aided in zip(holdout, found, aided, strict=True):
        sides = example.mentions, [suggestion.mention for suggestion in some]
        scores = ml.score(example.text, *sides)
        total += scores
        by_aid["aided" if is_aided else "blind"] += scores.all
        for label in {mention.label for side in sides for mention in side}:
            own = ([mention for mention in side if mention.label == label] for side in sides)
            by_label[label] = by_label.get(label, ml.Counts()) + ml.score(example.text, *own).all
    return {
        **total.as_dict(),
        **{name: counts.as_dict() for name, counts in by_aid.items()},
        "labels": [{"label": label, **by_label[label].as_dict()} for label in sorted(by_label)],
    }
