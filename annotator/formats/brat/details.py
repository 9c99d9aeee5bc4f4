"""The lines of an .ann that are not mentions, read as details.

E1  Stop:T1 Theme:T2      the event E1 of T1, and its argument Theme, which is T2
E2  Stop:T1               the event E2 of T1
E3  Mix:T3 To:T2 To2:T4   an event with two arguments To
A1  Certainty E1 High     the attribute Certainty of T1, since E1 is its first event
A2  Certainty E2 Low      the attribute Certainty of T1's event E2
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import digits

from annotator.formats.brat.lines import Line
from annotator.formats.records import Detail, DetailKey, is_code

_KINDS = {"A": "attribute", "M": "attribute", "#": "note", "R": "relation", "N": "code"}


class _Targets:
    """Translates the ids that lines refer to into a detail's mention and event."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._triggers = {x.id: x.references[0][1] for x in lines if x.kind == "E"}
        self._first_events = {trigger: id_ for id_, trigger in reversed(self._triggers.items())}

    def split(self, id_: str) -> tuple[str, str]:
        mention = self._triggers.get(id_, id_)
        return mention, "" if id_ in (mention, self._first_events.get(mention)) else id_


def details_by_line(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Detail]]]:
    """An event's or an equivalence's line has a detail for each of its references."""
    others = [line for line in lines if line.kind != "T"]
    targets, groups = _Targets(others), 0
    for line in others:
        ends = [targets.split(target) for _, target in line.references]
        mention, event = ends[0]
        if line.kind == "E":
            trigger = line.references[0][1]
            details = [Detail("event", trigger, "", "", "", event=line.id)]
            roles = [role for role, _ in line.references[1:]]
            for written, (other, its) in zip(roles, ends[1:], strict=True):
                role = stem if (stem := written.rstrip(digits)) in roles else written
                details.append(Detail("argument", trigger, role, other, "", "", line.id, its))
        elif line.kind == "*":
            groups += 1
            details = [
                Detail("equivalence", x, line.type, "", "", "", y, "", groups) for x, y in ends
            ]
        else:
            kind, name, value = _KINDS[line.kind], line.type, line.value
            if kind == "code" and is_code(line.value):
                name, value = line.value, line.tail or ""
            elif kind == "code":
                kind, name, value = "reference", f"{line.type} {line.value}", line.tail or ""
            elif kind == "note":
                value = line.tail or ""
            other, other_event = ends[1] if kind == "relation" else ("", "")
            details = [Detail(kind, mention, name, other, value, "", event, other_event)]
        yield line, details


def details_of(lines: Sequence[Line]) -> list[Detail]:
    """Of lines that say the same thing the first counts, and notes on one mention are joined."""
    found: dict[DetailKey, Detail] = {}
    notes = defaultdict(list)
    for _, details in details_by_line(lines):
        for detail in details:
            found.setdefault(detail.key, detail)
            if detail.kind == "note":
                notes[detail.key].append(detail.value or "")
    for key, texts in notes.items():
        found[key] = found[key]._replace(value=" / ".join(texts))
    return list(found.values())


def contradictions(lines: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """Yield each line that gives an attribute a second value, after the line with its first."""
    first: dict[DetailKey, Line] = {}
    for line, (detail, *_) in details_by_line([x for x in lines if x.kind in "AME"]):
        if line.kind != "E" and first.setdefault(detail.key, line).value != line.value:
            yield first[detail.key], line
