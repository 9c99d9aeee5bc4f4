"""Writing details as lines. One that the loaded .ann has too keeps that line's id and spelling."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from annotator.formats.brat.details import Targets, details_by_line, details_of
from annotator.formats.brat.lines import Line, next_number, respelled, without
from annotator.formats.records import Detail, DetailKey

_LETTERS = {"attribute": "A", "note": "#", "relation": "R", "code": "N"}


class DetailWriter:
    def __init__(self, loaded: Sequence[Line], details: Sequence[Detail]) -> None:
        self._loaded = loaded
        self._then = {detail.key: detail for detail in details_of(loaded)}
        self._now = {detail.key: detail for detail in details}
        self._new = [detail for detail in details if detail.key not in self._then]
        self._loaded_mentions = {line.id for line in loaded if line.kind == "T"}

    def loaded_lines(self) -> list[Line]:
        """The loaded lines, without what has been removed, and with today's values."""
        if all(self._now.get(key, ())[:5] == then[:5] for key, then in self._then.items()):
            return list(self._loaded)
        changed: dict[int, Line | None] = {}  # by the identity of a line, since `*` is no id
        gone, valued = set(), set[DetailKey]()
        for line, details in details_by_line(self._loaded):
            values, key = [self._value_now(detail.key) for detail in details], details[0].key
            if line.kind != "*" and values[0] is None:
                gone.add(line.id)
            elif None in values:
                kept = [x for x, y in zip(line.references, values, strict=True) if y is not None]
                is_left = line.kind == "E" or len(kept) > 1
                changed[id(line)] = (
                    respelled(replace(line, references=(*kept,))) if is_left else None
                )
            elif values[0] != self._then[key].value and key in valued:
                gone.add(line.id)  # it repeated the line that now has the new value
            elif values[0] != self._then[key].value:
                changed[id(line)] = _valued(line, values[0] or "")
                valued.add(key)
        lines = (changed.get(id(line), line) for line in self._loaded)
        return without([line for line in lines if line], gone)

    def with_new_events(self, lines: list[Line], labels: Mapping[str, str]) -> list[Line]:
        """Add the events, arguments and equivalences that the file lacks. `labels` are by id."""
        new = [x for x in self._new if x.kind not in _LETTERS and _is_writable(x, labels)]
        if not new:
            return lines
        events = (x for x in new if x.kind == "event")
        lines = appended(
            lines,
            (Line(x.event, labels[x.mention], ((labels[x.mention], x.mention),)) for x in events),
        )
        targets, arguments = Targets(lines), defaultdict(list)
        for x in (x for x in new if x.kind == "argument"):
            arguments[x.event].append((x.name, targets.id_of(x.other, x.other_event)))
        lines = [
            respelled(replace(x, references=(*x.references, *arguments[x.id])))
            if x.id in arguments
            else x
            for x in lines
        ]
        # A further line joins its members to the group, since an equivalence is transitive.
        groups = {(x.name, x.group): list[str]() for x in new if x.kind == "equivalence"}
        for x in self._now.values():
            if x.kind == "equivalence" and (x.name, x.group) in groups and _is_writable(x, labels):
                groups[x.name, x.group].append(targets.id_of(x.mention, x.event))
        whole = ((name, members) for (name, _), members in groups.items() if len(members) > 1)
        return appended(lines, (Line("*", x, tuple(("", id_) for id_ in ids)) for x, ids in whole))

    def new_lines(
        self, lines: Sequence[Line], roles: Mapping[str, tuple[str, str]]
    ) -> Iterator[Line]:
        """Yield the other details that the file lacks. `roles` are each relation's arguments."""
        if not self._new:
            return
        targets, mentions = Targets(lines), {line.id for line in lines if line.kind == "T"}
        relations = (line for line in self._loaded if line.kind == "R")
        roles = {x.type: (x.references[0][0], x.references[1][0]) for x in relations} | dict(roles)
        numbers = {kind: count(next_number(self._loaded, x)) for kind, x in _LETTERS.items()}
        for detail in (detail for detail in self._new if detail.kind in _LETTERS):
            # A removed one uses up its number too, so a line has the same id in every export.
            id_ = f"{_LETTERS[detail.kind]}{next(numbers[detail.kind])}"
            if not _is_writable(detail, mentions):
                continue
            references: tuple[tuple[str, str], ...] = (
                ("", targets.id_of(detail.mention, detail.event)),
            )
            if detail.other:
                first, second = roles.get(detail.name, ("Arg1", "Arg2"))
                other = targets.id_of(detail.other, detail.other_event)
                references = ((first, references[0][1]), (second, other))
            line = Line(id_, detail.name, references)
            if detail.kind == "code":
                line = Line(id_, "Reference", references, detail.name)
            yield _valued(line, detail.value or "")

    def _value_now(self, key: DetailKey) -> str | None:
        """A line that is about no mention, such as a note on a relation, is only carried along."""
        if key in self._now:
            return self._now[key].value
        then = self._then[key]
        return None if then.mention in self._loaded_mentions else then.value


def appended(lines: list[Line], new: Iterable[Line]) -> list[Line]:
    added = [respelled(line) for line in new]
    if added and lines and not lines[-1].end:
        return [*lines[:-1], replace(lines[-1], end="\n"), *added]
    return lines + added


def _is_writable(detail: Detail, mentions: Collection[str]) -> bool:
    has_mentions = detail.mention in mentions and (detail.other or detail.mention) in mentions
    return has_mentions and detail.value is not None


def _valued(line: Line, value: str) -> Line:
    return respelled(replace(line, tail=value) if line.kind in "#N" else replace(line, value=value))
