"""Several people's work on one text, in terms that can be compared: without ids or group numbers.

A mention is known by its span, and an event by its trigger's span and a number that is the same
for everyone. If Ann has "aspirin" where Ben has "aspirin 100 mg", the two have one *place*, and
links to them agree: the reviewer is asked about the drug, and not again about each link.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotator.annotations.background import Background
from annotator.annotations.content import Content
from annotator.annotations.equivalences import classes_of
from annotator.annotations.event_alignment import Graph, Node, numbered_events
from annotator.formats.records import Detail, FileMention
from ml.mentions import Mention, components, sharing

TEXTS = ("note", "question")  # which need not agree, and are joined
VALUED = ("attribute", "field_link")  # a mention or an event has one value for each name
_OF_THE_FIRST_EVENT = (*VALUED, "relation", "argument")  # unless they name another
_COMPARED = (*_OF_THE_FIRST_EVENT, "code")


class End(NamedTuple):
    """A mention, or one of its events."""

    span: Mention
    event: int


class Claim(NamedTuple):
    """What has to be equal for two details to agree."""

    kind: str
    name: str  # a role's has no number
    value: str
    event: int | None
    target: End | None  # by its place


class Statement(NamedTuple):
    detail: Detail
    event: int | None  # None if it is about the mention, whichever event comes first
    target: End | None
    claim: Claim | None  # None if it need not agree


class Finding(NamedTuple):
    """A mention with all that is said about it."""

    span: Mention  # in one spelling
    mention: FileMention
    events: Mapping[int, str]  # ids by number. With no event it has one, whose id is blank.
    statements: Sequence[Statement]

    @property
    def claims(self) -> frozenset[Claim]:
        return frozenset(x.claim for x in self.statements if x.claim)

    @property
    def meaning(self) -> Hashable:
        """What has to be equal for two people to agree on it."""
        return self.span, frozenset(self.events), self.claims

    @property
    def remarks(self) -> frozenset[tuple[str, str]]:
        """Its notes and questions, each with its kind."""
        details = (x.detail for x in self.statements)
        return frozenset((x.kind, x.value or "") for x in details if x.kind in TEXTS)

    def has_remark(self, kind: str, text: str) -> bool:
        """Also as part of a joined one."""
        return any(own == kind and text in whole for own, whole in self.remarks)


class Group(NamedTuple):
    """All that are equivalent to each other."""

    name: str
    members: Sequence[End]  # in the order of the text
    places: frozenset[End]

    @property
    def meaning(self) -> Hashable:
        return self.name, self.places


class Field(NamedTuple):
    name: str
    value: str
    is_own: bool  # a person set it. Otherwise the metadata fills it, or it is empty.

    @property
    def meaning(self) -> Hashable:
        return self.name, self.value


class Record(NamedTuple):
    """One person's work, or a part of it."""

    findings: Sequence[Finding] = ()
    groups: Sequence[Group] = ()
    fields: Sequence[Field] = ()


def spans_of(text: str, content: Content) -> dict[str, Mention]:
    """By id."""
    return {
        x.id: Mention(x.label, components(text, x.fragments) or x.fragments)
        for x in content.mentions
    }


def records_of(background: Background, contents: Sequence[Content]) -> list[Record]:
    """Each has every field that any of them has."""
    spans = [spans_of(background.text, content) for content in contents]
    places = _places([set(own.values()) for own in spans])
    readers = [_Reader(background, *side, places) for side in zip(contents, spans, strict=True)]
    numbers = numbered_events([reader.graph() for reader in readers])
    fields = sorted({name for reader in readers for name in reader.fields} | {*background.filled})
    return [reader.record(own, fields) for reader, own in zip(readers, numbers, strict=True)]


def _places(sides: Sequence[set[Mention]]) -> dict[Mention, Mention]:
    """Name one span for those that differ, overlap, and are each side's only one there."""

    def is_one(spans: Collection[Mention]) -> bool:
        return all(len(side.intersection(spans)) < 2 for side in sides)

    def by_label(spans: set[Mention]) -> Iterator[set[Mention]]:
        for label in {x.label for x in spans}:
            yield from filter(is_one, sharing(x for x in spans if x.label == label))

    unshared = set.union(*sides) - set.intersection(*sides)
    groups = (x for all_ in sharing(unshared) for x in ([all_] if is_one(all_) else by_label(all_)))
    return {span: min(group) for group in groups for span in group}


