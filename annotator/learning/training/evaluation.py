"""A model's scores on the holdout, as the trainer works them out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import ml
from ml.details.comparison import Contest, telling
from ml.details.heads import Heads, head_of
from ml.details.layout import Layout
from ml.details.scheme import Scheme
from ml.details.scoring import added_up, score_details
from ml.details.suggesting import Suggester, served_by, with_details
from ml.mentions import TypeKey
from ml.promotion import Found


def as_judged(holdout: Sequence[ml.Example], scheme: Scheme) -> list[ml.Example]:
    """Without default values, which anyone gets right."""
    return [replace(x, details=telling(x.details, x, scheme)) for x in holdout]


def read(model: ml.Model, holdout: Sequence[ml.Example], scheme: Scheme) -> Found:
    """As the editor would show it: in today's names, and with the rules' details.

    Only the types that the holdout has are suggested.
    """
    types = {x.type for example in holdout for x in example.details}

    def named(one: ml.Suggestion) -> ml.Suggestion:
        return one.renamed(scheme.renamed_labels)

    def detailed(example: ml.Example) -> list[ml.Suggestion]:
        [opinion] = model.weigh([example.text])
        found = list(map(named, opinion.suggestions))
        suggester = Suggester(Layout.of(example.text), (x.mention for x in found), scheme)
        details = suggester.suggest(model.heads, opinion.vectors)
        told = set(telling((x.detail for x in details if x.detail.type in types), example, scheme))
        return with_details(found, (x for x in details if x.detail in told))

    if types:
        return list(map(detailed, holdout))
    found = model.predict([x.text for x in holdout])
    return [with_details(map(named, some), ()) for some in found]


def scores_by_type(
    contests: Mapping[TypeKey, Contest], heads: Heads | None, scheme: Scheme
) -> list[dict[str, Any]]:
    served, ruled = served_by(heads, scheme), {x.key for x in scheme.types if x.has_rule}
    return [
        {
            "kind": key[0],
            "name": key[1],
            "model": contest.heads.as_dict() if heads else None,
            "rule": contest.rule.as_dict() if key in ruled else None,
            "suggested_by": "model" if key in served else "rule" if key in ruled else "nothing",
        }
        for key, contest in contests.items()
    ]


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
    each = zip(holdout, found, strict=True)
    by_type = added_up(
        score_details(x, (d.detail for s in some for d in s.details)) for x, some in each
    )
    by_head: dict[str, ml.Counts] = {}
    for (kind, _), counts in by_type.items():
        by_head[head_of(kind)] = by_head.get(head_of(kind), ml.Counts()) + counts
    return {
        **{name: counts.as_dict() for name, counts in by_head.items()},
        **total.as_dict(),
        **{name: counts.as_dict() for name, counts in by_aid.items()},
        "labels": [{"label": label, **by_label[label].as_dict()} for label in sorted(by_label)],
    }
