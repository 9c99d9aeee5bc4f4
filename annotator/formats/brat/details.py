"""What an .ann says about its mentions, and edits of that written over it.

Attributes, notes, binary relations and codes are details, which are known by what they are about
and not by an id. A line about an event counts as one about the event's trigger.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from annotator.formats.brat.ann_writer import respelled, without
from annotator.formats.brat.lines import Line, next_number
from annotator.formats.limits import LABEL_CHARACTERS
from annotator.formats.records import Detail

_Key = tuple[str, str, str, str]  # a detail without its value
_KINDS = {"A": "attribute", "M": "attribute", "#": "note", "R": "relation", "N": "code"}
_LETTERS = {"attribute": "A", "note": "#", "relation": "R", "code": "N"}


class Link(NamedTuple):
    """An event, an equivalence, or an odd normalisation. These are shown, and can't be edited."""

    type: str
    members: list[tuple[str, str]]  # each a role, which may be blank, and a mention's id
    text: str


def details_of(lines: Sequence[Line], edits: Sequence[Detail] = ()) -> list[Detail]:
    """Those of removed mentions too, which an undo may bring back."""
    details = {key: Detail(*key, _value(same)) for key, same in _by_key(lines).items()}
    details |= {edit[:4]: edit for edit in edits}
    return [detail for detail in details.values() if detail.value is not None]


def codes_of(lines: Sequence[Line], edits: Sequence[Detail] = ()) -> list[Detail]:
    """Those that the lines have, with the releases that the edits know."""
    if not any(line.kind == "N" for line in lines):
        return []
    releases = {edit[:4]: edit.release for edit in edits}
    codes = (detail for detail in details_of(lines) if detail.kind == "code")
    return [code._replace(release=releases.get(code[:4], "")) for code in codes]


def is_code(name: str) -> bool:
    system, _, code = name.partition(":")
    return bool(system and code) and name.split() == [name] and len(name) <= LABEL_CHARACTERS


def links_of(lines: Sequence[Line]) -> Iterator[Link]:
    triggers = _triggers(lines)
    for line in lines:
        # An event without arguments says nothing that its trigger doesn't.
        is_event = line.kind == "E" and len(line.references) > 1
        if is_event or line.kind == "*" or (line.kind == "N" and not is_code(line.value)):
            members = [(role, triggers.get(target, target)) for role, target in line.references]
            if line.kind == "E":
                members[0] = ("", members[0][1])
            yield Link(line.type, members, f"{line.value} {line.tail or ''}".strip())


def with_details(
    lines: list[Line],
    loaded: Sequence[Line],
    edits: Sequence[Detail],
    roles: Mapping[str, tuple[str, str]],
) -> list[Line]:
    """`lines` have today's mentions. `roles` names each type of relation's two arguments."""
    present, at_first = _by_key(lines), _by_key(loaded)
    # brat refuses a trigger that anything but its event refers to.
    targets = {line.id: line.id for line in lines if line.kind == "T"}
    targets |= {trigger: event for event, trigger in reversed(_triggers(lines).items())}
    relations = (line for line in loaded if line.kind == "R")
    roles = {x.type: (x.references[0][0], x.references[1][0]) for x in relations} | dict(roles)
    numbers = {kind: count(next_number(loaded, letter)) for kind, letter in _LETTERS.items()}
    changed, removed, added = {}, set(), []
    for edit in (edit for edit in edits if edit.kind in _LETTERS):
        same = present.get(edit[:4], [])
        # Edits are never forgotten, so a new line has the same id in every export.
        number = 0 if edit[:4] in at_first else next(numbers[edit.kind])
        if edit.value is None:
            removed |= {line.id for line in same}
        elif same and _value(same) != edit.value:
            changed[same[0].id] = _valued(same[0], edit.value)
            removed |= {line.id for line in same[1:]}
        elif number and not same and {edit.mention, edit.other or edit.mention} <= targets.keys():
            ends = [targets[id_] for id_ in (edit.mention, edit.other) if id_]
            names = roles.get(edit.name, ("Arg1", "Arg2")) if edit.other else ("",)
            id_ = f"{_LETTERS[edit.kind]}{number}"
            references = (*zip(names, ends, strict=True),)
            line = Line(id_, edit.name, references)
            if edit.kind == "code":
                line = Line(id_, "Reference", references, edit.name)
            added.append(_valued(line, edit.value))
    lines = without([changed.get(line.id, line) for line in lines], removed)
    if added and not lines[-1].end:
        lines[-1] = replace(lines[-1], end="\n")
    return lines + added


def _triggers(lines: Sequence[Line]) -> dict[str, str]:
    return {line.id: line.references[0][1] for line in lines if line.kind == "E"}


def _by_key(lines: Sequence[Line]) -> dict[_Key, list[Line]]:
    triggers = _triggers(lines)
    found = defaultdict(list)
    for line in lines:
        if (kind := _KINDS.get(line.kind)) and (kind != "code" or is_code(line.value)):
            mention, other = [*(triggers.get(x, x) for _, x in line.references), ""][:2]
            found[kind, mention, line.value if kind == "code" else line.type, other].append(line)
    return dict(found)


def _value(same: Sequence[Line]) -> str:
    if same[0].kind == "#":
        return " / ".join(line.tail or "" for line in same)
    return same[0].tail or "" if same[0].kind == "N" else same[0].value


def _valued(line: Line, value: str) -> Line:
    return respelled(replace(line, tail=value) if line.kind in "#N" else replace(line, value=value))
