"""What several people's work on one text agrees on, and where it differs.

Two mentions agree when their label, words, events, arguments, attributes, codes and links do. Those
that don't are one difference if they share a character. Equivalences that don't agree are one
difference if they share a member, and each field is one.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from annotator.annotations.background import Background
from annotator.annotations.content import Content
from annotator.annotations.equivalences import joined
from annotator.annotations.findings import (
    VALUED,
    End,
    Field,
    Finding,
    Group,
    Record,
    in_text_order,
    records_of,
)
from ml.mentions import Mention, sharing

_Part = TypeVar("_Part", Finding, Group, Field)


class Difference(NamedTuple):
    about: str  # mentions, equivalence or field
    name: str  # of the equivalence's or the field's type
    sides: list[Record]  # what each has there

    @property
    def spans(self) -> set[Mention]:
        own = {x.span for side in self.sides for x in side.findings}
        return own | {x.span for side in self.sides for group in side.groups for x in group.members}

    @property
    def subjects(self) -> set[Hashable]:
        """What it is about. A difference between other sides is about the same if it shares one."""
        if self.about == "mentions":
            return set(self.spans)
        return {(self.about, self.name, span) for span in self.spans or [None]}


class Comparison(NamedTuple):
    records: list[Record]  # each side's whole work
    agreed: list[Record]  # as each side has it
    differences: list[Difference]  # mentions, then equivalences, in the text's order; then fields


def compare(background: Background, contents: Sequence[Content]) -> Comparison:
    records = records_of(background, contents)
    same_findings, findings = _split([x.findings for x in records])
    same_groups, groups = _split([x.groups for x in records])
    same_fields, fields = _split([x.fields for x in records])
    return Comparison(
        records,
        [Record(*side) for side in zip(same_findings, same_groups, same_fields, strict=True)],
        [*_of_mentions(findings), *_of_equivalences(groups), *_of_fields(fields)],
    )


def contradictions(background: Background, sides: Sequence[Record]) -> list[str]:
    """Name what takes one value, and would have more if all of these were kept."""
    values: dict[tuple[Hashable, str], list[set[Hashable]]] = defaultdict(
        lambda: [set() for _ in sides]
    )
    for number, side in enumerate(sides):
        for field in side.fields:
            values[None, field.name][number].add(field.value)
        for span, claim in ((x.span, claim) for x in side.findings for claim in x.claims):
            if claim.kind in VALUED or (
                claim.kind == "argument" and background.takes_one(span.label, claim.name)
            ):
                values[(span, claim.event, claim.kind), claim.name][number].add(claim)
    return sorted(
        {name for (_, name), own in values.items() if len(set.union(*own)) > max(map(len, own))}
    )


def _split(sides: Sequence[Sequence[_Part]]) -> tuple[list[list[_Part]], list[list[_Part]]]:
    """Divide each side's into those that all sides have, and the rest."""
    meant = [{x.meaning: x for x in side} for side in sides]
    common = set(meant[0]).intersection(*meant)
    return (
        [[x for meaning, x in side.items() if meaning in common] for side in meant],
        [[x for meaning, x in side.items() if meaning not in common] for side in meant],
    )


def _of_mentions(sides: list[list[Finding]]) -> list[Difference]:
    places = sharing({finding.span for side in sides for finding in side})
    places.sort(key=lambda spans: min((span.fragments, span.label) for span in spans))
    place_of = {span: number for number, spans in enumerate(places) for span in spans}
    found: list[list[list[Finding]]] = [[[] for _ in sides] for _ in places]
    for number, side in enumerate(sides):
        for finding in side:
            found[place_of[finding.span]][number].append(finding)
    return [Difference("mentions", "", [Record(own) for own in one]) for one in found]


def _of_equivalences(sides: list[list[Group]]) -> Iterator[Difference]:
    def start(members: frozenset[tuple[str, End]]) -> tuple[object, ...]:
        return min((in_text_order(end), name) for name, end in members)

    tied = joined({(x.name, place) for place in x.places} for side in sides for x in side)
    for members in sorted(tied, key=start):
        own = [[x for x in side if (x.name, min(x.places)) in members] for side in sides]
        yield Difference("equivalence", min(members)[0], [Record(groups=x) for x in own])


def _of_fields(sides: list[list[Field]]) -> Iterator[Difference]:
    for fields in zip(*sides, strict=True):
        yield Difference("field", fields[0].name, [Record(fields=[x]) for x in fields])
