"""Writing details as lines. One that the loaded .ann has too keeps that line's id and spelling."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from annotator.formats.brat.details import details_by_line, details_of
from annotator.formats.brat.events import Events
from annotator.formats.brat.lines import Line, next_number, respelled
from annotator.formats.records import Detail, DetailKey
from annotator.formats.renaming import numbered_roles
from annotator.formats.spelling import spelling_for

_LETTERS = {"attribute": "A", "note": "#", "relation": "R", "code": "N"}
_WRITTEN = {*_LETTERS, "event", "argument", "equivalence"}
_References = list[tuple[str, str]]


class DetailWriter:
    def __init__(
        self, loaded: Sequence[Line], details: Sequence[Detail] | None, labels: Mapping[str, str]
    ) -> None:
        """With no `details`, the loaded ones stay. `labels` are today's mentions', by id."""
        self._loaded, self._labels = loaded, labels
        self._then = {x.key: x for x in details_of(loaded)}
        self._now = self._then if details is None else {x.key: x for x in details}
        self._new = [
            x for key, x in self._now.items() if key not in self._then and x[0] in _WRITTEN
        ]
        self._loaded_labels = {line.id: line.type for line in loaded if line.kind == "T"}

    @property
    def is_untouched(self) -> bool:
        """Whether nothing but the fragments of mentions differs from the loaded file."""
        return (
            not self._new
            and self._labels == self._loaded_labels
            and all(self._now.get(key, ())[:5] == x[:5] for key, x in self._then.items())
        )

    @property
    def details(self) -> list[Detail]:
        """The loaded ones with today's values, and then the new ones."""
        return [
            *(x._replace(value=self._value_now(key)) for key, x in self._then.items()),
            *self._new,
        ]

    def loaded_lines(self, events: Events) -> tuple[list[Line], set[str]]:
        """Return them as they are today, and the ids of those that must go."""
        changed: dict[int, Line | None] = {}  # by the identity of a line, since `*` is no id
        gone, valued = set(), set[DetailKey]()
        arguments, members = self._new_references(events)
        for line, details in details_by_line(self._loaded):
            first, value = details[0], self._value_now(details[0].key)
            now = [(role, events.retargeted(target)) for role, target in line.references]
            is_kept = [
                self._value_now(x.key) is not None and not events.is_gone(target)
                for x, (_, target) in zip(details, now, strict=False)
            ]
            if line.kind == "E":
                if events.is_gone(line.id):
                    gone.add(line.id)
                    continue
                said = zip(now, details, is_kept, strict=True)
                kept = [(*x, detail.name) for x, detail, stays in said if stays and is_kept[0]][1:]
                changed[id(line)] = self._event(line, kept, arguments[line.id])
            elif line.kind == "*":
                left = [x for x, stays in zip(now, is_kept, strict=True) if stays]
                left += members[line.type, first.group]
                changed[id(line)] = line if (*left,) == line.references else _group(line, left)
            elif value is None or (value != self._then[first.key].value and first.key in valued):
                gone.add(line.id)  # removed, or it repeated the line that now has the new value
            elif value != self._then[first.key].value:
                changed[id(line)] = _valued(replace(line, references=(*now,)), value)
                valued.add(first.key)
            elif (*now,) != line.references:
                changed[id(line)] = respelled(replace(line, references=(*now,)))
        lines = (changed.get(id(line), line) for line in self._loaded)
        return [line for line in lines if line], gone

    def new_lines(self, events: Events, roles: Mapping[str, tuple[str, str]]) -> Iterator[Line]:
        """Yield what the file lacks. `roles` are the names of each relation's arguments."""
        arguments, members = self._new_references(events)
        new_events = filter(events.is_new, events.triggers)
        for id_ in sorted(new_events, key=lambda x: int(x[1:])):
            bare = Line(id_, "", (("", events.triggers[id_]),))
            yield self._event(bare, [], arguments[id_])
        loaded_groups = {(x.name, x.group) for x in self._then.values() if x.group}
        for (name, number), own in members.items():
            if (name, number) not in loaded_groups and (line := _group(Line("*", name), own)):
                yield line
        relations = (line for line in self._loaded if line.kind == "R")
        roles = {x.type: (x.references[0][0], x.references[1][0]) for x in relations} | dict(roles)
        numbers = {kind: count(next_number(self._loaded, x)) for kind, x in _LETTERS.items()}
        for detail in (detail for detail in self._new if detail.kind in _LETTERS):
            # A removed one uses up its number too, so a line has the same id in every export.
            id_ = f"{_LETTERS[detail.kind]}{next(numbers[detail.kind])}"
            if ends := _ends_of(detail, events):
                own_roles = roles.get(detail.name, ("Arg1", "Arg2")) if detail.other else [""]
                references = tuple(zip(own_roles, ends, strict=True))
                line = Line(id_, _word(detail.name), references)
                if detail.kind == "code":
                    line = Line(id_, "Reference", references, detail.name)
                yield _valued(line, detail.value or "")

    def _new_references(
        self, events: Events
    ) -> tuple[dict[str, _References], dict[tuple[str, int], _References]]:
        """The new arguments by event, and the new members by equivalence."""
        arguments, members = defaultdict(list), defaultdict(list)
        for x in self._new:
            if x.kind == "argument" and (ends := _ends_of(x, events)):
                arguments[ends[0]].append((_word(x.name), ends[1]))
            elif x.kind == "equivalence" and (ends := _ends_of(x, events)):
                members[_word(x.name), x.group].append(("", ends[0]))
        return arguments, members

    def _event(self, line: Line, kept: Sequence[tuple[str, str, str]], new: _References) -> Line:
        """`kept` are its loaded arguments that stay: the role as written, the target, the role."""
        trigger = line.references[0][1]
        is_relabelled = self._labels.get(trigger) != self._loaded_labels.get(trigger)
        # brat refuses a document in which a trigger and its event differ in label.
        label = (
            self._labels.get(trigger, line.type) if is_relabelled or not line.type else line.type
        )
        if not new and ((label, trigger), *(x[:2] for x in kept)) == line.references:
            return line
        written = {role for role, _, _ in kept}
        roles = [own if role in written else role for own, _, role in kept]  # no Theme2 alone
        roles = numbered_roles([*roles, *(role for role, _ in new)])
        arguments = zip(roles, [x[1] for x in (*kept, *new)], strict=True)
        return respelled(replace(line, type=label, references=((label, trigger), *arguments)))

    def _value_now(self, key: DetailKey) -> str | None:
        """A line that is about no mention, such as a note on a relation, is only carried along."""
        if key in self._now:
            return self._now[key].value
        then = self._then[key]
        return None if then.mention in self._loaded_labels else then.value


def _ends_of(detail: Detail, events: Events) -> list[str]:
    """The ids that its line refers to. It has none if it does not hold."""
    ends = [events.id_of(detail.mention, detail.event)]
    ends += [events.id_of(detail.other, detail.other_event)] if detail.other else []
    return [] if detail.value is None or None in ends else [x for x in ends if x]


def _group(line: Line, members: _References) -> Line | None:
    distinct = tuple(dict.fromkeys(members))
    return respelled(replace(line, references=distinct)) if len(distinct) > 1 else None


def _word(name: str) -> str:
    """A name that the scheme lacks has no spelling there, and must not break its line."""
    return name if name.split() == [name] else spelling_for(name, ())


def _valued(line: Line, value: str) -> Line:
    return respelled(replace(line, tail=value) if line.kind in "#N" else replace(line, value=value))
