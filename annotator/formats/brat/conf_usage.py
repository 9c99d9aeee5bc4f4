"""The types that exported lines use, gathered as the documents stream past."""

from collections import defaultdict
from collections.abc import Iterable
from string import digits

from annotator.formats.brat.lines import Line


class Usage:
    """A scheme lacks some of this: how a relation's arguments are called, or a file's oddities."""

    def __init__(self) -> None:
        self.event_roles: dict[str, set[str]] = defaultdict(set)
        self.relation_roles: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        self.equivalences: dict[str, None] = {}
        self.attribute_values: dict[str, set[str]] = defaultdict(set)
        self.terminologies: set[str] = set()

    def add(self, lines: Iterable[Line]) -> None:
        for line in lines:
            kind = line.kind
            if kind == "E":
                roles = (role.rstrip(digits) or role for role, _ in line.references[1:])
                self.event_roles[line.type].update(roles)
            elif kind == "R":
                self.relation_roles[line.type][line.references[0][0], line.references[1][0]] = None
            elif kind == "*":
                self.equivalences[line.type] = None
            elif kind == "N":
                self.terminologies.add(line.value.partition(":")[0])
            elif kind in "AM":
                self.attribute_values[line.type].update([line.value] if line.value else [])
