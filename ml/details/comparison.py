"""The heads against the rules, on a holdout's own mentions."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ml.details.layout import Layout
from ml.details.scheme import Scheme
from ml.details.scoring import added_up, corrections, distinct_details, score_details
from ml.details.suggesting import Suggester
from ml.interface import Model
from ml.mentions import Detail, Example, TypeKey
from ml.scoring import Counts, distinct


class Contest(NamedTuple):
    heads: Counts
    rule: Counts
    differences: int  # details that only one of the two suggests

    @property
    def is_won(self) -> bool:
        """The heads leave less to correct, by more than one standard error."""
        return corrections(self.rule) - corrections(self.heads) > math.sqrt(self.differences)

    @property
    def is_lost(self) -> bool:
        """Where there is no rule, they do worse than suggesting nothing."""
        return corrections(self.heads) - corrections(self.rule) > math.sqrt(self.differences)


def telling(details: Iterable[Detail], example: Example, scheme: Scheme) -> list[Detail]:
    """Without default values, which anyone gets right, and types that nobody looked for."""
    defaults = {(x.key, x.default) for x in scheme.types}
    return [
        x
        for x in details
        if (x.type, x.value) not in defaults and x.type not in example.unannotated
    ]


def compare(model: Model, holdout: Sequence[Example], scheme: Scheme) -> dict[TypeKey, Contest]:
    """For each type that the holdout has, or that either suggests in it."""
    of_heads, of_rules, differences = [], [], Counter[TypeKey]()
    for example in holdout if scheme.types else ():
        text, gold = (
            example.text,
            replace(example, details=telling(example.details, example, scheme)),
        )
        suggester = Suggester(Layout.of(text), distinct(text, example.mentions), scheme)
        vectors = model.vectors(text)
        learned = (
            suggester.by_heads(model.heads, vectors) if model.heads and vectors is not None else []
        )
        own, rules = (
            distinct_details(text, telling((x.detail for x in some), example, scheme))
            for some in (learned, suggester.by_rules())
        )
        of_heads.append(score_details(gold, own))
        of_rules.append(score_details(gold, rules))
        differences.update(x.type for x in own ^ rules)
    heads, rule = added_up(of_heads), added_up(of_rules)
    return {
        key: Contest(heads.get(key, Counts()), rule.get(key, Counts()), differences[key])
        for key in sorted({*heads, *rule})
    }
