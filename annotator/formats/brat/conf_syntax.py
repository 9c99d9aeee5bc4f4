"""Reading and amending brat's .conf files: sections of one declaration a line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotator.formats.records import FormatError

_SECTION = re.compile(r"\s*\[(.*)\]\s*")
_MACRO = re.compile(r"(<[A-Za-z_-]+>)=\s*(.*)")
_TERMS = re.compile(r"(\S*)\s*(.*)", re.DOTALL)
_SEPARATOR = re.compile(r",|(?<=[^\s:|])\s+(?=[^\s,:|]{1,100}:)")  # people forget the comma
_ALIASES = {"spans": "entities"}
_INHERIT = "<INHERIT>"
_LONGEST_LINE = 100_000  # macros that hold macros would otherwise grow without bound

Pairs = dict[str, list[str]]


class Declaration(NamedTuple):
    """`!Binding|GO:0005515⇥Theme+:Protein` has one further term, and can't be chosen."""

    section: str
    name: str
    arguments: str = ""  # with macros expanded, and with those that it inherits
    selectable: bool = True
    terms: tuple[str, ...] = ()  # in [labels], what brat shows, from the longest to the shortest

    @property
    def pairs(self) -> Pairs:
        """`Arg:A|B, Value:x` gives {"Arg": ["A", "B"], "Value": ["x"]}."""
        parts = (x.partition(":") for x in _SEPARATOR.split(self.arguments))
        return {
            key.strip(): list(dict.fromkeys(filter(None, map(str.strip, listed.split("|")))))
            for key, colon, listed in parts
            if colon and key.strip()
        }

    def with_pairs(self, pairs: Mapping[str, Sequence[str]]) -> "Declaration":
        """Empty ones are left out. If they are what it has, its spelling stays."""
        new, old = ({key: [*x] for key, x in some.items() if x} for some in (pairs, self.pairs))
        arguments = ", ".join(f"{key}:{'|'.join(listed)}" for key, listed in new.items())
        return self if new == old else self._replace(arguments=arguments)

    def spelled(self) -> str:
        terms = (" | " if self.section == "labels" else "|").join([self.name, *self.terms])
        return f"{'' if self.selectable else '!'}{terms}\t{self.arguments}".rstrip()


def declarations(text: str, where: str = "A stored .conf") -> Iterator[Declaration]:
    """A hierarchy comes out flat. A file with no sections has the section ""."""
    return (found for _, found in _lines(text, where) if found)


def rewritten(text: str, edit: Callable[[Declaration], Declaration | None]) -> str:
    """Change or remove declarations. All else keeps its bytes, and orphans move up a level."""
    lines, is_changed = [], False
    removed: list[int] = []  # the depths of this line's ancestors that are gone
    for line, found in _lines(text, "A stored .conf"):
        if found:
            depth = _depth(line)
            removed = [x for x in removed if x < depth]
            line, new = line[len(removed) :], edit(found)
            is_changed |= new != found
            if new is None:
                removed.append(depth)
                continue
            if new != found or (is_changed and _INHERIT in line):
                line = line[: _depth(line)] + new.spelled()
        elif _SECTION.fullmatch(line):
            removed, is_changed = [], False
        lines.append(line)
    return "\n".join(lines)


def amended(text: str, additions: Mapping[str, list[str]]) -> str:
    """The same file with lines added at the end of their sections, which are made if missing."""
    pending = dict(additions)
    lines: list[str] = []

    def close(section: str) -> None:
        end = len(lines)
        while end and not lines[end - 1].strip():
            end -= 1
        lines[end:end] = pending.pop(section, [])

    section = ""
    for line in text.removesuffix("\n").split("\n") if text else []:
        if header := _SECTION.fullmatch(line):
            close(section)
            section = _section(header)
        lines.append(line)
    close(section)
    for section, added in pending.items():
        lines += [*([""] if lines else []), f"[{section}]", *added]
    new = "".join(f"{line}\n" for line in lines)
    return text if new == f"{text}\n" else new


def merged(kept: str, new: str, same: Callable[[str], str] = str) -> str:
    """`kept`, with what only `new` declares. `same` gives one word for all names of a type."""
    if not kept:
        return new
    known = {(found.section, same(found.name)) for found in declarations(kept)}
    additions: dict[str, list[str]] = {}
    for found in declarations(new):
        if (found.section, same(found.name)) not in known:
            additions.setdefault(found.section, []).append(found.spelled())
    return amended(kept, additions) if additions else kept


def _lines(text: str, where: str) -> Iterator[tuple[str, Declaration | None]]:
    section = ""
    macros: dict[str, str] = {}
    above: dict[int, str] = {}  # by depth, the last declaration's arguments
    for number, raw in enumerate(text.split("\n"), start=1):
        line, found = raw.strip(), None
        if header := _SECTION.fullmatch(line):
            section, macros, above = _section(header), {}, {}
        elif macro := _MACRO.fullmatch(line):
            macros[macro[1]] = macro[2]
        elif line.strip("-") and not line.startswith("#"):
            for name, value in (*macros.items(), (_INHERIT, above.get(_depth(raw) - 1, ""))):
                if len(line) + line.count(name) * len(value) > _LONGEST_LINE:
                    raise FormatError(where, "Its macros make this line too long.", number)
                line = line.replace(name, value)
            if found := _declaration(section, line.strip()):
                above[_depth(raw)] = found.arguments
        yield raw, found


def _declaration(section: str, line: str) -> Declaration | None:
    parts = _TERMS.fullmatch(line)
    assert parts
    first, arguments = (line, "") if section == "labels" else parts.groups()
    name, *terms = map(str.strip, first.removeprefix("!").split("|"))
    if not name:
        return None
    return Declaration(section, name, arguments, first[0] != "!", (*filter(None, terms),))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _section(header: re.Match[str]) -> str:
    name = header[1].strip()
    return _ALIASES.get(name, name)