class _Reader:
    def __init__(
        self,
        background: Background,
        content: Content,
        spans: Mapping[str, Mention],
        places: Mapping[Mention, Mention],
    ) -> None:
        self._background, self._spans = background, spans
        self._places = {span: places.get(span, span) for span in spans.values()}
        self._mentions = {spans[x.id]: x for x in reversed(content.mentions)}
        self._events: dict[Mention, list[str]] = defaultdict(list)  # by place
        self._first_events: dict[str, str] = {}  # by mention
        self._details, members = [], []
        self.fields: dict[str, str] = {}
        for detail in content.attached_details:
            if detail.kind == "field":
                self.fields[detail.name] = detail.value or ""
            elif detail.kind == "event":
                self._events[self._places[spans[detail.mention]]].append(detail.event)
                self._first_events.setdefault(detail.mention, detail.event)
            elif detail.kind == "equivalence":
                members.append(detail)
            else:
                self._details.append(detail)
        self._events = {place: self._events[place] or [""] for place in self._places.values()}
        self._classes = classes_of((x, self._node(x.mention, x.event)) for x in members)

    def graph(self) -> Graph:
        edges: list[tuple[Node, Hashable, Node | None]] = [
            (self._node(x.mention, x.event), self._said(x), self._target(x))
            for x in self._details
            if x.kind in _OF_THE_FIRST_EVENT or (x.kind == "code" and x.event)
        ]
        for name, nodes in self._classes:
            said = name, frozenset(place for place, _ in nodes)
            edges += [(node, said, None) for node in nodes]
            crowded = (node for node in nodes if len(self._events[node[0]]) > 1)
            edges += [(node, name, other) for node in crowded for other in nodes if other != node]
        return Graph(self._events, edges)

    def record(self, numbers: Mapping[Node, int], fields: Sequence[str]) -> Record:
        own = {place: span for span, place in self._places.items()}
        said = defaultdict(list)
        for detail in self._details:
            said[self._spans[detail.mention]].append(self._statement(detail, numbers))
        findings = [
            Finding(
                span,
                self._mentions[span],
                {numbers[place, id_]: id_ for id_ in self._events[place]},
                said[span],
            )
            for place, span in sorted(own.items(), key=lambda x: (x[1].fragments, x[1].label))
        ]
        groups = []
        for name, nodes in self._classes:
            places = frozenset(End(node[0], numbers[node]) for node in nodes)
            members = (End(own[place], event) for place, event in places)
            groups.append(Group(name, sorted(members, key=in_text_order), places))
        values = {**self._background.filled, **self.fields}
        return Record(
            findings, groups, [Field(x, values.get(x, ""), x in self.fields) for x in fields]
        )

    def _statement(self, detail: Detail, numbers: Mapping[Node, int]) -> Statement:
        is_of_an_event = detail.event or detail.kind in _OF_THE_FIRST_EVENT
        event = numbers[self._node(detail.mention, detail.event)] if is_of_an_event else None
        target = place = None
        if node := self._target(detail):
            target, place = (End(x, numbers[node]) for x in (self._spans[detail.other], node[0]))
        claim = Claim(*self._said(detail), event, place) if detail.kind in _COMPARED else None
        return Statement(detail, event, target, claim)

    def _said(self, detail: Detail) -> tuple[str, str, str]:
        name = detail.name
        if detail.kind == "argument":
            name = self._background.role(self._spans[detail.mention].label, name)
        return detail.kind, name, (detail.value or "") if detail.kind in VALUED else ""

    def _target(self, detail: Detail) -> Node | None:
        return self._node(detail.other, detail.other_event) if detail.other else None

    def _node(self, mention: str, event: str) -> Node:
        place = self._places[self._spans[mention]]
        events = self._events[place]
        return place, event if event in events else self._first_events.get(mention, events[0])


def in_text_order(end: End) -> tuple[object, ...]:
    return end.span.fragments, end.span.label, end.event
