"""Pairing the events that several people have on one trigger, whatever their ids and order.

    Ann   E7 Theme:aspirin   E2 Theme:warfarin
    Ben   E5 Theme:warfarin  E9 Theme:aspirin, Negated

Ann's are numbered 0 and 1. Ben's E5 is the same as her E2, and becomes 1. His E9 is most like her
E7, and becomes 0. An event that finds no partner gets the next number.
"""

from collections.abc import Hashable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ml.mentions import Mention

_DEPTH = 6  # of the nesting that tells two events apart

Node = tuple[Mention, str]  # a trigger, and its event's id
_Ties = Mapping[Node, list[tuple[Hashable, Node | None]]]


class Graph(NamedTuple):
    """One person's events. A mention that has none counts as one, whose id is blank."""

    events: Mapping[Mention, Sequence[str]]
    edges: Sequence[tuple[Node, Hashable, Node | None]]  # what is said of each, and its target


class _Traits(NamedTuple):
    colour: int  # equal for events that are alike in all that they are tied to
    ties: set[Hashable]


def numbered_events(graphs: Sequence[Graph]) -> list[dict[Node, int]]:
    crowded = {span for graph in graphs for span, ids in graph.events.items() if len(ids) > 1}
    numbers = [
        {(span, ids[0]): 0 for span, ids in graph.events.items() if span not in crowded}
        for graph in graphs
    ]
    if not crowded:
        return numbers
    ties = [_ties(graph) for graph in graphs]
    colours = [_colours(own) for own in ties]
    for span in sorted(crowded):
        known: list[_Traits] = []
        for side, graph in enumerate(graphs):
            nodes = [(span, id_) for id_ in graph.events.get(span, ())]
            traits = [_Traits(colours[side][x], _near(ties[side][x], numbers[side])) for x in nodes]
            numbers[side].update(zip(nodes, _paired(traits, known), strict=True))
    return numbers


def _ties(graph: Graph) -> _Ties:
    ties: _Ties = {(span, id_): [] for span, ids in graph.events.items() for id_ in ids}
    for source, said, target in graph.edges:
        ties[source].append((("out", said), target))
        if target:
            ties[target].append((("in", said), source))
    return ties


def _colours(ties: _Ties) -> dict[Node, int]:
    """Colour refinement: each round mixes an event's colour with those of its neighbours."""
    colours = {node: hash(node[0]) for node in ties}
    for _ in range(_DEPTH):
        colours = {
            node: hash((colours[node], frozenset((said, x and colours[x]) for said, x in own)))
            for node, own in ties.items()
        }
    return colours


def _near(ties: list[tuple[Hashable, Node | None]], numbers: Mapping[Node, int]) -> set[Hashable]:
    """Each tie by its other end's mention, and once more by its number if it has one yet."""
    by_mention: set[Hashable] = {(said, x and x[0]) for said, x in ties}
    return by_mention | {(said, x[0], numbers[x]) for said, x in ties if x and x in numbers}


def _paired(events: list[_Traits], known: list[_Traits]) -> list[int]:
    """Number the events after the known ones that are most like them, and add those left over."""

    def distance(pair: tuple[int, int]) -> tuple[bool, int, int]:
        one, other = events[pair[0]], known[pair[1]]
        return one.colour != other.colour, -len(one.ties & other.ties), len(one.ties ^ other.ties)

    numbers: dict[int, int] = {}
    for at, number in sorted(product(range(len(events)), range(len(known))), key=distance):
        if at not in numbers and number not in numbers.values():
            numbers[at] = number
    for at, event in enumerate(events):
        if at not in numbers:
            numbers[at] = len(known)
            known.append(event)
    return [numbers[at] for at in range(len(events))]
