"""How far two people agree on attributes, relations, events, roles, equivalences and fields.

Each is counted as items, which agree if all of this is the same:

    attribute     its mention or event, and its value
    relation      its source, and its target or field
    event         its trigger, and all of its arguments
    role          its event, and its target
    equivalence   two members of one class
    field         its value, also one that the metadata fills

Strict F1 is over all items. Shared F1 leaves out those about a mention that only one person has,
so that a difference in mentions is not counted again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from annotator.annotations.background import Background
from annotator.annotations.differences import Difference
from annotator.annotations.findings import Record
from annotator.corpus.models import Project
from annotator.review.coefficients import f1_of, kappa_of
from ml.mentions import Mention

PARTS = ("attribute", "relation", "event", "role", "equivalence", "field")


class Topic(NamedTuple):
    part: str
    name: str  # of its type. A role's is "its event's label: the role".


class _Item(NamedTuple):
    topic: Topic
    spans: tuple[Mention, ...]  # that it is about
    event: int | None
    value: Hashable


@dataclass
class DetailTally:
    first: int = 0  # items
    second: int = 0
    same: int = 0
    on_shared: int = 0  # the items of both people that are about mentions which both have
    ratings: Counter[tuple[Hashable, Hashable]] = field(default_factory=Counter)

    @property
    def strict_f1(self) -> float | None:
        return f1_of(self.same, self.first + self.second)

    @property
    def shared_f1(self) -> float | None:
        return f1_of(self.same, self.on_shared)

    @property
    def rated(self) -> int:
        return self.ratings.total()

    @property
    def kappa(self) -> float | None:
        return kappa_of(self.ratings)


class Rated(NamedTuple):
    """What kappa is over: the attributes, each with the labels that it applies to, and fields."""

    attributes: Mapping[str, Collection[str]]
    fields: Sequence[str]

    @classmethod
    def of(cls, project: Project) -> "Rated":
        attributes = dict(project.attribute_types.values_list("name", "applies_to"))
        return cls(attributes, list(project.field_types.values_list("name", flat=True)))


class DetailTallies:
    def __init__(self, rated: Rated) -> None:
        self._rated = rated
        self._tallies: dict[Topic, DetailTally] = defaultdict(DetailTally)

    def add(self, background: Background, first: Record, second: Record) -> None:
        own, other = (set(_items(background, side)) for side in (first, second))
        shared = {x.span for x in first.findings} & {x.span for x in second.findings}
        for item in own | other:
            tally, has = self._tallies[item.topic], (item in own, item in other)
            tally.first, tally.second = tally.first + has[0], tally.second + has[1]
            tally.same += all(has)
            tally.on_shared += sum(has) if shared.issuperset(item.spans) else 0
        values = [{x[:3]: x.value for x in side} for side in (own, other)]
        for case in self._cases(background, first, second, {*values[0], *values[1]}):
            self._tallies[case[0]].ratings[values[0].get(case), values[1].get(case)] += 1

    def used(self) -> list[tuple[Topic, DetailTally]]:
        some = (pair for pair in self._tallies.items() if pair[1].first or pair[1].second)
        return sorted(some, key=lambda pair: (PARTS.index(pair[0].part), pair[0].name.casefold()))

    def _cases(
        self, background: Background, first: Record, second: Record, valued: set[object]
    ) -> Iterator[tuple[Topic, tuple[Mention, ...], int | None]]:
        """Yield each occasion on which both could choose a value, or none."""
        for name in self._rated.fields:
            yield Topic("field", name), (), None
        events = {x.span: x.events.keys() for x in second.findings}
        for span, _, own, _ in first.findings:
            kind = "<EVENT>" if span.label in background.roles else "<ENTITY>"
            for event in own.keys() & events.get(span, ()):
                for name, labels in self._rated.attributes.items():
                    case = Topic("attribute", name), (span,), event
                    if case in valued or any(x in labels for x in (span.label, kind, "<ANY>")):
                        yield case


def topics_of(background: Background, difference: Difference) -> set[Topic]:
    """Those on which its two sides differ."""
    own, other = (set(_items(background, side)) for side in difference.sides)
    return {item.topic for item in own ^ other}


def _items(background: Background, record: Record) -> Iterator[_Item]:
    for span, _, events, statements in record.findings:
        arguments = defaultdict(set)
        for _, event, target, claim in statements:
            spans = (span, target.span) if target else (span,)
            if claim and claim.kind == "argument":
                yield _Item(Topic("role", f"{span.label}: {claim.name}"), spans, event, target)
                arguments[event].add((claim.name, target))
            elif claim and claim.kind != "code":
                part = "attribute" if claim.kind == "attribute" else "relation"
                yield _Item(Topic(part, claim.name), spans, event, target or claim.value)
        for event in events if span.label in background.roles else ():
            whole = (span, *sorted({target.span for _, target in arguments[event] if target}))
            yield _Item(Topic("event", span.label), whole, event, frozenset(arguments[event]))
    for name, members, _ in record.groups:
        for pair in combinations(members, 2):
            yield _Item(Topic("equivalence", name), (pair[0].span, pair[1].span), None, pair)
    for name, value, _ in record.fields:
        if value:
            yield _Item(Topic("field", name), (), None, value)
